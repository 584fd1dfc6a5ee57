package cluster

import (
	"context"
	"fmt"
	"testing"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
)

func TestJobAloneFinishesPromotion(t *testing.T) {
	s := installed(t, "")
	restart := func() {
		s.must(s.rig.Function.Start())
		s.must(s.rig.Crossplane.Start())
	}
	t.Cleanup(restart)
	stopped := newSignal()
	s.tune(2, func(_ context.Context, c *environmentd.Container) {
		c.OnEvent = func(e environmentd.Event) {
			if e.Kind == environmentd.EventPromoting {
				s.rig.Crossplane.Kill()
				s.rig.Function.Kill()
				stopped.give()
			}
		}
	})
	s.setVersion(secondVersion)
	s.awaitSignal(stopped)

	s.servedBy(1, 2)
	mz, err := s.Get(t.Context())
	s.must(err)
	s.same("Phase with Crossplane stopped", api.PhasePromoting, mz.Status.Phase)

	restart()
	s.awaitApplied(secondVersion)
	s.awaitOnly(2)
}

func TestKillCrossplane(t *testing.T) {
	inEachPhase(t, func(t *testing.T, phase api.Phase) {
		t.Helper()
		upgradeDespite(t, phase, func(s *subject) { s.must(s.rig.Crossplane.Restart()) })
	})
}

func TestKillFunction(t *testing.T) {
	inEachPhase(t, func(t *testing.T, phase api.Phase) {
		t.Helper()
		upgradeDespite(t, phase, func(s *subject) { s.must(s.rig.Function.Restart()) })
	})
}

func TestKillPod(t *testing.T) {
	t.Parallel()
	for name, victim := range map[string]func(api.Identity) string{
		"Job":       func(id api.Identity) string { return id.GenerationName("handoff", 2) },
		"Serving":   func(id api.Identity) string { return id.Pod(1) },
		"Candidate": func(id api.Identity) string { return id.Pod(2) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inEachPhase(t, func(t *testing.T, phase api.Phase) {
				t.Helper()
				t.Parallel()
				upgradeDespite(t, phase, func(s *subject) { s.kill(victim(s.id)) })
			})
		})
	}
}

func upgradeDespite(t *testing.T, phase api.Phase, fault func(*subject)) {
	t.Helper()
	s := installed(t, "")
	release := s.holdUpgrade(phase)
	fault(s)
	release()
	s.awaitApplied(secondVersion)
	s.servedBy(1, 2)
	s.awaitOnly(2)
}

func (s *subject) kill(prefix string) {
	s.t.Helper()
	s.eventually(func() error {
		if s.rig.Pods.Kill(s.Namespace, prefix) == 0 {
			return fmt.Errorf("no container of %s runs", prefix)
		}
		return nil
	})
}
