package cluster

import (
	"context"
	"testing"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/rig/kubelet"
)

func TestCandidateInTrouble(t *testing.T) {
	t.Parallel()
	pod := func(id api.Identity) string { return id.Pod(2) }
	job := func(id api.Identity) string { return id.GenerationName("handoff", 2) }
	inject := func(fault kubelet.Fault) func(*subject, string) func() {
		return func(s *subject, object string) func() { return s.rig.Pods.Inject(fault, s.Namespace, object) }
	}
	for name, tc := range map[string]struct {
		reason string
		object func(api.Identity) string
		cause  func(s *subject, object string) (cure func())
		want   api.Reason
	}{
		"Unschedulable": {"The scheduler's verdict is on the pod, which Crossplane does not watch.", pod, inject(kubelet.Unschedulable), api.ReasonUnschedulable},
		"ImagePull":     {"A mistyped tag is the commonest mistake.", pod, inject(kubelet.Unpullable), api.ReasonImagePullFailed},
		"JobNotStarted": {"A Job that never runs cannot report, so the function must notice.", job, inject(kubelet.Unpullable), api.ReasonJobNotStarted},
		"CrashLoop": {"environmentd stops at a flag that it does not know.", pod, func(s *subject, _ string) func() {
			s.tune(2, func(_ context.Context, c *environmentd.Container) { c.Args = append(c.Args, "--no-such-flag") })
			return func() { s.rig.Tune(s.Namespace, nil) }
		}, api.ReasonCrashLoop},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			t.Log(tc.reason)
			s := installed(t, "")
			cure := tc.cause(s, tc.object(s.id))
			s.setVersion(secondVersion)
			s.awaitBlocked(tc.want, tc.object(s.id))
			s.awaitReady(true)

			cure()
			s.awaitApplied(secondVersion)
			s.servedBy(1, 2)
		})
	}
}

func TestReadyMeansServing(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	s.awaitOnly(1)
	cure := s.rig.Pods.Inject(kubelet.Unschedulable, s.Namespace, s.id.Pod(1))
	s.kubectl("delete", "pod", s.id.Pod(1))
	s.awaitReady(false)
	s.awaitBlocked(api.ReasonUnschedulable, s.id.Pod(1))

	cure()
	s.awaitReady(true)
	s.awaitOnly(1)
	s.servedBy(1)
}
