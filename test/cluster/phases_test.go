package cluster

import (
	"context"
	"errors"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
)

const manually = "rolloutStrategy: ManuallyPromote\n"

// inEachPhase runs a subtest for each phase in which a rollout can be held.
func inEachPhase(t *testing.T, test func(*testing.T, api.Phase)) {
	t.Helper()
	for _, phase := range []api.Phase{api.PhaseApplying, api.PhaseReadyToPromote, api.PhasePromoting} {
		t.Run(string(phase), func(t *testing.T) { test(t, phase) })
	}
}

// holdUpgrade starts the upgrade from generation 1 to secondVersion, and returns
// once it stands in a phase with its Job running. In Promoting, generation 1 is
// fenced and generation 2 has yet to boot as the leader.
func (s *subject) holdUpgrade(phase api.Phase) (release func()) {
	s.t.Helper()
	if phase == api.PhaseReadyToPromote {
		s.patch("spec: {%s}", manually)
		s.setVersion(secondVersion)
		s.awaitPhase(phase, api.ReasonReadyToPromote)
		return func() { s.patch("spec: {rolloutStrategy: WaitUntilReady}") }
	}

	fenced, held, released := newSignal(), newSignal(), newSignal()
	s.tune(2, func(ctx context.Context, c *environmentd.Container) {
		c.OnEvent = func(e environmentd.Event) {
			if e.Kind == environmentd.EventFence {
				fenced.give()
			}
		}
		if phase == api.PhaseApplying || fenced.given() {
			held.give()
			select {
			case <-released.done:
			case <-ctx.Done():
			}
		}
	})
	s.setVersion(secondVersion)
	s.awaitSignal(held)
	s.await(func(status api.Status) bool { return status.Phase == phase })
	s.eventually(func() error {
		jobs, err := s.rig.Kube.BatchV1().Jobs(s.Namespace).List(s.t.Context(), metav1.ListOptions{})
		for _, job := range jobs.Items {
			if generationOf(job.Name) == 2 && job.Annotations[api.AnnotationReport] != "" {
				return nil
			}
		}
		return errors.Join(err, errors.New("the handoff Job has not reported"))
	})
	return released.give
}

// tune changes each later run of one generation's environmentd.
func (s *subject) tune(generation int64, change func(context.Context, *environmentd.Container)) {
	s.rig.Tune(s.Namespace, func(ctx context.Context, n int64, c *environmentd.Container) {
		if n == generation {
			change(ctx, c)
		}
	})
}

func (s *subject) neverCatchUp(generation int64) {
	s.tune(generation, func(_ context.Context, c *environmentd.Container) { c.Faults.NeverCatchUp = true })
}

// A signal is given once, and stays given.
type signal struct {
	done chan struct{}
	give func()
}

func newSignal() signal {
	done := make(chan struct{})
	return signal{done: done, give: sync.OnceFunc(func() { close(done) })}
}

func (s signal) given() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

func (s *subject) awaitSignal(awaited signal) {
	s.t.Helper()
	s.eventually(func() error {
		if !awaited.given() {
			return errors.New("environmentd has not got that far")
		}
		return nil
	})
}
