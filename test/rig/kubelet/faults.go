package kubelet

import (
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// The causes with which a Program's context ends.
var (
	errKilled     = errors.New("killed")
	errTerminated = errors.New("asked to terminate")
)

// A Fault keeps a pod from starting.
type Fault int

// The faults.
const (
	Unschedulable Fault = iota
	Unpullable
)

type fault struct {
	kind              Fault
	namespace, prefix string
}

// Inject gives a fault to the pods whose names start with prefix, until it is cured. It stops nothing that runs.
func (k *Kubelet) Inject(kind Fault, namespace, prefix string) (cure func()) {
	f := &fault{kind: kind, namespace: namespace, prefix: prefix}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.faults[f] = true
	return func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		delete(k.faults, f)
	}
}

// Kill crashes the running containers of the pods whose names start with prefix, and returns how many there were.
func (k *Kubelet) Kill(namespace, prefix string) int {
	killed := 0
	for _, w := range k.workersIn(namespace) {
		if !strings.HasPrefix(w.pod.Load().Name, prefix) {
			continue
		}
		for _, c := range w.runningContainers() {
			c.stop(errKilled)
			<-c.exited
			killed++
		}
	}
	return killed
}

func (k *Kubelet) suffers(pod *corev1.Pod, kind Fault) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	for f := range k.faults {
		if f.kind == kind && f.namespace == pod.Namespace && strings.HasPrefix(pod.Name, f.prefix) {
			return true
		}
	}
	return false
}
