package handoff

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
)

const containerName = "environmentd"

// condition is an answer, or the lack of one, and the run of the container that it came from.
type condition struct {
	state api.LeaderState
	// boot is empty unless one and the same run spanned the whole call.
	boot string
}

// observation is one look at the generation.
type observation struct {
	condition

	// lasted is how long the condition has held.
	lasted time.Duration
	// err is why there was no answer.
	err      error
	pod      *corev1.Pod
	podKnown bool
}

func (l *Loop) observe(ctx context.Context) observation {
	var seen observation
	before, _ := l.Cluster.Pod()
	seen.state, seen.err = l.Leader.Status(ctx)
	seen.pod, seen.podKnown = l.Cluster.Pod()
	if boot := bootOf(before); boot == bootOf(seen.pod) {
		seen.boot = boot
	}
	now := l.Now()
	if seen.condition != l.last || l.since.IsZero() {
		l.last, l.since = seen.condition, now
	}
	seen.lasted = now.Sub(l.since)
	return seen
}

// bootOf names the present run of environmentd's container, if it is running.
func bootOf(pod *corev1.Pod) string {
	status := environmentdStatus(pod)
	if status.State.Running == nil || pod.DeletionTimestamp != nil {
		return ""
	}
	return fmt.Sprintf("%s/%d", pod.UID, status.RestartCount)
}

func environmentdStatus(pod *corev1.Pod) corev1.ContainerStatus {
	if pod != nil {
		for _, status := range pod.Status.ContainerStatuses {
			if status.Name == containerName {
				return status
			}
		}
	}
	return corev1.ContainerStatus{}
}
