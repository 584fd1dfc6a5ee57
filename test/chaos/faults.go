package main

import (
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/test/environmentd"
)

// A fault is done to a rollout from outside. It reports whether its target was there.
type fault struct {
	name   string
	strike func(context.Context, *victim) (bool, error)
}

var faults = []fault{
	{"kill Crossplane", func(_ context.Context, v *victim) (bool, error) { return true, v.rig.Crossplane.Restart() }},
	{"kill the function", func(_ context.Context, v *victim) (bool, error) { return true, v.rig.Function.Restart() }},
	{"kill the Job", func(_ context.Context, v *victim) (bool, error) { return v.kill(v.handoff()), nil }},
	{"kill the old leader", func(_ context.Context, v *victim) (bool, error) { return v.kill(v.id.Pod(v.serving)), nil }},
	{"kill the candidate", func(_ context.Context, v *victim) (bool, error) { return v.kill(v.id.Pod(v.serving + 1)), nil }},
	{"delete the Job", deleteHandoff},
	{"delete the candidate's pod", func(ctx context.Context, v *victim) (bool, error) {
		return found(v.rig.Kube.CoreV1().Pods(v.Namespace).Delete(ctx, v.id.Pod(v.serving+1), metav1.DeleteOptions{}))
	}},
	{"delete the candidate's StatefulSet", func(ctx context.Context, v *victim) (bool, error) {
		return found(v.rig.Kube.AppsV1().StatefulSets(v.Namespace).Delete(ctx, v.id.Environmentd(v.serving+1), metav1.DeleteOptions{}))
	}},
	{"delete the public Service", func(ctx context.Context, v *victim) (bool, error) {
		return found(v.rig.Kube.CoreV1().Services(v.Namespace).Delete(ctx, v.id.PublicService(), metav1.DeleteOptions{}))
	}},
}

// A flaw is a fault inside the candidate, which it has until an event.
type flaw struct {
	name    string
	faults  environmentd.Faults
	spentBy environmentd.EventKind
}

// Half of all candidates have none.
var flaws = []flaw{
	{}, {}, {},
	{"lose the promotion", environmentd.Faults{CrashBeforeFence: true}, environmentd.EventPromoting},
	{"crash after the fence", environmentd.Faults{CrashAfterFence: true}, environmentd.EventFence},
	{"restart while catching up", environmentd.Faults{DDLRestart: true}, environmentd.EventExit},
}

func (v *victim) handoff() string { return v.id.GenerationName("handoff", v.serving+1) + "-" }

func (v *victim) kill(prefix string) bool { return v.rig.Pods.Kill(v.Namespace, prefix) > 0 }

func deleteHandoff(ctx context.Context, v *victim) (bool, error) {
	jobs := v.rig.Kube.BatchV1().Jobs(v.Namespace)
	list, err := jobs.List(ctx, metav1.ListOptions{})
	if err != nil {
		return false, err
	}
	for _, job := range list.Items {
		if strings.HasPrefix(job.Name, v.handoff()) {
			return found(jobs.Delete(ctx, job.Name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}))
		}
	}
	return false, nil
}

func found(err error) (bool, error) {
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}
