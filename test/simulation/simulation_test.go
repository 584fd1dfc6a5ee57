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
)

var (
	histories = goflag.Uint64("histories", 500, "how many histories to run")
	firstSeed = goflag.Uint64("seed", 0, "the seed of the first history")
)

// maxReported ends a run that has shown enough.
const maxReported = 5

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

	calls, reasons := 0, map[string]int{}
	for _, s := range simulators {
		calls += s.Calls
		for reason, n := range s.Reasons {
			reasons[reason] += n
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		t.Logf("%7d settled at %s", reasons[reason], reason)
	}
	t.Logf("%d histories, %d function calls, %d violations, in %s", ran.Load(), calls, violations.Load(), time.Since(began).Round(time.Second))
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
