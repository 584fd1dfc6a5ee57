package simulation

import (
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/test/environmentd"
)

const (
	// probeLag is how long the readiness probe takes to notice that the ports have opened or closed.
	probeLag = 2 * time.Second
	backOff  = 90 * time.Second
)

// pod is the pod of a generation's StatefulSet.
type pod struct {
	generation int64
	owner      *object
	uid        string

	process *environmentd.Process // nil between runs.
	// strayed means that every run has been on another catalog than the instance's.
	strayed  bool
	restarts int32
	crashes  int
	exitCode int32
	startAt  time.Time
	waiting  string

	listening bool
	since     time.Time
	ready     bool

	status *corev1.Pod
}

func (w *world) pod(generation int64) *pod {
	for _, p := range w.pods {
		if p.generation == generation {
			return p
		}
	}
	return nil
}

// runKubelet also plays the StatefulSet controller.
func (w *world) runKubelet() {
	w.pods = slices.DeleteFunc(w.pods, func(p *pod) bool {
		owner := w.store.get(p.owner.key)
		return owner == nil || owner.uid != p.owner.uid
	})
	for _, set := range w.all("StatefulSet") {
		p := w.pod(set.generation)
		if p == nil && !set.dying {
			p = &pod{generation: set.generation, owner: set, uid: set.uid + w.now.Format("-150405"), strayed: true}
			w.pods = append(w.pods, p)
		}
		if p != nil {
			w.runPod(p)
		}
		if ready := p != nil && p.ready; ready != (set.status != nil) {
			w.update(set, func(o *object) {
				if o.status = nil; ready {
					o.status = fields{"readyReplicas": number(1)}
				}
			})
		}
	}
}

func (w *world) runPod(p *pod) {
	if p.process == nil && !w.now.Before(p.startAt) {
		w.startContainer(p)
	}
	if p.process == nil {
		return
	}
	p.process.Advance(w.now)
	if code, exited := p.process.Exited(); exited {
		w.countExit(p.process, code)
		p.process, p.exitCode, p.ready, p.listening, p.status = nil, int32(code), false, false, nil
		p.restarts++
		if p.crashes++; p.crashes > 2 {
			p.startAt, p.waiting = w.now.Add(backOff), "CrashLoopBackOff"
		}
		return
	}
	if p.listening != p.process.Listening() {
		p.listening, p.since = !p.listening, w.now
	}
	if p.ready != p.listening && w.now.Sub(p.since) >= probeLag {
		p.ready, p.crashes, p.status = p.listening, 0, nil
	}
}

func (w *world) countExit(process *environmentd.Process, code int) {
	switch f := process.Faults; {
	case f.CrashBeforeFence && code == environmentd.ExitAbort:
		w.count(Effects, promotionLost)
	case f.CrashAfterFence && code == environmentd.ExitAbort:
		w.count(Effects, crashAfterFence)
	case f.DDLRestart && code == environmentd.ExitRestart && process.Catalog.Token().Generation < process.Generation:
		w.count(Effects, ddlRestart)
	}
}

func (w *world) startContainer(p *pod) {
	p.status, p.waiting = nil, w.obstacle(p)
	if p.waiting != "" {
		return
	}
	container := p.owner.container()
	generation, _ := strconv.ParseInt(flag(container, "--deploy-generation"), 10, 64)
	shape := shapeOf(p.owner)
	if shape.file != "" {
		w.count(Gates, filesMounted)
	}
	backend := w.backendSecret(shape.backendSecret).backend
	p.strayed = p.strayed && backend != home
	p.process = &environmentd.Process{
		Catalog: w.catalogs[backend], Generation: generation, Version: environmentd.ImageVersion(container.Text("image")),
		Delays: environmentd.Delays{CatalogRead: time.Second, SQLUp: time.Second, CatchUp: 2 * time.Second, Fence: time.Second, Notice: 2 * time.Second},
		Faults: w.mishaps.nextBoot,
	}
	if w.trace != nil {
		p.process.OnEvent = func(e environmentd.Event) { w.logf("  environmentd %d: %s", e.Generation, e.Kind) }
	}
	w.mishaps.nextBoot = environmentd.Faults{}
	w.checkBoot(p)
	p.process.Start(w.now)
}

// obstacle returns why a container cannot start.
func (w *world) obstacle(p *pod) string {
	for _, volume := range p.owner.applied.Items("spec", "template", "spec", "volumes") {
		source := volume.At("configMap")
		if source.Exists() && !source.Get("optional").GetBoolValue() && w.store.get(wire.Key("ConfigMap", source.Text("name"))) == nil {
			return "ContainerCreating"
		}
	}
	isFirst := func(o *object) bool { return !strings.HasSuffix(o.name, "-copy") }
	switch shape := shapeOf(p.owner); {
	case w.backendSecret(shape.backendSecret).flaw != "", shape.generatedPassword && !slices.ContainsFunc(w.passwords(), isFirst):
		return "CreateContainerConfigError"
	case w.mishaps.registryDown:
		return "ImagePullBackOff"
	}
	return ""
}

func (w *world) podsBusy() bool {
	return slices.ContainsFunc(w.pods, func(p *pod) bool {
		if p.process == nil {
			return p.waiting == ""
		}
		_, busy := p.process.Next()
		return busy || p.ready != p.listening
	})
}

// object returns the pod as the API server has it.
func (p *pod) object() *corev1.Pod {
	if p.status != nil {
		return p.status
	}
	container := corev1.ContainerStatus{Name: "environmentd", Ready: p.ready, RestartCount: p.restarts}
	if p.process != nil {
		container.State.Running = &corev1.ContainerStateRunning{}
	} else {
		container.State.Waiting = &corev1.ContainerStateWaiting{Reason: p.waiting}
	}
	if p.restarts > 0 {
		container.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: p.exitCode, Message: metadataURL(home)}
	}
	p.status = &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: p.owner.name + "-0", UID: types.UID(p.uid)},
		Status:     corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{container}},
	}
	return p.status
}

// behind returns the pod that a Service selects.
func (w *world) behind(service *object) *pod {
	for _, p := range w.pods {
		if service != nil && service.selects() == p.owner.applied.Text("spec", "template", "metadata", "labels", api.LabelName) {
			return p
		}
	}
	return nil
}

func (w *world) publicService() *object {
	for _, service := range w.all("Service") {
		if isPublic(service) {
			return service
		}
	}
	return nil
}

func isPublic(o *object) bool {
	return o.kind == "Service" && strings.HasSuffix(o.name, "-environmentd")
}

// served reports whether a client's write through the public Service is acknowledged.
func (w *world) served() bool {
	p := w.behind(w.publicService())
	return p != nil && p.ready && p.process != nil && p.process.Write("") == nil
}
