package handoff

import (
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
)

const (
	// patience is how long a running container may stay silent. It outlasts the readiness probe.
	patience = 15 * time.Second
	// startPatience is how long a pod may take to appear, pull its image and start.
	startPatience = 2 * time.Minute

	exitRestart = 166 // environmentd asks for a restart: a promotion, or DDL while catching up.
	exitKilled  = 137
	exitStopped = 143
)

// diagnose returns what blocks the generation and what to do about it, or nothing.
// A message holds no time and nothing that a container or a server wrote.
func diagnose(podName string, seen observation) (api.Reason, string) {
	if reason, message := diagnosePod(seen.pod, seen.state != ""); reason != "" {
		return reason, message
	}
	running := seen.boot != ""
	switch {
	case seen.state != "":
		return "", ""
	case errors.Is(seen.err, ErrLoginRefused):
		return api.ReasonLoginRefused, fmt.Sprintf("Pod %s refuses the password of mz_system. It keeps the one it started with: "+
			"put that back in the Secret, or delete the pod so that it reads the new one.", podName)
	case errors.Is(seen.err, ErrCertificateUntrusted):
		return api.ReasonCertificateUntrusted, fmt.Sprintf("The certificate of pod %s does not verify against the instance's TLS Secret, so no password is sent. "+
			"Check the Certificate and its issuer, and delete the pod if it still serves an old one.", podName)
	case seen.lasted < patience:
		return "", ""
	case running && !environmentdStatus(seen.pod).Ready:
		return api.ReasonFenced, fmt.Sprintf("Pod %s runs with its ports closed, as environmentd does once a higher generation has fenced it. "+
			"Find the catalog's generation with kubectl logs %[1]s, and set the annotation %s to it.", podName, api.AnnotationLastKnownGeneration)
	case running || !seen.podKnown:
		return api.ReasonUnreachable, fmt.Sprintf("The leader API of pod %s does not answer its handoff Job. "+
			"Check network policies, DNS and proxies between them, and read the Job's log.", podName)
	case seen.lasted < startPatience || exitedWith(environmentdStatus(seen.pod), exitRestart):
		return "", ""
	case seen.pod == nil:
		return api.ReasonPodNotStarting, fmt.Sprintf("Pod %s does not exist. Look for a quota or an admission policy in the events of its StatefulSet.", podName)
	default:
		return api.ReasonPodNotStarting, fmt.Sprintf("Pod %s has not started. See its events with kubectl describe pod %[1]s.", podName)
	}
}

// diagnosePod returns trouble that Kubernetes itself has named. An answer is newer
// than any status, and leaves only the other containers in doubt.
func diagnosePod(pod *corev1.Pod, answered bool) (api.Reason, string) {
	if pod == nil {
		return "", ""
	}
	for _, c := range pod.Status.Conditions {
		if !answered && c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable {
			return api.ReasonUnschedulable, fmt.Sprintf("Pod %s fits on no node. Add capacity, or change its resources or placement. The scheduler says: %.500s", pod.Name, c.Message)
		}
	}
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if c.State.Waiting == nil || answered && c.Name == containerName {
			continue
		}
		switch c.State.Waiting.Reason {
		case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "RegistryUnavailable":
			return api.ReasonImagePullFailed, fmt.Sprintf("Pod %s cannot pull the image %q. Check the reference and the pull secrets.", pod.Name, c.Image)
		case "CreateContainerConfigError":
			return api.ReasonPodNotStarting, fmt.Sprintf("Container %s of pod %s cannot be configured. Supply what it needs. The kubelet says: %.500s", c.Name, pod.Name, c.State.Waiting.Message)
		case "CrashLoopBackOff":
			if !exitedWith(c, exitRestart) {
				return api.ReasonCrashLoop, crashMessage(pod.Name, c)
			}
		}
	}
	return "", ""
}

func crashMessage(podName string, c corev1.ContainerStatus) string {
	if last := c.LastTerminationState.Terminated; last != nil && last.Reason == "OOMKilled" {
		return fmt.Sprintf("Container %s of pod %s keeps running out of memory. Raise its limit.", c.Name, podName)
	}
	return fmt.Sprintf("Container %s of pod %s keeps exiting. See why with kubectl logs %[2]s -c %[1]s --previous.", c.Name, podName)
}

func exitedWith(c corev1.ContainerStatus, codes ...int32) bool {
	last := c.LastTerminationState.Terminated
	return last != nil && last.Reason != "OOMKilled" && slices.Contains(codes, last.ExitCode)
}

func stoppedByProbe(c corev1.ContainerStatus) bool {
	return exitedWith(c, 0, exitKilled, exitStopped)
}
