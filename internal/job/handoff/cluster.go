package handoff

import (
	"context"
	"log/slog"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/job/kube"
)

// Cluster is what the loop needs of Kubernetes.
type Cluster interface {
	// Job returns the Job of this name as last seen, or nil. It does not wait.
	Job() *metav1.ObjectMeta
	// Pod returns the generation's pod, or nil if there is none. It does not wait,
	// and known is false while the pod cannot be watched.
	Pod() (pod *corev1.Pod, known bool)
	// Report writes the report, if the Job is still at resourceVersion.
	Report(ctx context.Context, resourceVersion string, report api.HandoffReport) error
	// Selection reads the public Service.
	Selection(ctx context.Context) (Selection, error)
	// Select changes the public Service, if it is still at that ResourceVersion.
	Select(ctx context.Context, to Selection) error
}

// Selection is whom the public Service selects.
type Selection struct {
	// Name is the value of api.LabelName in the selector.
	Name            string
	ResourceVersion string
}

// watchedCluster is a Cluster on a real API server.
type watchedCluster struct {
	client  *kube.Client
	service kube.Object[corev1.Service]
	// changed has a value once the Job or the pod has changed.
	changed chan struct{}

	mu       sync.Mutex
	job      *metav1.PartialObjectMetadata
	pod      *corev1.Pod
	podKnown bool
}

func watchCluster(ctx context.Context, client *kube.Client, target Target, log *slog.Logger) *watchedCluster {
	c := &watchedCluster{client: client, service: client.Service(target.Service), changed: make(chan struct{}, 1)}
	var jobErrors, podErrors errorLog
	go client.Job().Watch(ctx, func(job *metav1.PartialObjectMetadata, err error) {
		// The last Job seen stays good through an outage: a commit is never taken back.
		if !jobErrors.failed(log, err) {
			c.update(func() { c.job = job })
		}
	})
	go client.Pod(target.Pod).Watch(ctx, func(pod *corev1.Pod, err error) {
		known := !podErrors.failed(log, err)
		c.update(func() { c.pod, c.podKnown = pod, known })
	})
	return c
}

func (c *watchedCluster) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

func (c *watchedCluster) Job() *metav1.ObjectMeta {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.job == nil {
		return nil
	}
	return &c.job.ObjectMeta
}

func (c *watchedCluster) Pod() (*corev1.Pod, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.pod, c.podKnown
}

func (c *watchedCluster) Report(ctx context.Context, resourceVersion string, report api.HandoffReport) error {
	return c.client.ReportAt(ctx, resourceVersion, report)
}

func (c *watchedCluster) Selection(ctx context.Context) (Selection, error) {
	service, err := c.service.Get(ctx)
	if err != nil {
		return Selection{}, err
	}
	return Selection{Name: service.Spec.Selector[api.LabelName], ResourceVersion: service.ResourceVersion}, nil
}

func (c *watchedCluster) Select(ctx context.Context, to Selection) error {
	return c.service.Patch(ctx, struct {
		Metadata metav1.ObjectMeta  `json:"metadata"`
		Spec     corev1.ServiceSpec `json:"spec"`
	}{
		metav1.ObjectMeta{ResourceVersion: to.ResourceVersion},
		corev1.ServiceSpec{Selector: map[string]string{api.LabelName: to.Name}},
	})
}
