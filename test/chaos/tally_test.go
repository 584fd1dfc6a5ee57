package main

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/function-materialize/function-materialize/test/rig"
)

func TestReport(t *testing.T) {
	for name, tc := range map[string]struct {
		reason string
		writes rig.Writes
		stuck  error
		want   string
		fails  bool
	}{
		"Clean": {
			reason: "Gaps are reported and never judged.",
			writes: rig.Writes{Generations: []int64{1, 2, 3, 4}, Gaps: []time.Duration{time.Hour, time.Second, time.Minute}},
			want:   "min 1s, median 1m0s, p90 1h0m0s, max 1h0m0s",
		},
		"Lost":      {reason: "One write is too many.", writes: rig.Writes{Lost: 1}, want: "writes lost:  1", fails: true},
		"Stuck":     {reason: "Every rollout must finish.", stuck: errors.New("timed out"), want: "stuck:            1", fails: true},
		"Backwards": {reason: "Clients only move forward.", writes: rig.Writes{Generations: []int64{1, 2, 1}}, want: "old leader:  1", fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			var total tally
			total.addUpgrade(1, tc.stuck)
			total.addWrites(tc.writes)
			var out strings.Builder
			if err := total.report(&out); (err != nil) != tc.fails || !strings.Contains(out.String(), tc.want) {
				t.Errorf("%s\nGot error %v and:%s", tc.reason, err, &out)
			}
		})
	}
}

func TestALongRunNeedsAFault(t *testing.T) {
	var total tally
	for n := 1; n <= enoughUpgrades; n++ {
		total.addUpgrade(0, nil)
		if err := total.report(io.Discard); (err != nil) != (n == enoughUpgrades) {
			t.Errorf("After %d upgrades with no fault, got error %v", n, err)
		}
	}
	total.addUpgrade(1, nil)
	if err := total.report(io.Discard); err != nil {
		t.Errorf("After a fault, got error %v", err)
	}
}
