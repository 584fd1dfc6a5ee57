package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/bench/replay"
	"github.com/function-materialize/function-materialize/test/rig"
)

// Capture installs and upgrades an instance of each size. It keeps a request from the
// middle of the rollout, with both generations and the Job, and one from after it.
func Capture(ctx context.Context, r *rig.Rig, sizes []string, into replay.Requests) error {
	t, err := installSizes(ctx, r, sizes)
	if err != nil {
		return err
	}
	return t.save(sizes, into)
}

func (t *tap) save(sizes []string, into replay.Requests) error {
	for _, size := range sizes {
		calls := t.callsFor(namespaceOf(size))
		i := slices.IndexFunc(calls, func(c call) bool {
			return replay.Composite(c.req.GetObserved()).Int("status", "activeGeneration") == 1 && c.staysIn(api.PhasePromoting)
		})
		if i < 0 {
			return fmt.Errorf("no call for the %s instance was made during its promotion", size)
		}
		if err := errors.Join(into.Save(size, replay.Rolling, calls[i].req), into.Save(size, replay.Settled, calls[len(calls)-1].req)); err != nil {
			return err
		}
	}
	return nil
}

// namespaceOf leaves four characters for replay to number a fleet with.
func namespaceOf(size string) string { return "bench-" + size + "-0000" }

// installSizes returns once an instance of each size has been installed and upgraded, and has settled.
func installSizes(ctx context.Context, r *rig.Rig, sizes []string) (*tap, error) {
	standIn(r)
	t, err := startTap(ctx, r)
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	for _, size := range sizes {
		group.Go(func() error {
			in, err := r.CreateInstance(ctx, namespaceOf(size), version(1), Spec(size))
			if err != nil {
				return err
			}
			if _, err := in.AwaitApplied(ctx, version(1)); err != nil {
				return err
			}
			if err := in.SetVersion(ctx, version(2)); err != nil {
				return err
			}
			if _, err := in.AwaitApplied(ctx, version(2)); err != nil {
				return err
			}
			return t.awaitSettled(ctx, in.Namespace)
		})
	}
	return t, group.Wait()
}

// awaitSettled waits until the last call left nothing to create or delete, and none has followed for a while.
func (t *tap) awaitSettled(ctx context.Context, namespace string) error {
	return rig.Eventually(ctx, func(context.Context) error {
		calls := t.callsFor(namespace)
		time.Sleep(3 * time.Second)
		last := calls[len(calls)-1]
		observed, desired := len(last.req.GetObserved().GetResources()), len(last.rsp.GetDesired().GetResources())
		if len(t.callsFor(namespace)) > len(calls) || !last.staysIn(api.PhaseApplied) || observed != desired {
			return fmt.Errorf("%s has not settled: %d objects are observed and %d desired", namespace, observed, desired)
		}
		return nil
	})
}

// staysIn reports whether the call was a whole pass that began and ended in a phase.
func (c call) staysIn(phase api.Phase) bool {
	return replay.Answered(c.req, c.rsp) == nil &&
		replay.Composite(c.req.GetObserved()).Text("status", "phase") == string(phase) &&
		replay.Composite(c.rsp.GetDesired()).Text("status", "phase") == string(phase)
}
