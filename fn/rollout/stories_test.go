package rollout_test

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
)

// TestStories runs the scripts in testdata; -rewrite refreshes their output.
// After each command, passes run until the record settles. The commands:
//
//	new [k=v...]        an instance that is about to be installed
//	serving [k=v...]    one whose generation 1 serves
//	set k=v...          edits the spec, annotations, settings or facts; see story.set
//	report N STATE      N's Job reports a leader state or a reason; boot=B names the boot
//	wait DURATION
//	lose N WHAT...      deletes N's snapshot, statefulset or pin, or its pod's readiness
//	move N              points N's backend Secret elsewhere
//	restore             loses the record and the Jobs; selected=N moves the Service first
func TestStories(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		t.Helper()
		var s story
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			t.Helper()
			s.t = t
			s.do(d)
			return s.settle()
		})
	})
}

// A story is an instance in a world where every object appears at once.
type story struct {
	t        *testing.T
	record   api.Record
	ask      rollout.Request
	facts    rollout.Facts
	settings string
	check    string
	unready  map[int64]bool
}

func (s *story) do(d *datadriven.TestData) {
	var words []string
	if d.Cmd == "new" || d.Cmd == "serving" {
		s.reset()
	}
	for _, arg := range d.CmdArgs {
		if len(arg.Vals) == 0 {
			words = append(words, arg.Key)
		} else if arg.Key != "boot" {
			s.set(arg.Key, arg.Vals[0])
		}
	}
	switch d.Cmd {
	case "new", "set":
	case "serving":
		s.settle()
		s.report(1, "IsLeader", "")
		s.settle()
	case "report":
		var boot string
		d.MaybeScanArgs(s.t, "boot", &boot)
		s.report(s.number(words[0]), words[1], boot)
	case "wait":
		s.facts.Now = s.facts.Now.Add(s.duration(words[0]))
	case "lose":
		s.lose(s.number(words[0]), words[1:]...)
	case "move":
		s.move(s.number(words[0]))
	case "restore":
		s.record = api.Record{}
		for n, seen := range s.facts.Generations {
			seen.Job, seen.Go, seen.Report = false, false, api.HandoffReport{}
			s.facts.Generations[n] = seen
		}
	default:
		d.Fatalf(s.t, "unknown command %q", d.Cmd)
	}
}

func (s *story) reset() {
	*s = story{t: s.t, unready: map[int64]bool{}, ask: rollout.Request{Timeout: 24 * time.Hour}}
	s.facts = rollout.Facts{
		Now:         time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC),
		Generations: map[int64]rollout.Seen{},
		Digest: func(n int64) string {
			return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, n, s.ask.Want.Image, s.settings)))
		},
		Checks: func(*api.Candidate) *rollout.Hold {
			return map[string]*rollout.Hold{"running": {Reason: api.ReasonChecking}, "failed": {Reason: api.ReasonCheckFailed, NeedsOwner: true}}[s.check]
		},
	}
	s.set("image", "v1")
}

func (s *story) set(key, value string) {
	on := value == "true"
	if value == "none" {
		value = ""
	}
	id := func() string { return s.facts.Generations[s.number(value)].Origin.Generation.ID() }
	edit, known := map[string]func(){
		"image":           func() { s.ask.Want.Image, s.ask.Want.Hash = value, "hash-"+value },
		"hash":            func() { s.ask.Want.Hash = value },
		"request":         func() { s.ask.Gated, s.ask.Want.Request = value != "", strings.TrimPrefix(value, "nil") },
		"strategy":        func() { s.ask.Strategy = api.Strategy(value) },
		"force":           func() { s.ask.Force = value },
		"timeout":         func() { s.ask.Timeout = s.duration(value) },
		"soak":            func() { s.ask.Soak = s.duration(value) },
		"suspend":         func() { s.ask.Suspend = on },
		"hibernate":       func() { s.ask.Hibernate = on },
		"approve":         func() { s.ask.ApproveID = id() },
		"force-promote":   func() { s.ask.ForceID = id() },
		"cancel":          func() { s.ask.CancelID = id() },
		"restart":         func() { s.ask.Restart = s.number(value) },
		"last-known":      func() { s.ask.LastKnown = s.number(value) },
		"confirm-backend": func() { s.ask.ConfirmBackend = s.number(value) },
		"settings":        func() { s.settings = value },
		"check":           func() { s.check = value },
		"selected":        func() { s.facts.Selected = s.number(value) },
		"backend-moved":   func() { s.facts.BackendMoved = on },
		"window":          func() { s.facts.WindowClosed = value == "closed" },
		"refusal":         func() { s.facts.Refusal = hold(value, true) },
		"gate":            func() { s.facts.Gate = hold(value, false) },
	}[key]
	if !known {
		s.t.Fatalf("unknown key %q", key)
	}
	edit()
}

