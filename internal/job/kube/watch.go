package kube

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
)

const (
	// An informer's back-off grows to 30 s, and a Job's first calls are refused
	// until its Role names it.
	rewatchPause = 250 * time.Millisecond
	// A watch that has silently died is replaced within this time.
	watchLifetime = 5 * time.Minute
)

// Watch calls seen with the object now and after each change, until ctx is done.
// The object is nil while it does not exist. After an error it starts afresh.
func (o Object[T]) Watch(ctx context.Context, seen func(*T, error)) {
	wait.JitterUntilWithContext(ctx, func(ctx context.Context) {
		if err := o.listAndWatch(ctx, seen); err != nil && ctx.Err() == nil {
			seen(nil, o.failed("watch", err))
		}
	}, rewatchPause, 1, true)
}

func (o Object[T]) listAndWatch(ctx context.Context, seen func(*T, error)) error {
	// RBAC grants a list or watch by resourceNames only with this selector.
	options := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("metadata.name", o.name).String()}
	listing, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	list, err := o.resource.List(listing, options)
	if err != nil {
		return err
	}
	if len(list.Items) == 0 {
		seen(nil, nil)
	} else {
		seen(decode[T](&list.Items[0]))
	}

	options.ResourceVersion = list.GetResourceVersion()
	ctx, cancel = context.WithTimeout(ctx, watchLifetime)
	defer cancel()
	watcher, err := o.resource.Watch(ctx, options)
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		u, isObject := event.Object.(*unstructured.Unstructured)
		switch {
		case ctx.Err() != nil:
			return nil
		case event.Type == watch.Error || !isObject:
			return apierrors.FromObject(event.Object)
		case event.Type == watch.Deleted:
			seen(nil, nil)
		default:
			seen(decode[T](u))
		}
	}
	return nil
}
