package simulation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/function-materialize/function-materialize/api"
)

// An Invariant is a promise that no history may break.
type Invariant string

// The eight invariants, the owner's controls and the generated password.
const (
	NoFenceWithoutCommit   Invariant = "nobody is fenced without a commit"
	CommittedStays         Invariant = "a committed generation stays until a higher one leads"
	ServiceMovesForward    Invariant = "the public Service moves only forward, to a leader"
	GenerationsNeverChange Invariant = "a generation never changes"
	StatusIsTrue           Invariant = "status is true"
	BadInputIsHarmless     Invariant = "bad input removes nothing and holds up no promotion"
	Settles                Invariant = "it settles"
	SecretsStayInSecrets   Invariant = "secrets stay in Secrets"
	ControlsHold           Invariant = "a rollout respects its gates and the owner's controls"
	PasswordStays          Invariant = "a generated password is never changed or removed"
)

// A Violation is how an invariant was broken.
type Violation struct {
	Invariant Invariant
	Detail    string
}

func (v *Violation) String() string { return string(v.Invariant) + ": " + v.Detail }

func (w *world) violate(broken Invariant, format string, args ...any) {
	if w.violation == nil {
		w.violation = &Violation{Invariant: broken, Detail: fmt.Sprintf(format, args...)}
	}
}

func (w *world) checkPromote(generation int64) {
	if w.past.commits[generation] == 0 {
		w.violate(NoFenceWithoutCommit, "generation %d is promoted, and no commit of it was stored", generation)
	}
}

func (w *world) checkBoot(p *pod) {
	id := flag(p.owner.container(), "--environment-id")
	if w.past.environmentID == "" {
		w.past.environmentID = id
	}
	if id != w.past.environmentID || p.process.Generation != p.generation {
		w.violate(GenerationsNeverChange, "%s boots as generation %d of %s, and the data is %s", p.owner.key, p.process.Generation, id, w.past.environmentID)
	}
}

// checkDelete judges a deletion by Crossplane.
func (w *world) checkDelete(r *reading, o *object) {
	n, read, stored := o.generation, r.xr.record(), w.xr.record()
	switch {
	case o.kind == "Job":
	case isPassword(o):
		w.violate(PasswordStays, "%s is deleted", o.key)
	case isPublic(o) && o.selects() != "" && w.past.highestCreated > 0:
		w.violate(ServiceMovesForward, "the public Service is deleted")
	case o.kind == "Deployment" && o.applied.Label(api.LabelApp) != "" && w.past.askedToStop && read.hibernated:
	case isPin(o.key) && read.serving == 0 && read.candidate == 0 && len(read.kept) == 0:
		// The first candidate was dropped, and its pin goes with it.
	case n == 0 && read.highest > 0 && (r.unbuildable || r.badInput && !w.past.reshaped):
		w.violate(BadInputIsHarmless, "%s is deleted", o.key)
	case n == 0:
		w.checkUnused(o)
	case w.past.askedToStop && read.stops(n) && !isSnapshot(o):
	case w.past.restored && !stored.has(n) && w.isGone(n):
	case isSnapshot(o) && w.past.rewound && !w.isOriginal(o):
	case (w.past.binds(n) || w.catalogs[home].Token().Generation == n && w.past.led[n] && w.selected() == n) && !w.past.ledAbove(n):
		w.violate(CommittedStays, "%s is deleted, and no higher generation has led", o.key)
	case stored.has(n):
		w.violate(GenerationsNeverChange, "%s is deleted while the record has it: %+v", o.key, stored)
	}
}

// checkUnused judges the deletion of an instance-wide object.
func (w *world) checkUnused(o *object) {
	record := w.xr.record()
	for _, set := range w.all("StatefulSet") {
		if !set.dying && (set.generation == record.serving || slices.Contains(record.committed, set.generation)) && set.needs(o) {
			w.violate(GenerationsNeverChange, "%s is deleted while %s runs with it", o.key, set.key)
		}
	}
}