func hold(reason string, needsOwner bool) *rollout.Hold {
	if reason == "" {
		return nil
	}
	return &rollout.Hold{Reason: api.Reason(reason), NeedsOwner: needsOwner}
}

func (s *story) number(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		s.t.Fatal(err)
	}
	return n
}

func (s *story) duration(text string) time.Duration {
	d, err := time.ParseDuration(text)
	if err != nil {
		s.t.Fatal(err)
	}
	return d
}

func (s *story) report(n int64, what, boot string) {
	seen := s.facts.Generations[n]
	if !seen.Job {
		s.t.Fatalf("generation %d has no Job", n)
	}
	seen.Report = api.HandoffReport{Reason: api.Reason(what), Boot: boot}
	if slices.Contains([]api.LeaderState{api.Initializing, api.ReadyToPromote, api.Promoting, api.IsLeader}, api.LeaderState(what)) {
		seen.Report.Reason, seen.Report.State = "", api.LeaderState(what)
	}
	s.facts.Generations[n] = seen
}

func (s *story) lose(n int64, what ...string) {
	seen := s.facts.Generations[n]
	seen.Snapshot = seen.Snapshot && !slices.Contains(what, "snapshot")
	seen.StatefulSet = seen.StatefulSet && !slices.Contains(what, "statefulset")
	seen.Unpinned = slices.Contains(what, "pin")
	s.unready[n] = slices.Contains(what, "readiness")
	seen.Ready = seen.StatefulSet && !s.unready[n]
	s.facts.Generations[n] = seen
}

func (s *story) move(n int64) {
	seen := s.facts.Generations[n]
	seen.Moved = true
	s.facts.Generations[n] = seen
}

// settle runs passes until neither the record nor the world changes, and describes the outcome.
func (s *story) settle() string {
	history := slices.Clone(s.record.History)
	for range 20 {
		before, selected := maps.Clone(s.facts.Generations), s.facts.Selected
		d := rollout.Next(&s.record, s.ask, s.facts)
		if !d.Recovered {
			s.act()
		}
		if equality.Semantic.DeepEqual(d.Record, s.record) && equality.Semantic.DeepEqual(before, s.facts.Generations) && selected == s.facts.Selected {
			return s.describe(d, history)
		}
		s.record = d.Record
	}
	s.t.Fatal("the record does not settle")
	return ""
}

// act makes the objects follow the stored record.
func (s *story) act() {
	world := map[int64]rollout.Seen{}
	for _, role := range rollout.Roles(&s.record, s.facts.Generations) {
		seen := s.facts.Generations[role.Number]
		seen.Snapshot = seen.Snapshot || s.ask.Want.Hash != "" && s.facts.Digest(role.Number) == role.Digest
		seen.StatefulSet = role.Runs && !role.PodWaits && (seen.StatefulSet || seen.Snapshot)
		seen.Ready = seen.StatefulSet && !s.unready[role.Number]
		seen.Job, seen.Go, seen.Unpinned = role.Watched, role.Go, false
		if !seen.Job {
			seen.Report = api.HandoffReport{}
		}
		seen.Origin = &api.Origin{Generation: role.Generation}
		seen.Origin.Generation.CommittedAt, seen.Origin.Generation.SkipsCatchUp = nil, false
		world[role.Number] = seen
	}
	s.facts.Generations, s.facts.Selected = world, rollout.Selects(&s.record, s.facts.Selected)
}

func (s *story) describe(d rollout.Decision, history []api.Rollout) string {
	var out strings.Builder
	fmt.Fprint(&out, d.Standing.Phase)
	if string(d.Standing.Reason) != string(d.Standing.Phase) {
		fmt.Fprintf(&out, " (%s)", d.Standing.Reason)
	}
	if !d.Service.Serving {
		fmt.Fprintf(&out, ", not serving (%s)", d.Service.Reason)
	}
	out.WriteString("\n")
	for _, r := range d.Record.History {
		if !slices.Contains(history, r) {
			fmt.Fprintf(&out, "ended %d: %s\n", r.Generation, r.Outcome)
		}
	}
	for _, role := range rollout.Roles(&d.Record, s.facts.Generations) {
		standing := "kept"
		if c := d.Record.Candidate; c != nil && c.Number == role.Number {
			standing = "candidate"
		} else if cmp.Or(d.Record.Serving, &api.Generation{}).Number == role.Number {
			standing = "serving"
		}
		fmt.Fprintf(&out, "%d %s %s", role.Number, standing, role.Image)
		for _, mark := range []struct {
			on   bool
			text string
		}{{!role.Runs, "stopped"}, {role.Watched, "job"}, {role.SkipCatchUp, "skip-catchup"}, {role.Go, "go"}} {
			if mark.on {
				out.WriteString(" +" + mark.text)
			}
		}
		out.WriteString("\n")
	}
	return out.String()
}
