package metrics

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

var epoch = time.Unix(1_000_000, 0)

// scrape returns each series without the prefix, as "name label values…". A histogram gives its count and its sum.
func scrape(t *testing.T, f *Fleet) map[string]float64 {
	t.Helper()
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(f)
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	series := map[string]float64{}
	for _, family := range families {
		for _, m := range family.GetMetric() {
			words := []string{strings.TrimPrefix(family.GetName(), prefix)}
			for _, label := range m.GetLabel() {
				words = append(words, label.GetValue())
			}
			switch name, h := strings.Join(words, " "), m.GetHistogram(); {
			case h == nil:
				series[name] = m.GetGauge().GetValue()
			case h.GetSampleCount() > 0:
				series[name+" count"], series[name+" sum"] = float64(h.GetSampleCount()), h.GetSampleSum()
			}
		}
	}
	return series
}

func stored(status api.Status) *api.Materialize {
	return &api.Materialize{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "mz"}, Status: status}
}

func TestGauges(t *testing.T) {
	holds := func(condition string) []metav1.Condition {
		return []metav1.Condition{{Type: condition, Status: metav1.ConditionTrue}}
	}
	cases := map[string]struct {
		reason string
		status api.Status
		want   map[string]float64
	}{
		"Applied": {
			reason: "A settled instance needs nothing, and shows when its key expires.",
			status: api.Status{Phase: api.PhaseApplied, Reason: api.ReasonApplied, Version: "v26.1.0", LicenseExpiresAt: &metav1.Time{Time: epoch}, Conditions: holds(api.ConditionServing)},
			want: map[string]float64{
				"instance_phase mz ns Applied": 1, "instance_info mz ns Applied v26.1.0": 1, "license_expiry_timestamp_seconds mz ns": 1_000_000,
				"instance_needs_update mz ns": 0, "instance_serving mz ns": 1, "instance_blocked mz ns": 0,
			},
		},
		"Stalled": {
			reason: "A rollout shows when it began.",
			status: api.Status{
				Phase: api.PhaseApplying, Reason: api.ReasonCrashLoop, Version: "v26.1.0", Conditions: holds(api.ConditionBlocked),
				Record: &api.Record{Candidate: &api.Candidate{StartedAt: metav1.NewTime(epoch)}},
			},
			want: map[string]float64{
				"instance_phase mz ns Applying": 1, "instance_info mz ns CrashLoop v26.1.0": 1, "rollout_start_timestamp_seconds mz ns": 1_000_000,
				"instance_needs_update mz ns": 1, "instance_serving mz ns": 0, "instance_blocked mz ns": 1,
			},
		},
		"Unmanaged": {
			reason: "Nothing is said of serving when that is unknown.",
			status: api.Status{
				Phase: api.PhaseFailed, Reason: api.ReasonNotMigrated,
				Conditions: append(holds(api.ConditionBlocked), metav1.Condition{Type: api.ConditionServing, Status: metav1.ConditionUnknown}),
			},
			want: map[string]float64{
				"instance_phase mz ns Failed": 1, "instance_info mz ns NotMigrated ": 1, "instance_needs_update mz ns": 1, "instance_blocked mz ns": 1,
			},
		},
		"Hibernated": {
			reason: "Sleep alone is no pending update.",
			status: api.Status{Phase: api.PhaseHibernated, Reason: api.ReasonHibernated, Version: "v26.1.0"},
			want: map[string]float64{
				"instance_phase mz ns Hibernated": 1, "instance_info mz ns Hibernated v26.1.0": 1,
				"instance_needs_update mz ns": 0, "instance_serving mz ns": 0, "instance_blocked mz ns": 0,
			},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			f := NewFleet(func() time.Time { return epoch })
			earlier := api.Status{Phase: api.PhaseFailed, LicenseExpiresAt: &metav1.Time{Time: epoch.Add(time.Hour)}}
			f.Observe(stored(earlier), &earlier)
			f.Observe(stored(tc.status), &tc.status)
			if diff := cmp.Diff(tc.want, scrape(t, f)); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestDeletedInstancesAreForgotten(t *testing.T) {
	now := epoch
	f := NewFleet(func() time.Time { return now })
	f.Observe(stored(api.Status{}), &api.Status{Phase: api.PhaseApplied})

	var present []bool
	for _, silence := range []time.Duration{11 * time.Minute, 16 * time.Minute} {
		now = epoch.Add(silence)
		present = append(present, len(scrape(t, f)) > 0)
	}
	if diff := cmp.Diff([]bool{true, false}, present); diff != "" {
		t.Errorf("Present after the longest wait between passes, and after more: -want +got:\n%s", diff)
	}
}

func TestEachRolloutCountsOnce(t *testing.T) {
	ended := func(generation int64, minute int, outcome api.Outcome) api.Rollout {
		end := epoch.Add(time.Duration(minute) * time.Minute)
		r := api.Rollout{Generation: generation, StartedAt: metav1.NewTime(end.Add(-time.Minute)), FinishedAt: metav1.NewTime(end), Outcome: outcome}
		if outcome == api.OutcomePromoted {
			r.CutOver = &metav1.Duration{Duration: 2 * time.Second}
		}
		if generation > 1 {
			r.From = fmt.Sprintf("v26.%d.0", generation)
		}
		return r
	}
	type pass struct {
		minute          int
		stored, writing []api.Rollout
	}
	install, second, third := ended(1, 1, api.OutcomePromoted), ended(2, 2, api.OutcomePromoted), ended(3, 2, api.OutcomeCancelled)
	once := map[string]float64{
		"rollout_duration_seconds Promoted count": 1, "rollout_duration_seconds Promoted sum": 60,
		"cutover_duration_seconds count": 1, "cutover_duration_seconds sum": 2,
	}
	cases := map[string]struct {
		reason string
		passes []pass
		want   map[string]float64
	}{
		"Repeated":    {"Every later pass sees the same history.", []pass{{2, []api.Rollout{second}, nil}, {3, []api.Rollout{second}, nil}}, once},
		"StalePass":   {"A stale pass sees an older history.", []pass{{2, []api.Rollout{second}, nil}, {2, nil, nil}, {3, []api.Rollout{second}, nil}}, once},
		"Unpaused":    {"A paused instance is forgotten, and comes back.", []pass{{2, []api.Rollout{second}, nil}, {60, []api.Rollout{second}, nil}}, once},
		"NotStored":   {"A status write can be refused.", []pass{{2, nil, []api.Rollout{second}}}, map[string]float64{}},
		"BeforeStart": {"The process before this one counted it.", []pass{{0, []api.Rollout{ended(2, -1, api.OutcomePromoted)}, nil}}, map[string]float64{}},
		"Install": {"A first install is no cut-over.", []pass{{1, []api.Rollout{install}, nil}}, map[string]float64{
			"rollout_duration_seconds Promoted count": 1, "rollout_duration_seconds Promoted sum": 60,
		}},
		"SameSecond": {"Times in status have no fractions.", []pass{{2, []api.Rollout{second}, nil}, {2, []api.Rollout{second, third}, nil}}, map[string]float64{
			"rollout_duration_seconds Promoted count": 1, "rollout_duration_seconds Promoted sum": 60,
			"rollout_duration_seconds Cancelled count": 1, "rollout_duration_seconds Cancelled sum": 60,
			"cutover_duration_seconds count": 1, "cutover_duration_seconds sum": 2,
		}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			now := epoch
			f := NewFleet(func() time.Time { return now })
			for _, p := range tc.passes {
				now = epoch.Add(time.Duration(p.minute) * time.Minute)
				scrape(t, f)
				f.Observe(stored(api.Status{Record: &api.Record{History: p.stored}}), &api.Status{Record: &api.Record{History: p.writing}})
			}
			got := map[string]float64{}
			for series, value := range scrape(t, f) {
				if strings.Contains(series, "duration") {
					got[series] = value
				}
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

// The alerts and the manual name metrics in text, which no compiler checks.
func TestNamesInUse(t *testing.T) {
	name := regexp.MustCompile(prefix + `\w+`)
	namesIn := func(text string) []string {
		names := name.FindAllString(strings.ReplaceAll(text, "_seconds_count", "_seconds"), -1)
		return slices.Compact(slices.Sorted(slices.Values(names)))
	}
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	descriptions := make(chan *prometheus.Desc, 100)
	NewFleet(time.Now).Describe(descriptions)
	close(descriptions)
	var described strings.Builder
	for d := range descriptions {
		described.WriteString(d.String())
	}

	served, manual := namesIn(described.String()), read("../../docs/metrics.md")
	if diff := cmp.Diff(served, namesIn(manual)); diff != "" {
		t.Errorf("-served +in the manual:\n%s", diff)
	}
	if diff := cmp.Diff(served, namesIn(manual+read("../../package/monitoring/alerts.yaml"))); diff != "" {
		t.Errorf("-served +in the alerts:\n%s", diff)
	}
}
