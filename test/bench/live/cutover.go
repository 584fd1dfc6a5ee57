package live

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/function-materialize/function-materialize/test/bench/figures"
	"github.com/function-materialize/function-materialize/test/rig"
)

const (
	slowBoot    = 20 * time.Second
	mostRepeats = 3
	// editGap is the mean time between two edits of one side's instances, so that one has the machine at a time.
	// The fleets show what happens when they compete.
	editGap = 5 * time.Second
)

// CutOver upgrades instances of ours and of the operator's, side by side. Each instance
// goes once through every scenario but the main one, which it repeats.
func CutOver(ctx context.Context, r *rig.Rig, upgrades int) (figures.Set, error) {
	repeats := min(upgrades, mostRepeats)
	instances := (upgrades + repeats - 1) / repeats
	var ours, theirs side
	var installs errgroup.Group
	installs.Go(func() error { return ours.install(ctx, r, installOurs, "ours", instances) })
	installs.Go(func() error { return theirs.install(ctx, r, installOperator, "operator", instances) })
	if err := installs.Wait(); err != nil {
		return nil, err
	}
	if err := rest(ctx, r); err != nil {
		return nil, err
	}

	direct := []time.Duration{0}
	instant := &scenario{instant: true}
	quick := &scenario{boot: figures.Boot, clients: direct}
	slow := &scenario{boot: slowBoot, clients: direct}
	cached := &scenario{boot: figures.Boot, clients: []time.Duration{5 * time.Second, 30 * time.Second}}
	stopped := &scenario{boot: figures.Boot, atRestart: freezeUntilMoved()}
	deaf := &scenario{boot: figures.Boot, breakerOpen: true}
	shared := append(slices.Repeat([]*scenario{quick}, repeats), slow, cached)

	var sides errgroup.Group
	sides.Go(func() error { return theirs.run(ctx, append([]*scenario{instant}, shared...)) })
	sides.Go(func() error {
		// The instant upgrades go first, while no breaker holds an edit back.
		if err := ours.run(ctx, []*scenario{instant}); err != nil {
			return err
		}
		return ours.run(ctx, slices.Concat(shared, []*scenario{stopped, deaf}))
	})
	if err := sides.Wait(); err != nil {
		return nil, err
	}

	compare := func(how, baseline *scenario, percent float64, of func(sample) time.Duration) figures.Figure {
		return figures.Times(ours.samples[how].percentile(percent, of), theirs.samples[baseline].percentile(percent, of))
	}
	return figures.Set{
		"outage_p50":           compare(quick, quick, 50, outage(0)),
		"outage_p95":           compare(quick, quick, 95, outage(0)),
		"outage_slow_boot_p50": compare(slow, slow, 50, outage(0)),
		"outage_slow_boot_p95": compare(slow, slow, 95, outage(0)),
		"outage_dns_5s_p50":    compare(cached, cached, 50, outage(0)),
		"outage_dns_30s_p50":   compare(cached, cached, 50, outage(1)),
		"switch_p50":           compare(quick, quick, 50, move),
		"switch_p99":           compare(quick, quick, 99, move),
		"switch_stopped_p99":   compare(stopped, quick, 99, move),
		"switch_breaker_p99":   compare(deaf, quick, 99, move),
		"edit_to_applied_p50":  compare(instant, instant, 50, untilApplied),
		"edit_to_ready_p50":    compare(instant, instant, 50, untilReady),
	}, nil
}

// A side is the instances of one manager.
type side struct {
	subjects []*subject

	// turn spaces the edits.
	turn    sync.Mutex
	mu      sync.Mutex
	samples map[*scenario]samples
}

func (d *side) install(ctx context.Context, r *rig.Rig, install installer, prefix string, count int) (err error) {
	d.samples = map[*scenario]samples{}
	d.subjects, err = installMany(ctx, r, install, prefix, count)
	return err
}

// run takes each instance through the scenarios.
func (d *side) run(ctx context.Context, scenarios []*scenario) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, s := range d.subjects {
		group.Go(func() error {
			for _, how := range scenarios {
				d.turn.Lock()
				ended := pause(ctx, editGap/2+rand.N(editGap))
				d.turn.Unlock()
				took, err := s.upgrade(ctx, how)
				if err := errors.Join(ended, err); err != nil {
					return err
				}
				d.mu.Lock()
				d.samples[how] = append(d.samples[how], took)
				d.mu.Unlock()
			}
			return nil
		})
	}
	return group.Wait()
}

// freezeUntilMoved stops Crossplane from before a restart until the Service has moved, for one instance at a time.
func freezeUntilMoved() func(context.Context, *subject, int64) {
	var frozen sync.Mutex
	return func(ctx context.Context, s *subject, generation int64) {
		frozen.Lock()
		thaw := s.rig.Crossplane.Freeze()
		go func() {
			defer frozen.Unlock()
			defer thaw()
			_, _ = s.await(ctx, selected, generation) // The upgrade waits for the same, and reports a failure.
		}()
	}
}
