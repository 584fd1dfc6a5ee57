package compose

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
)

// HandoffJob returns the Job that watches generation g and, on go, promotes it.
func (in *Instance) HandoffJob(g api.Generation) *batchv1.Job {
	return in.persistentJob(in.Identity.GenerationName(handoff, g.Number), in.handoffPod(g))
}

func (in *Instance) handoffPod(g api.Generation) corev1.PodTemplateSpec {
	id, leader := in.Identity, in.host(in.Identity.Environmentd(g.Number))
	args := flags{handoff}
	args.set("generation", decimal(g.Number))
	args.set("pod", id.Pod(g.Number))
	args.set("service", id.PublicService())
	args.set("select", id.Environmentd(g.Number))

	// The leader API is on the admin port, except that with passwords it is on the clients'.
	if !g.Authenticator.UsesPassword() {
		args.set("leader-url", httpURL(false, leader, in.ports().InternalHTTP))
		return in.jobPod(args...)
	}
	args.set("leader-url", httpURL(g.TLS, leader, in.ports().HTTP))
	pod := in.jobPod(args...)
	in.addSystemLogin(&pod.Spec, g)
	return pod
}
