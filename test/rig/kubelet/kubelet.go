// Package kubelet stands in for a cluster's scheduler, kubelet and Service
// routing. A container is a Program, chosen by its image's name.
package kubelet

import (
	"context"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/function-materialize/function-materialize/test/rig/proxy"
)

// NodeName is the one node.
const NodeName = "rig"

// A Kubelet runs every pod of a cluster.
type Kubelet struct {
	kube   kubernetes.Interface
	config *rest.Config
	dir    string

	secrets    listers.SecretLister
	configMaps listers.ConfigMapLister
	services   listers.ServiceLister
	proxyEnv   []string

	addresses atomic.Uint32
	probeLate atomic.Bool
	running   sync.WaitGroup

	mu       sync.Mutex
	programs map[string]Program
	workers  map[types.UID]*worker
	faults   map[*fault]bool
}

// Start runs pods until ctx ends. Their files and logs go in dir.
func Start(ctx context.Context, kube kubernetes.Interface, config *rest.Config, dir string) (*Kubelet, error) {
	factory := informers.NewSharedInformerFactory(kube, 0)
	core := factory.Core().V1()
	k := &Kubelet{
		kube: kube, config: config, dir: dir,
		secrets: core.Secrets().Lister(), configMaps: core.ConfigMaps().Lister(), services: core.Services().Lister(),
		programs: map[string]Program{}, workers: map[types.UID]*worker{}, faults: map[*fault]bool{},
	}
	var err error
	if k.proxyEnv, err = proxy.Serve(ctx, k.Dial); err != nil {
		return nil, err
	}
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: NodeName, Labels: map[string]string{"materialize.cloud/swap": "true"}}}
	if node, err = kube.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{}); err != nil {
		return nil, err
	}
	node.Spec.Taints = nil // Admission marks a new node as not ready, and no controller runs to undo that.
	if _, err := kube.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{}); err != nil {
		return nil, err
	}

	if _, err := core.Pods().Informer().AddEventHandler(onChange(func(pod *corev1.Pod, gone bool) { k.observe(ctx, pod, gone) })); err != nil {
		return nil, err
	}
	for _, source := range []cache.SharedIndexInformer{core.Secrets().Informer(), core.ConfigMaps().Informer()} {
		if _, err := source.AddEventHandler(onChange(func(o metav1.Object, _ bool) { k.refreshVolumes(o.GetNamespace()) })); err != nil {
			return nil, err
		}
	}
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())
	k.running.Go(func() {
		<-ctx.Done()
		factory.Shutdown()
	})
	return k, nil
}

// Wait returns once the context of Start has ended, and every container with it.
func (k *Kubelet) Wait() { k.running.Wait() }

// Register says what images of one name do: "console" stands for any
// REGISTRY/PATH/console:TAG. An image with no Program cannot be pulled.
func (k *Kubelet) Register(name string, p Program) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.programs[name] = p
}

// ProxyEnv returns the variables with which a process reaches Services.
func (k *Kubelet) ProxyEnv() []string { return append([]string{}, k.proxyEnv...) }

func (k *Kubelet) program(image string) Program {
	name, _, _ := strings.Cut(path.Base(image), "@")
	name, _, _ = strings.Cut(name, ":")
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.programs[name]
}

func (k *Kubelet) observe(ctx context.Context, pod *corev1.Pod, gone bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	w := k.workers[pod.UID]
	if w == nil {
		podCtx, stop := context.WithCancelCause(ctx)
		w = newWorker(k, pod, stop)
		k.workers[pod.UID] = w
		k.running.Go(func() { w.run(ctx, podCtx) })
	}
	w.pod.Store(pod)
	switch {
	case gone:
		delete(k.workers, pod.UID)
		w.stop(errKilled)
	case pod.DeletionTimestamp != nil:
		w.stop(errTerminated)
	}
}

func (k *Kubelet) refreshVolumes(namespace string) {
	for _, w := range k.workersIn(namespace) {
		w.refreshVolumes()
	}
}

func (k *Kubelet) workersIn(namespace string) []*worker {
	k.mu.Lock()
	defer k.mu.Unlock()
	var workers []*worker
	for _, w := range k.workers {
		if w.pod.Load().Namespace == namespace {
			workers = append(workers, w)
		}
	}
	return workers
}

func onChange[T any](handle func(o T, gone bool)) cache.ResourceEventHandler {
	call := func(o any, gone bool) {
		if last, ok := o.(cache.DeletedFinalStateUnknown); ok {
			o = last.Obj
		}
		if o, ok := o.(T); ok {
			handle(o, gone)
		}
	}
	return cache.ResourceEventHandlerFuncs{
		AddFunc:    func(o any) { call(o, false) },
		UpdateFunc: func(_, o any) { call(o, false) },
		DeleteFunc: func(o any) { call(o, true) },
	}
}
