package compose

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

const (
	canary = "canary"
	// canaryRetries bounds the failed pods that one Job leaves behind.
	canaryRetries = 5
)

// CanaryJob returns the Job that proves the CredentialBinding.
func (in *Instance) CanaryJob() *batchv1.Job {
	args := flags{canary, "eks"}
	if gke := in.cloudIdentity().GKE; gke != nil {
		args = flags{canary, "gke"}
		args.set("service-account", gke.ServiceAccount)
	}
	pod := patched(in.podAsDatabase(args...), orZero(in.Spec.Jobs).PodTemplate)
	// Each try needs a new pod, since EKS injects credentials only as one is created.
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	binding, _ := in.CredentialBinding()
	return in.job(in.Identity.Name(canary), batchv1.JobSpec{BackoffLimit: new(int32(canaryRetries)), Template: pod}, binding.Name)
}

// podAsDatabase runs our binary with environmentd's cloud identity, but not its
// rights in Kubernetes. It takes the nodes that the settings give environmentd, since those have the cloud's agents.
func (in *Instance) podAsDatabase(args ...string) corev1.PodTemplateSpec {
	pod := in.jobPod(args...)
	pod.Spec.ServiceAccountName = in.serviceAccountName()
	pod.Spec.AutomountServiceAccountToken = new(false)
	pod.Spec.NodeSelector = in.Settings.Environmentd.NodeSelector
	pod.Spec.Containers[0].Env = nil
	return pod
}
