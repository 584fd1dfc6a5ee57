package kubelet

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

const hostIP = "10.0.0.1"

// update changes the pod's status, and returns once the API server has it.
func (w *worker) update(ctx context.Context, change func(*corev1.PodStatus)) {
	w.statusMu.Lock()
	defer w.statusMu.Unlock()
	change(&w.status)
	ready := summarize(&w.status)
	defer w.ready.Store(ready)
	if equality.Semantic.DeepEqual(w.status, w.published) {
		return
	}
	pod := w.pod.Load()
	retry(ctx, func(ctx context.Context) error {
		// The UID keeps the patch from a successor of the same name.
		patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"uid": pod.UID}, "status": w.status})
		if err != nil {
			return err
		}
		_, err = w.k.kube.CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType, patch, metav1.PatchOptions{}, "status")
		if apierrors.IsNotFound(err) || apierrors.IsInvalid(err) || apierrors.IsConflict(err) {
			return nil
		}
		return err
	})
	w.published = *w.status.DeepCopy()
}

// summarize derives the phase and the readiness conditions from the containers.
func summarize(s *corev1.PodStatus) (ready bool) {
	if len(s.ContainerStatuses) == 0 {
		return false
	}
	if s.Phase == corev1.PodPending && !slices.ContainsFunc(s.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.ContainerID == "" }) {
		s.Phase = corev1.PodRunning
	}
	ready = !slices.ContainsFunc(s.ContainerStatuses, func(c corev1.ContainerStatus) bool { return !c.Ready })
	reason := "ContainersNotReady"
	if ready {
		reason = ""
	}
	setCondition(s, corev1.ContainersReady, ready, reason, "")
	setCondition(s, corev1.PodReady, ready, reason, "")
	return ready
}

func setCondition(s *corev1.PodStatus, kind corev1.PodConditionType, holds bool, reason, message string) {
	condition := corev1.PodCondition{Type: kind, Status: corev1.ConditionFalse, Reason: reason, Message: message, LastTransitionTime: metav1.Now()}
	if holds {
		condition.Status = corev1.ConditionTrue
	}
	i := slices.IndexFunc(s.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind })
	switch {
	case i < 0:
		s.Conditions = append(s.Conditions, condition)
	case s.Conditions[i].Status != condition.Status:
		s.Conditions[i] = condition
	}
}

func (w *worker) admit(ctx context.Context) {
	spec := &w.pod.Load().Spec
	creating := func(containers []corev1.Container) (statuses []corev1.ContainerStatus) {
		for _, c := range containers {
			statuses = append(statuses, corev1.ContainerStatus{
				Name: c.Name, Image: c.Image,
				State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}},
			})
		}
		return statuses
	}
	w.update(ctx, func(s *corev1.PodStatus) {
		s.Phase, s.StartTime = corev1.PodPending, new(metav1.Now())
		s.HostIP, s.PodIP, s.PodIPs = hostIP, w.ip, []corev1.PodIP{{IP: w.ip}}
		s.InitContainerStatuses, s.ContainerStatuses = creating(spec.InitContainers), creating(spec.Containers)
		setCondition(s, corev1.PodScheduled, true, "", "")
		setCondition(s, corev1.PodInitialized, len(spec.InitContainers) == 0, "", "")
	})
}

// finish gives a pod whose containers will not run again its last phase.
func (w *worker) finish(ctx context.Context) {
	w.update(ctx, func(s *corev1.PodStatus) {
		s.Phase = corev1.PodSucceeded
		for _, c := range s.ContainerStatuses {
			if c.State.Terminated == nil || c.State.Terminated.ExitCode != 0 {
				s.Phase = corev1.PodFailed
			}
		}
	})
}

func (w *worker) updateContainer(ctx context.Context, name string, change func(*corev1.ContainerStatus)) {
	w.update(ctx, func(s *corev1.PodStatus) {
		for _, statuses := range [][]corev1.ContainerStatus{s.InitContainerStatuses, s.ContainerStatuses} {
			if i := slices.IndexFunc(statuses, func(c corev1.ContainerStatus) bool { return c.Name == name }); i >= 0 {
				change(&statuses[i])
			}
		}
	})
}

func enter(c *corev1.ContainerStatus, state corev1.ContainerState) {
	if c.State.Terminated != nil {
		c.LastTerminationState = c.State
	}
	c.State, c.Ready, c.Started = state, false, new(state.Running != nil)
}

func (w *worker) setWaiting(ctx context.Context, name string, why *corev1.ContainerStateWaiting) {
	w.updateContainer(ctx, name, func(c *corev1.ContainerStatus) { enter(c, corev1.ContainerState{Waiting: why}) })
}

func (w *worker) setRunning(ctx context.Context, spec *corev1.Container) {
	w.updateContainer(ctx, spec.Name, func(c *corev1.ContainerStatus) {
		if c.ContainerID != "" {
			c.RestartCount++
		}
		c.ContainerID = "rig://" + rand.Text()
		enter(c, corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}})
		c.Ready = spec.ReadinessProbe == nil && spec.StartupProbe == nil
	})
}

func (w *worker) setReady(ctx context.Context, name string, ready bool) {
	w.updateContainer(ctx, name, func(c *corev1.ContainerStatus) { c.Ready = ready })
}

func (w *worker) setTerminated(ctx context.Context, name string, code int) {
	reason := "Error"
	if code == 0 {
		reason = "Completed"
	}
	w.updateContainer(ctx, name, func(c *corev1.ContainerStatus) {
		enter(c, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
			ExitCode: int32(code),
			Reason:   reason, ContainerID: c.ContainerID, StartedAt: c.State.Running.StartedAt, FinishedAt: metav1.Now(),
		}})
	})
}
