// Package live holds the benchmarks that run on the rig.
package live

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/function-materialize/function-materialize/test/bench/figures"
	"github.com/function-materialize/function-materialize/test/rig"
)

// OnRig measures on a new rig, whose Crossplane is as it ships. After a failure the rig's logs stay.
func OnRig(ctx context.Context, measure func(context.Context, *rig.Rig) (figures.Set, error)) (figures.Set, error) {
	return onRigWith(ctx, 0, measure)
}

// onRigWith is OnRig with a limit on Crossplane's workers, unless that is zero.
func onRigWith(ctx context.Context, workers int, measure func(context.Context, *rig.Rig) (figures.Set, error)) (figures.Set, error) {
	r, err := rig.Start(ctx, rig.Options{StockBreaker: true, CertManager: true, Workers: workers})
	if err != nil {
		return nil, err
	}
	r.Pods.ProbeRestartsLate()
	ctx, cancel := context.WithCancel(ctx)
	set, err := measure(ctx, r)
	cancel()
	if err != nil {
		r.Halt()
		return nil, fmt.Errorf("%w\nThe rig's logs are in %s", err, r.Dir)
	}
	r.Stop()
	return set, nil
}

// refill earns back the token that each object costs when Crossplane starts to watch it.
const refill = 30 * time.Second

// rest stands for the time between two rollouts, in which circuit breakers
// close and refill. Crossplane keeps them in memory, so a restart is quicker.
func rest(ctx context.Context, r *rig.Rig) error {
	if err := r.Crossplane.Restart(); err != nil {
		return err
	}
	return errors.Join(awaitQuiet(ctx, r, 0, 2*time.Second), pause(ctx, refill))
}

// awaitQuiet waits until Crossplane has run more passes than beyond, and then for a while none.
func awaitQuiet(ctx context.Context, r *rig.Rig, beyond float64, quiet time.Duration) error {
	return rig.Eventually(ctx, func(ctx context.Context) error {
		before, beforeErr := passes(ctx, r)
		ended := pause(ctx, quiet)
		after, err := passes(ctx, r)
		if before <= beyond || after != before {
			err = errors.Join(err, fmt.Errorf("the count of passes went from %g to %g", before, after))
		}
		return errors.Join(beforeErr, ended, err)
	})
}
