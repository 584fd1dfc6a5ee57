package live

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/function-materialize/function-materialize/test/bench/figures"
	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/rig"
)

// A scenario is one way for an upgrade to go.
type scenario struct {
	// boot is the time from the restart after the fence until SQL is served.
	boot time.Duration
	// instant means that environmentd needs no time for anything.
	instant bool
	// clients holds each writing client's DNS cache time, or zero for none.
	clients []time.Duration
	// lateClients start once SQL is served. A hundred that wrote all along would take the machine.
	lateClients bool
	// breakerOpen means that Crossplane's circuit breaker is open throughout.
	breakerOpen bool
	// atRestart may hold up the restart after the fence.
	atRestart func(ctx context.Context, s *subject, generation int64)
}

// A sample is what one upgrade took.
type sample struct {
	// applied and ready run from the edit, and move from IsLeader until a watch of the Service shows it.
	applied, ready, move time.Duration
	// outages run from the new leader serving SQL to each client's first write.
	outages []time.Duration
}

type samples []sample

func (all samples) percentile(percent float64, of func(sample) time.Duration) time.Duration {
	times := make([]time.Duration, len(all))
	for i, s := range all {
		times[i] = of(s)
	}
	return figures.Percentile(times, percent)
}

func untilApplied(s sample) time.Duration { return s.applied }

func untilReady(s sample) time.Duration { return s.ready }

func move(s sample) time.Duration { return s.move }

func outage(client int) func(sample) time.Duration {
	return func(s sample) time.Duration { return s.outages[client] }
}

// upgrade rolls out the next generation. It fails if a write is lost.
func (s *subject) upgrade(ctx context.Context, how *scenario) (sample, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.scenario.Store(how)
	next, took := s.generation+1, sample{outages: make([]time.Duration, len(how.clients))}
	if how.breakerOpen {
		if err := s.openBreaker(ctx); err != nil {
			return took, err
		}
	}
	group, running := errgroup.WithContext(ctx)
	for i, cacheTime := range how.clients {
		var writer *rig.Writer
		if !how.lateClients {
			var err error
			if writer, err = s.startWriter(running, cacheTime); err != nil {
				return took, err
			}
		}
		group.Go(func() (err error) {
			took.outages[i], err = s.outage(running, writer, next)
			return err
		})
	}
	group.Go(func() error {
		asked, err := s.advance(running)
		if err != nil {
			return err
		}
		appliedAt, appliedErr := s.await(running, applied, next)
		readyAt, err := s.await(running, ready, next)
		took.applied, took.ready = appliedAt.Sub(asked), readyAt.Sub(asked)
		return errors.Join(appliedErr, err)
	})
	var breakerClosed bool
	group.Go(func() error {
		leads, leadErr := s.await(running, environmentd.EventIsLeader, next)
		moved, err := s.await(running, selected, next)
		took.move = moved.Sub(leads)
		breakerClosed = !s.breakerOpen.Load()
		return errors.Join(leadErr, err)
	})
	err := group.Wait()
	if err == nil && how.breakerOpen && breakerClosed {
		// An earlier upgrade had opened it, and its five minutes ran out.
		return s.upgrade(ctx, how)
	}
	return took, err
}

// outage starts a writer if there is none yet.
func (s *subject) outage(ctx context.Context, writer *rig.Writer, generation int64) (time.Duration, error) {
	serving, err := s.await(ctx, environmentd.EventSQLUp, generation)
	if err == nil && writer == nil {
		writer, err = s.startWriter(ctx, 0)
	}
	if err != nil {
		return 0, err
	}
	if err := writer.Await(ctx, generation); err != nil {
		return 0, err
	}
	writes, err := writer.Finish(ctx)
	if writes.Lost > 0 {
		return 0, fmt.Errorf("%s lost %d acknowledged writes", s.namespace, writes.Lost)
	}
	return writer.First(generation).Sub(serving), err
}
