package rig

import (
	"context"
	"fmt"
	"net"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/test/rig/process"
)

// Patience is how long a wait lasts. It is far more than anything takes, so that a busy machine fails no test.
const Patience = 3 * time.Minute

// Eventually calls check until it returns nil. It gives up with check's last error.
func Eventually(ctx context.Context, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	var last error
	for pause := 20 * time.Millisecond; ; pause = min(pause*3/2, 250*time.Millisecond) {
		err := check(ctx)
		if err == nil {
			return nil
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("gave up waiting: %w", last)
		case <-time.After(pause):
		}
	}
}

// whileRunning is Eventually, except that it gives up as soon as p ends.
func whileRunning(ctx context.Context, p *process.Process, check func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-p.Exited():
			cancel()
		case <-ctx.Done():
		}
	}()
	if err := Eventually(ctx, check); err != nil {
		return fmt.Errorf("%s did not become ready: %w", p.Path, err)
	}
	return nil
}

// AwaitCondition waits until an object's condition is True.
func (r *Rig) AwaitCondition(ctx context.Context, o *unstructured.Unstructured, condition string) error {
	return Eventually(ctx, func(ctx context.Context) error {
		client, err := r.Client(o)
		if err != nil {
			return err
		}
		live, err := client.Get(ctx, o.GetName(), metav1.GetOptions{})
		if err != nil {
			return err
		}
		conditions, _, _ := unstructured.NestedSlice(live.Object, "status", "conditions")
		for _, c := range conditions {
			if c, ok := c.(map[string]any); ok && c["type"] == condition && c["status"] == string(metav1.ConditionTrue) {
				return nil
			}
		}
		return fmt.Errorf("%s %s is not %s: %v", o.GetKind(), o.GetName(), condition, conditions)
	})
}

// RolledOut reports whether every pod of a Deployment is current and available.
func RolledOut(d *appsv1.Deployment) bool {
	s, want := d.Status, *d.Spec.Replicas
	return s.ObservedGeneration == d.Generation && s.Replicas == want && s.UpdatedReplicas == want && s.AvailableReplicas == want
}

func listening(address string) func(context.Context) error {
	return func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	}
}