// isGone reports whether a generation has lost both its StatefulSet and its snapshot, and no restore will bring them.
func (w *world) isGone(n int64) bool {
	return len(w.restoring) == 0 && !slices.ContainsFunc(w.all(""), func(o *object) bool {
		return o.generation == n && (o.kind == "StatefulSet" || isSnapshot(o))
	})
}

func (w *world) isOriginal(o *object) bool {
	first := w.past.created[o.key]
	return first != nil && equalExcept(first.applied, o.applied, "metadata")
}

func (w *world) selected() int64 {
	if service := w.publicService(); service != nil {
		return selectedBy(service)
	}
	return 0
}

func selectedBy(service *object) int64 {
	_, n := api.ParseGenerationName(service.selects())
	return n
}

// checkApply judges a write to an object. before is nil when it was created.
func (w *world) checkApply(before, after *object) {
	if after.kind != "Secret" {
		w.checkNoSecretIn(after.key, structpb.NewStructValue(after.applied.Struct))
	}
	if after.applied.Annotation(api.AnnotationGo) == "true" {
		w.past.ordered[after.generation] = true
	}
	if isPassword(after) {
		w.checkPassword(before, after)
	}
	if isSetup(after) && len(w.past.led) == 0 {
		w.violate(ControlsHold, "%s is created before anything has served", after.key)
	}
	if isPublic(after) {
		w.checkSelector(before, after)
	}
	if after.generation == 0 || after.kind == "Job" {
		return
	}
	if before == nil && after.kind == "StatefulSet" {
		w.checkCredentials(after)
		w.checkSecrets(after)
	}
	w.past.highestCreated = max(w.past.highestCreated, after.generation)
	first := w.past.created[after.key]
	if first == nil {
		first, w.past.created[after.key] = after, after
	}
	// A number that only a lost record knew of, and that nothing is left of, cannot be known to be used.
	if before == nil && w.past.restored && w.past.commits[after.generation] == 0 {
		first, w.past.created[after.key] = after, after
	}
	if !equalExcept(first.applied, after.applied, "metadata") || before != nil && !equalExcept(before.applied, after.applied, "metadata") {
		w.violate(GenerationsNeverChange, "%s is not what it first was", after.key)
	}
}

func (w *world) checkSelector(before, after *object) {
	var from int64
	if before != nil {
		from = selectedBy(before)
	}
	switch to := selectedBy(after); {
	case to < from:
		w.violate(ServiceMovesForward, "it moves back from generation %d to %d", from, to)
	case to > from && !w.past.led[to]:
		w.violate(ServiceMovesForward, "it moves to generation %d, which has not answered IsLeader", to)
	}
}

// checkStatus judges a write to status.
func (w *world) checkStatus(before, after *composite) {
	w.checkNoSecretIn("status", structpb.NewStructValue(after.status.Struct))
	was, is := before.record(), after.record()
	if is.highest < was.highest || is.serving < was.serving {
		w.violate(StatusIsTrue, "the record goes back from %+v to %+v", was, is)
	}
	for _, n := range was.committed {
		if n > is.serving && !slices.Contains(is.committed, n) {
			w.violate(CommittedStays, "the record forgets the commit of generation %d", n)
		}
	}
	for _, n := range is.committed {
		if !slices.Contains(was.committed, n) {
			w.checkCommit(after, n)
			delete(w.past.forgotten, n)
			if w.past.commits[n] == 0 {
				w.past.commits[n] = after.version
			}
		}
	}
	if active := after.status.Int("activeGeneration"); active != is.serving || active > 0 && !w.past.led[active] {
		w.violate(StatusIsTrue, "generation %d is called active, and has not answered IsLeader", active)
	}
	for _, script := range after.completedSetup() {
		if !w.past.scripts[script] {
			w.violate(StatusIsTrue, "script %q is called completed, and has not run", script)
		}
	}
	if after.status.Text("systemPasswordSecretName") != "" && len(w.passwords()) > 0 {
		w.past.passwordKnown = true
	}
	if after.phase() == api.PhaseApplied {
		w.checkApplied(after)
	}
}

