// Package simulation runs the real function and the real handoff loop against a
// model of Crossplane, Kubernetes and environmentd, through random histories of
// edits and faults, and checks the rollout's invariants at every write.
//
// A history has one goroutine and no clock, so its seed repeats it exactly.
package simulation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A History is a prepared world and what then happens to it. After the last step
// faults stop, and the instance must settle.
type History struct {
	Start string
	Steps []Step
	// Mend has the owner then do what status says, until the instance is up to date.
	Mend bool
}

// A Step has its own seed, so that it means much the same when others are removed.
type Step struct {
	Action string
	Seed   uint64
}

func (h History) String() string {
	steps := make([]string, len(h.Steps))
	for i, s := range h.Steps {
		steps[i] = s.Action
	}
	return fmt.Sprintf("from %s: %s (mend: %t)", h.Start, strings.Join(steps, ", "), h.Mend)
}

// An action is a kind of step.
type action struct {
	name   string
	weight int
	do     func(*world)
}

func named(name string) func(action) bool { return func(a action) bool { return a.name == name } }

// round is the step in which Crossplane runs.
const round = "Round"

var actions = slices.Concat(edits, faults, restores, []action{{name: round, do: (*world).faultyRound}})

// Generate returns the history of a seed. It is short and dense, since faults matter
// when they meet, and settling costs more than the history itself.
func Generate(seed uint64) History {
	r := rand.New(rand.NewPCG(seed, 0))
	h := History{Start: starts[r.IntN(len(starts))].name, Mend: r.IntN(5) == 0}
	total := 0
	for _, a := range actions {
		total += a.weight
	}
	for range 1 + r.IntN(6) {
		n := r.IntN(total)
		chosen := slices.IndexFunc(actions, func(a action) bool { n -= a.weight; return n < 0 })
		h.Steps = append(h.Steps, Step{Action: actions[chosen].name, Seed: r.Uint64()})
		for r.IntN(5) < 3 {
			h.Steps = append(h.Steps, Step{Action: round, Seed: r.Uint64()})
		}
	}
	return h
}

// Shrink returns a history that breaks the same invariant, and from which no step can be removed.
func (s *Simulator) Shrink(h History, broken Invariant) History {
	for {
		simpler := []History{}
		if h.Mend {
			simpler = append(simpler, History{Start: h.Start, Steps: h.Steps})
		}
		for i := range slices.Backward(h.Steps) {
			simpler = append(simpler, History{Start: h.Start, Steps: slices.Delete(slices.Clone(h.Steps), i, i+1), Mend: h.Mend})
		}
		i := slices.IndexFunc(simpler, func(h History) bool {
			v := s.Run(h, nil)
			return v != nil && v.Invariant == broken
		})
		if i < 0 {
			return h
		}
		h = simpler[i]
	}
}
