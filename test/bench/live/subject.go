package live

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/rig"
)

// A subject is an instance that is watched from outside, whoever manages it.
type subject struct {
	timeline

	rig       *rig.Rig
	namespace string
	id        api.Identity
	// request asks the manager for a generation. The timeline shows what follows.
	request    func(ctx context.Context, generation int64) error
	generation int64

	scenario                   atomic.Pointer[scenario]
	breakerOpen, breakerOpened atomic.Bool
}

// newSubject prepares a namespace, and watches it until ctx ends.
func newSubject(ctx context.Context, r *rig.Rig, namespace string) (*subject, error) {
	s := &subject{rig: r, namespace: namespace}
	s.scenario.Store(&scenario{})
	r.Tune(namespace, s.tune)
	if err := r.CreateNamespace(ctx, namespace); err != nil {
		return nil, err
	}
	go keep(ctx, s.watchService)
	return s, r.SetSecret(ctx, namespace, rig.BackendSecret, rig.Backend(namespace))
}

// installOurs returns once the function has installed an instance of the smallest size.
func installOurs(ctx context.Context, r *rig.Rig, namespace string) (*subject, error) {
	s, err := newSubject(ctx, r, namespace)
	if err != nil {
		return nil, err
	}
	in := r.Instance(namespace, "main")
	s.request = func(ctx context.Context, generation int64) error {
		return r.Apply(ctx, namespace, rig.Manifest(in.Name, version(generation), ""))
	}
	go keep(ctx, func(ctx context.Context) { s.watchStatus(ctx, in) })
	if _, err := s.advance(ctx); err != nil {
		return nil, err
	}
	mz, err := in.Get(ctx)
	if err != nil {
		return nil, err
	}
	s.id.ResourceID = mz.Status.ResourceID
	return s, nil
}

type installer func(ctx context.Context, r *rig.Rig, namespace string) (*subject, error)

// installMany installs count subjects at once.
func installMany(ctx context.Context, r *rig.Rig, install installer, prefix string, count int) ([]*subject, error) {
	subjects := make([]*subject, count)
	var group errgroup.Group
	for i := range subjects {
		group.Go(func() (err error) {
			subjects[i], err = install(ctx, r, fmt.Sprint(prefix, "-", i))
			return err
		})
	}
	return subjects, group.Wait()
}

// advance asks for the next generation, and returns when it did so, once that one is ready.
func (s *subject) advance(ctx context.Context) (time.Time, error) {
	s.generation++
	asked := time.Now()
	if err := s.request(ctx, s.generation); err != nil {
		return asked, err
	}
	if _, err := s.await(ctx, ready, s.generation); err != nil {
		return asked, fmt.Errorf("%s: %w", s.namespace, err)
	}
	return asked, nil
}

func (s *subject) tune(ctx context.Context, generation int64, c *environmentd.Container) {
	c.OnEvent = s.record
	scenario := s.scenario.Load()
	if scenario.instant {
		c.Delays = environmentd.Delays{}
	}
	if !s.reached(environmentd.EventFence, generation) {
		return
	}
	if scenario.boot > 0 {
		c.Delays.SQLUp = scenario.boot - c.Delays.Bind - c.Delays.CatalogRead
	}
	if scenario.atRestart != nil {
		scenario.atRestart(ctx, s, generation)
	}
}

// keep starts a watch again whenever the API server ends it.
func keep(ctx context.Context, watch func(context.Context)) {
	for watch(ctx); pause(ctx, 100*time.Millisecond) == nil; {
		watch(ctx)
	}
}

func (s *subject) watchService(ctx context.Context) {
	changes, err := s.rig.Kube.CoreV1().Services(s.namespace).Watch(ctx, metav1.ListOptions{ResourceVersion: "0"})
	if err != nil {
		return
	}
	defer changes.Stop()
	for change := range changes.ResultChan() {
		if service, ok := change.Object.(*corev1.Service); ok && strings.HasSuffix(service.Name, "-environmentd") {
			s.recordNow(selected, selectedBy(service))
		}
	}
}

func selectedBy(service *corev1.Service) int64 {
	_, generation := api.ParseGenerationName(service.Spec.Selector[api.LabelName])
	return generation
}

func (s *subject) watchStatus(ctx context.Context, in *rig.Instance) {
	for mz, err := range in.Changes(ctx) {
		if err != nil {
			return
		}
		open := meta.IsStatusConditionFalse(mz.Status.Conditions, "Responsive")
		s.breakerOpen.Store(open)
		s.breakerOpened.CompareAndSwap(false, open)
		n := mz.Status.ActiveGeneration
		// This is what kubectl wait --for=condition=UpToDate asks.
		if mz.Status.Version == version(n) && mz.Status.ObservedGeneration == mz.Generation && meta.IsStatusConditionTrue(mz.Status.Conditions, api.ConditionUptodate) {
			s.recordNow(applied, n)
		}
		if rig.Applied(mz, version(n)) {
			s.recordNow(ready, n)
		}
	}
}

// openBreaker spends more tokens than Crossplane's circuit breaker holds. The edits then
// stop, since a pass can write the breaker's condition only over an unchanged resource.
func (s *subject) openBreaker(ctx context.Context) error {
	for range breakerTokens {
		if err := touch(ctx, s.rig.Instance(s.namespace, "main")); err != nil {
			return err
		}
	}
	return rig.Eventually(ctx, func(context.Context) error {
		if !s.breakerOpen.Load() {
			return errors.New("the circuit breaker does not open")
		}
		return nil
	})
}

// touch makes Crossplane run a pass.
func touch(ctx context.Context, in *rig.Instance) error {
	return in.Patch(ctx, "metadata: {annotations: {example.com/touched: "+word(8)+"}}")
}
