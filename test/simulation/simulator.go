package simulation

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/go-logr/logr/funcr"

	"github.com/function-materialize/function-materialize/fn"
)

// A Call is one call of the function. Neither message may be changed in place.
type Call func(*fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse

// Simulator runs histories, one at a time.
type Simulator struct {
	// Tamper, if set, stands between Crossplane and the function.
	Tamper func(Call) Call
	// Calls counts the function's calls, and Tally what the histories met.
	Calls int
	Tally Tally

	function *fn.Function
	world    *world
	// recordings hold the function's answers on the way to each start, which never differ.
	recordings map[string][]*fnv1.RunFunctionResponse
}

// New returns a Simulator with a function of its own.
func New() *Simulator {
	s := &Simulator{Tally: Tally{}, recordings: map[string][]*fnv1.RunFunctionResponse{}}
	log := funcr.New(func(_, line string) { s.world.checkNoSecret("the log", line) }, funcr.Options{Verbosity: 1})
	s.function = fn.New(fn.Options{Now: func() time.Time { return s.world.now }, Log: logging.NewLogrLogger(log)})
	return s
}

// Run returns the first violation in a history, or nil. The trace is optional.
func (s *Simulator) Run(h History, trace io.Writer) *Violation {
	w := newWorld()
	s.world = w
	w.function, w.rehearsed = s.replay(h.Start), s.recordings[h.Start] != nil
	starts[slices.IndexFunc(starts, named(h.Start))].do(w)

	w.function, w.trace, w.tally, w.rehearsed = s.call, trace, s.Tally, false
	if s.Tamper != nil {
		w.function = s.Tamper(s.call)
	}
	w.describe()
	for _, step := range h.Steps {
		w.seed.Seed(step.Seed, 0)
		w.logf("== %s", step.Action)
		w.countStep(step.Action)
		actions[slices.IndexFunc(actions, named(step.Action))].do(w)
	}
	w.seed.Seed(0, 0)
	w.heal()
	w.settle()
	w.count(SettledAt, string(w.xr.reason()))
	if h.Mend {
		w.mend()
	}
	return w.violation
}

func (s *Simulator) call(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
	s.Calls++
	rsp, err := s.function.RunFunction(context.Background(), req)
	if err != nil {
		s.world.violate(Settles, "the function failed: %v", err)
	}
	return rsp
}

func (s *Simulator) replay(start string) Call {
	next := 0
	return func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		if next == len(s.recordings[start]) {
			s.recordings[start] = append(s.recordings[start], s.call(req))
		}
		next++
		return s.recordings[start][next-1]
	}
}
