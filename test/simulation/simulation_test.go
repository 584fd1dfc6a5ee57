package simulation

import (
	goflag "flag"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/function-materialize/function-materialize/api"
)

var (
	histories = goflag.Uint64("histories", quickSet, "how many histories to run")
	firstSeed = goflag.Uint64("seed", 0, "the seed of the first history")
)

const (
	// quickSet is enough histories to meet all that checkCoverage asks for.
	quickSet = 1000
	// maxReported ends a run that has shown enough.
	maxReported = 5
)

func TestHistories(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1600)) // The live heap is tiny.
	var (
		next, ran, violations atomic.Uint64
		workers               sync.WaitGroup
		simulators            []*Simulator
	)
	began := time.Now()
	for range runtime.GOMAXPROCS(0) {
		s := New()
		simulators = append(simulators, s)
		workers.Go(func() {
			for i := next.Add(1) - 1; i < *histories && violations.Load() < maxReported; i = next.Add(1) - 1 {
				if v := s.Run(Generate(*firstSeed+i), nil); v != nil {
					violations.Add(1)
					t.Error(explain(s, *firstSeed+i, v))
				}
				if n := ran.Add(1); n%10_000 == 0 {
					t.Logf("%d histories so far", n)
				}
			}
		})
	}
	workers.Wait()

	calls, tally := 0, Tally{}
	for _, s := range simulators {
		calls += s.Calls
		for topic, counts := range s.Tally {
			for name, n := range counts {
				tally.Add(topic, name, n)
			}
		}
	}
	t.Log(describe(tally))
	if *histories >= quickSet && !t.Failed() {
		checkCoverage(t, tally)
	}
	t.Logf("%d histories, %d function calls, %d violations, in %s", ran.Load(), calls, violations.Load(), time.Since(began).Round(time.Second))
}

func describe(tally Tally) string {
	var out strings.Builder
	for _, topic := range Topics {
		fmt.Fprintf(&out, "\n%s:", topic)
		for _, name := range slices.Sorted(maps.Keys(tally[topic])) {
			fmt.Fprintf(&out, "\n%9d  %s", tally[topic][name], name)
		}
	}
	return out.String()
}

// checkCoverage keeps a change to the model from quietly taking a fault or a phase out of reach.
func checkCoverage(t *testing.T, tally Tally) {
	t.Helper()
	var phases, steps []string
	for _, phase := range []api.Phase{
		api.PhaseApplying, api.PhaseReadyToPromote, api.PhasePromoting, api.PhaseApplied, api.PhaseFailed,
		api.PhaseWaitingForApproval, api.PhaseWaitingForWindow, api.PhaseSuspended, api.PhaseHibernated,
	} {
		phases = append(phases, string(phase))
	}
	for _, a := range actions {
		steps = append(steps, a.name)
	}
	for topic, names := range map[Topic][]string{
		StepsTaken: steps, EditsByPhase: phases, FaultsByPhase: phases,
		Effects: {
			staleRead, passDied, passStalled, statusConflict, objectConflict, objectRefused, abortSeen, eventDropped,
			jobKilled, jobDoubled, promotionLost, crashAfterFence, ddlRestart, recordRebuilt,
		},
		Gates: {bindingStalled, canaryPassed, canaryFailed, secretSynced, passwordMade, passwordMended, scriptRan, filesMounted},
	} {
		for _, name := range names {
			if tally[topic][name] == 0 {
				t.Errorf("%s: no history met %q", topic, name)
			}
		}
	}
}

// explain shrinks a failure, and tells its story.
func explain(s *Simulator, seed uint64, v *Violation) string {
	h := s.Shrink(Generate(seed), v.Invariant)
	var trace strings.Builder
	v = s.Run(h, &trace)
	return fmt.Sprintf("seed %d breaks %s\nshrunk to: %s\n%sRepeat it with: go test ./test/simulation -run Histories -histories=1 -seed=%[1]d", seed, v, h, &trace)
}

func TestASeedRepeatsItsHistory(t *testing.T) {
	first, second := New(), New()
	for seed := range uint64(20) {
		var want, got strings.Builder
		first.Run(Generate(seed+1), nil) // What ran before makes no difference.
		first.Run(Generate(seed), &want)
		second.Run(Generate(seed), &got)
		if diff := cmp.Diff(want.String(), got.String()); diff != "" {
			t.Fatalf("seed %d: -first +second:\n%s", seed, diff)
		}
	}
}
