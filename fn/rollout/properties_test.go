package rollout_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/equality"
	"pgregory.net/rapid"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
)

// Unlike the simulation's, these worlds need not be possible: a Job may report
// anything at any time. What is checked must hold whatever the facts are.
func TestNextHoldsForAnyFacts(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		s := &story{t: t}
		s.reset()
		for range 60 {
			s.disturb(rt)
			was := s.record
			s.record = s.checkedNext(rt)
			if problem := s.judge(&was, &s.record); problem != "" {
				rt.Fatalf("%s\nasked: %+v\n-was +is:\n%s", problem, s.ask, cmp.Diff(was, s.record))
			}
			s.act()
		}
	})
}

var (
	numbers = []string{"0", "0", "2", "5"}
	seldom  = []string{"false", "false", "false", "true"}
	choices = map[string][]string{
		"image": {"v1", "v2", "v3"}, "request": {"none", "nil", "a", "b"}, "force": {"none", "a", "hash-v2"}, "settings": {"none", "new"},
		"strategy": {"none", string(api.ManuallyPromote), string(api.ImmediatelyPromoteCausingDowntime)},
		"timeout":  {"1h", "24h"}, "soak": {"0s", "10m"}, "check": {"none", "none", "running", "failed"}, "window": {"open", "open", "closed"},
		"suspend": seldom, "hibernate": seldom, "backend-moved": seldom,
		"restart": numbers, "last-known": numbers, "confirm-backend": numbers,
		"refusal": {"none", "none", "none", "SecretMissing"}, "gate": {"none", "none", "none", "Preparing"},
	}
	reports = []string{"Initializing", "ReadyToPromote", "ReadyToPromote", "Promoting", "IsLeader", "IsLeader", "Fenced", "CrashLoop"}
)

func (s *story) disturb(t *rapid.T) {
	one := func(label string, of ...string) string { return rapid.SampledFrom(of).Draw(t, label) }
	var n int64
	if known := slices.Sorted(maps.Keys(s.facts.Generations)); len(known) > 0 {
		slices.Reverse(known)
		n = rapid.SampledFrom(known).Draw(t, "generation")
	}
	seen := s.facts.Generations[n]
	switch what := one("what", "report", "set", "report", "image", "set", "report", "name", "wait", "lose", "move"); {
	case what == "report" && seen.Job:
		s.report(n, one("state", reports...), one("boot", "a", "b"))
	case what == "image":
		s.set(what, one(what, choices[what]...))
	case what == "name" && n > 0:
		s.set(one("annotation", "approve", "force-promote", "cancel"), strconv.FormatInt(n, 10))
	case what == "wait":
		s.facts.Now = s.facts.Now.Add(s.duration(one("time", "1500ms", "11m", "2h")))
	case what == "lose" && n > 0:
		s.lose(n, one("object", "snapshot", "statefulset", "pin", "readiness"))
	case what == "move" && n > 0:
		s.move(n)
	default:
		key := one("key", slices.Sorted(maps.Keys(choices))...)
		s.set(key, one(key, choices[key]...))
	}
}

// checkedNext returns the next record, and checks that deciding is pure and that the record can be stored.
func (s *story) checkedNext(t *rapid.T) api.Record {
	before := s.record.DeepCopy()
	d := rollout.Next(&s.record, s.ask, s.facts)
	var stored api.Record
	text, err := json.Marshal(d.Record)
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	switch {
	case err != nil || !equality.Semantic.DeepEqual(d.Record, stored):
		t.Fatalf("the record differs from its stored form: %v\n%s", err, text)
	case !equality.Semantic.DeepEqual(before, &s.record):
		t.Fatalf("Next changed its argument:\n%s", cmp.Diff(before, &s.record))
	case d.Standing.Phase == "" || d.Standing.Reason == "" || d.Service.Reason == "":
		t.Fatalf("the decision does not explain itself: %+v", d)
	case !d.Due.IsZero() && !d.Due.After(s.facts.Now):
		t.Fatalf("it is due in the past, at %s", d.Due.Format(time.RFC3339))
	}
	return d.Record
}

// judge returns what is wrong with one step, or nothing.
func (s *story) judge(was, is *api.Record) string {
	old, now := byNumber(was), byNumber(is)
	var serving, last int64
	if is.Serving != nil {
		serving = is.Serving.Number
	}
	for _, g := range is.Generations() {
		before, known := old[g.Number]
		switch {
		case g.Number <= last || g.Number > is.Highest:
			return "the generations are out of order"
		case !known && g.Number <= was.Highest:
			return "a number is used again"
		case known && g.Digest != before.Digest:
			return "a generation changes"
		case !known && (s.facts.Refusal != nil || s.facts.Gate != nil || s.ask.Suspend || s.ask.Hibernate):
			return "a rollout starts although it is held"
		case g.Committed() && !before.Committed() && !s.mayCommit(g.Number):
			return "a candidate is committed although it is held, or not ready"
		case g.Number == serving && (was.Serving == nil || was.Serving.Number != serving) && s.facts.Generations[serving].Report.State != api.IsLeader:
			return "a generation serves without having answered IsLeader"
		}
		last = g.Number
	}
	for n, g := range old {
		mustStay := g.Committed() || was.Serving != nil && was.Serving.Number == n
		if after := now[n]; mustStay && n > serving && !after.Committed() {
			return fmt.Sprintf("generation %d goes, and no higher one leads", n)
		}
	}
	if is.Highest < was.Highest {
		return "the highest number goes back"
	}
	return ""
}

func (s *story) mayCommit(n int64) bool {
	seen := s.facts.Generations[n]
	return seen.Snapshot && !seen.Unpinned && (seen.Report.State == api.ReadyToPromote || seen.Report.State == api.IsLeader) &&
		s.facts.Refusal == nil && s.facts.Gate == nil && !s.ask.Suspend
}

func byNumber(r *api.Record) map[int64]api.Generation {
	all := map[int64]api.Generation{}
	for _, g := range r.Generations() {
		all[g.Number] = g
	}
	return all
}
