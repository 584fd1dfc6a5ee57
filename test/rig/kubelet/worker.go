package kubelet

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	retryInterval = 200 * time.Millisecond
	// A kubelet restarts a container at once the first time, then backs off from 10 s to 5 min. These are quicker.
	firstRestart = 100 * time.Millisecond
	firstBackOff = time.Second
	maxBackOff   = 8 * time.Second
)

// A worker takes one pod from its creation to its removal.
type worker struct {
	k    *Kubelet
	pod  atomic.Pointer[corev1.Pod]
	ip   string
	dir  string
	stop context.CancelCauseFunc

	ready atomic.Bool

	statusMu  sync.Mutex
	status    corev1.PodStatus
	published corev1.PodStatus

	volumesMu sync.Mutex
	// files is what the mounted volumes hold, by path on this machine.
	files map[string][]byte

	mu         sync.Mutex
	containers map[string]*Container
}

func newWorker(k *Kubelet, pod *corev1.Pod, stop context.CancelCauseFunc) *worker {
	n := k.addresses.Add(1)
	w := &worker{
		k: k, stop: stop, containers: map[string]*Container{},
		ip:  fmt.Sprintf("10.244.%d.%d", n/250%256, n%250+1),
		dir: filepath.Join(k.dir, pod.Namespace, string(pod.UID)),
	}
	w.pod.Store(pod)
	return w
}

// run makes its API calls with ctx. alive ends when the pod is deleted.
func (w *worker) run(ctx, alive context.Context) {
	if retry(alive, w.schedule) {
		w.admit(ctx)
		if retry(alive, func(context.Context) error { return w.mountVolumes() }) {
			w.runContainers(ctx, alive)
		}
		w.finish(ctx)
	}
	<-alive.Done()
	w.unmountVolumes()

	pod := w.pod.Load()
	now := metav1.NewDeleteOptions(0)
	now.Preconditions = metav1.NewUIDPreconditions(string(pod.UID))
	_ = w.k.kube.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, *now) // It may be gone already.
}

func (w *worker) schedule(ctx context.Context) error {
	pod := w.pod.Load()
	if pod.Spec.NodeName != "" {
		return nil
	}
	if w.k.suffers(pod, Unschedulable) {
		w.update(ctx, func(s *corev1.PodStatus) {
			setCondition(s, corev1.PodScheduled, false, corev1.PodReasonUnschedulable, "0/1 nodes are available: 1 Insufficient memory.")
		})
		return fmt.Errorf("pod %s fits no node", pod.Name)
	}
	return w.k.kube.CoreV1().Pods(pod.Namespace).Bind(ctx, &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Name: pod.Name, UID: pod.UID},
		Target:     corev1.ObjectReference{Kind: "Node", Name: NodeName},
	}, metav1.CreateOptions{})
}

func (w *worker) runContainers(ctx, alive context.Context) {
	spec := &w.pod.Load().Spec
	var sidecars, mains sync.WaitGroup
	defer sidecars.Wait()
	alive, stopSidecars := context.WithCancel(alive)
	defer stopSidecars()

	for _, c := range spec.InitContainers {
		switch {
		case c.RestartPolicy != nil:
			sidecars.Go(func() { w.supervise(ctx, alive, &c, corev1.RestartPolicyAlways) })
		case spec.RestartPolicy == corev1.RestartPolicyNever:
			if !w.supervise(ctx, alive, &c, corev1.RestartPolicyNever) {
				return
			}
		case !w.supervise(ctx, alive, &c, corev1.RestartPolicyOnFailure):
			return
		}
	}
	w.update(ctx, func(s *corev1.PodStatus) { setCondition(s, corev1.PodInitialized, true, "", "") })
	for _, c := range spec.Containers {
		mains.Go(func() { w.supervise(ctx, alive, &c, spec.RestartPolicy) })
	}
	mains.Wait()
}

// supervise runs a container for as long as the policy asks, and reports whether it ended well.
func (w *worker) supervise(ctx, alive context.Context, spec *corev1.Container, policy corev1.RestartPolicy) bool {
	for pause := firstRestart; ; pause = min(max(2*pause, firstBackOff), maxBackOff) {
		var c *Container
		if !retry(alive, func(context.Context) error {
			var waiting *corev1.ContainerStateWaiting
			if c, waiting = w.create(spec); waiting != nil {
				w.setWaiting(ctx, spec.Name, waiting)
				return fmt.Errorf("container %s waits: %s", spec.Name, waiting.Reason)
			}
			return nil
		}) {
			return false
		}
		c.restarted = pause > firstRestart
		code := w.runOnce(ctx, alive, c)
		if alive.Err() != nil || policy == corev1.RestartPolicyNever || policy == corev1.RestartPolicyOnFailure && code == 0 {
			return code == 0
		}
		if pause > firstRestart {
			w.setWaiting(ctx, spec.Name, &corev1.ContainerStateWaiting{
				Reason:  "CrashLoopBackOff",
				Message: fmt.Sprintf("back-off %s restarting failed container=%s pod=%s", pause, spec.Name, c.Pod.Name),
			})
		}
		if !sleep(alive, pause) {
			return false
		}
	}
}

// create returns a container that is ready to run, or why there is none.
func (w *worker) create(spec *corev1.Container) (*Container, *corev1.ContainerStateWaiting) {
	pod := w.pod.Load()
	program := w.k.program(spec.Image)
	if program == nil || w.k.suffers(pod, Unpullable) {
		return nil, &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff", Message: fmt.Sprintf("Back-off pulling image %q", spec.Image)}
	}
	env, err := w.environment(spec)
	if err != nil {
		return nil, &corev1.ContainerStateWaiting{Reason: "CreateContainerConfigError", Message: err.Error()}
	}
	c := &Container{
		Pod: pod, Spec: spec, Env: env, Root: filepath.Join(w.dir, spec.Name),
		Log:     filepath.Join(w.k.dir, pod.Namespace, pod.Name+".log"),
		k:       w.k,
		program: program, exited: make(chan struct{}),
	}
	for _, arg := range spec.Args {
		c.Args = append(c.Args, expand(arg, env))
	}
	if err := os.MkdirAll(c.Root, 0o700); err != nil {
		return nil, &corev1.ContainerStateWaiting{Reason: "CreateContainerError", Message: err.Error()}
	}
	return c, nil
}

func (w *worker) runOnce(ctx, alive context.Context, c *Container) int {
	running, stop := context.WithCancelCause(alive)
	c.stop = stop
	w.mu.Lock()
	w.containers[c.Spec.Name] = c
	w.mu.Unlock()
	w.setRunning(ctx, c.Spec)

	var probes sync.WaitGroup
	probes.Go(func() { c.probe(running, func(ready bool) { w.setReady(ctx, c.Spec.Name, ready) }) })
	code := c.program(running, c)
	stop(nil)
	c.closeListeners()

	w.mu.Lock()
	delete(w.containers, c.Spec.Name)
	w.mu.Unlock()
	probes.Wait()
	c.Logf("exited with code %d", code)
	w.setTerminated(ctx, c.Spec.Name, code)
	close(c.exited)
	return code
}

func (w *worker) runningContainers() []*Container {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Values(w.containers))
}

// retry reports whether step succeeded before ctx ended.
func retry(ctx context.Context, step func(context.Context) error) bool {
	return ctx.Err() == nil && wait.PollUntilContextCancel(ctx, retryInterval, true, func(ctx context.Context) (bool, error) {
		return step(ctx) == nil, nil
	}) == nil
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
