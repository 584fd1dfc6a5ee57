package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/function-materialize/function-materialize/test/environmentd"
)

const (
	maxStrikes = 3
	maxDelay   = 500 * time.Millisecond
)

// moments are the candidate's steps, from its first boot to its first write.
var moments = []environmentd.EventKind{
	environmentd.EventBound, environmentd.EventCatchingUp, environmentd.EventReadyToPromote,
	environmentd.EventPromoting, environmentd.EventFence, environmentd.EventIsLeader,
}

// A storm is the faults of one upgrade.
type storm struct {
	pending sync.WaitGroup

	mu     sync.Mutex
	armed  map[environmentd.EventKind][]func()
	flaw   flaw
	struck []string
	err    error
}

// brew arms random faults for the victim's next generation.
func (v *victim) brew(ctx context.Context) *storm {
	s := &storm{armed: map[environmentd.EventKind][]func(){}, flaw: pick(v.random, flaws)}
	for range 1 + v.random.IntN(maxStrikes) {
		f, moment, delay := pick(v.random, faults), pick(v.random, moments), time.Duration(v.random.Int64N(int64(maxDelay)))
		s.armed[moment] = append(s.armed[moment], func() {
			time.Sleep(delay)
			hit, err := f.strike(ctx, v)
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.err = errors.Join(s.err, err); hit {
				s.struck = append(s.struck, fmt.Sprintf("%s after %s", f.name, moment))
			}
		})
	}
	serving := v.serving
	v.rig.Tune(v.Namespace, func(_ context.Context, generation int64, c *environmentd.Container) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if generation > serving {
			c.Faults, c.OnEvent = s.flaw.faults, s.onEvent
		}
	})
	return s
}

func (s *storm) onEvent(e environmentd.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e.Kind == s.flaw.spentBy {
		s.struck, s.flaw = append(s.struck, s.flaw.name), flaw{}
	}
	for _, strike := range s.armed[e.Kind] {
		s.pending.Go(strike)
	}
	delete(s.armed, e.Kind)
}

// end disarms what is left, and names the faults that found their target.
func (s *storm) end() ([]string, error) {
	s.mu.Lock()
	s.armed, s.flaw = nil, flaw{}
	s.mu.Unlock()
	s.pending.Wait()
	return s.struck, s.err
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