func (w *world) checkApplied(xr *composite) {
	active := xr.record().serving
	id := api.Identity{ResourceID: xr.status.Text("resourceId")}
	if set := w.past.created["statefulset-"+id.Environmentd(active)]; set != nil && !xr.manifest.runsIn(set) {
		w.violate(StatusIsTrue, "generation %d is called applied, and is not what the spec asks for", active)
	}
	for n := range w.past.commits {
		if n > active && !w.past.restored {
			w.violate(StatusIsTrue, "generation %d is called applied, and %d is committed", active, n)
		}
	}
}

// checkCommit judges a new commit against the spec that it was stored beside.
func (w *world) checkCommit(xr *composite, n int64) {
	spec, candidate, p := &xr.manifest.spec, xr.status.At("record", "candidate"), w.pod(n)
	first := xr.record().serving == 0
	committedAt, _ := time.Parse(time.RFC3339, candidate.Text("committedAt"))
	refuse := func(why string) { w.violate(ControlsHold, "generation %d is committed %s", n, why) }
	switch {
	case xr.manifest.invalid():
		refuse("with an invalid spec")
	case spec.Suspend:
		refuse("while suspended")
	case xr.manifest.annotations[api.AnnotationCancel] == xr.status.Text("candidateId"):
		refuse("although it is cancelled")
	case p != nil && !xr.manifest.runsIn(p.owner):
		refuse("although the spec asks for another")
	case p != nil && p.strayed && p.process != nil && !first && !w.past.restored && !w.past.lostPin() && xr.manifest.annotations[api.AnnotationConfirmBackend] == "":
		refuse("on another backend")
	case !w.pins(n) && !w.past.restored && !w.past.lostPin():
		refuse("before its backend is pinned")
	case candidate.Get("skipsCatchUp").GetBoolValue():
		if !first && !w.past.askedToHurry && !w.past.restored && len(w.past.deleted) == 0 {
			refuse("in a hurry that nobody asked for")
		}
	case spec.RolloutStrategy == api.ManuallyPromote && xr.manifest.annotations[api.AnnotationApprove] != xr.status.Text("candidateId"):
		refuse("without approval")
	case spec.RolloutSoak != "" && !w.soaked(n, candidate.Text("readySince"), committedAt):
		refuse("before its soak is over")
	case len(spec.RolloutChecks) > 0 && spec.RolloutChecks[0].Image == failingCheck:
		refuse("although a check fails")
	case spec.RolloutWindow != nil && !inWindow(spec.RolloutWindow, committedAt):
		refuse("outside the window")
	}
}

// soaked judges a soak by the record, and by when the generation really first caught up.
// The pod's last start cannot judge it, since a pass may rightly commit before it hears of a restart.
func (w *world) soaked(n int64, recorded string, committedAt time.Time) bool {
	readySince, err := time.Parse(time.RFC3339, recorded)
	caughtUp, ever := w.past.caughtUp[n]
	return err == nil && ever && !readySince.Before(caughtUp) && committedAt.Sub(readySince) >= 2*time.Minute
}

// inWindow knows the hourly windows of twenty minutes that edits set.
func inWindow(window *api.Window, t time.Time) bool {
	opens, _ := strconv.Atoi(strings.Fields(window.Schedule)[0])
	return t.Minute() >= opens && t.Minute() < opens+20
}

func (w *world) checkResponse(rsp *fnv1.RunFunctionResponse) {
	if rsp.GetMeta().GetTtl().AsDuration() <= 0 {
		w.violate(Settles, "a response has no TTL, and an event may be dropped")
	}
	for _, c := range rsp.GetConditions() {
		w.checkNoSecret("a condition", c.GetMessage())
	}
	for _, result := range rsp.GetResults() {
		w.checkNoSecret("an event", result.GetMessage())
		if result.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
			w.logf("fatal: %s", result.GetMessage())
			if !w.past.restored {
				w.violate(Settles, "the function gives up: %s", result.GetMessage())
			}
		}
	}
}
