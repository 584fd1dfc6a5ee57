package status

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/function-materialize/function-materialize/internal/cli/cluster"
)

const (
	// reminder is how often an unchanged instance is printed again, since a catch-up is silent for many minutes.
	reminder = time.Minute
	// reconnect is the pause after a watch has ended.
	reconnect = time.Second
)

// watch is a loop of its own and no informer, whose first list may come from a
// cache that predates the edit that the user has just made.
func (v *verb) watch(ctx context.Context) error {
	if v.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, v.timeout, fmt.Errorf("--timeout of %s has passed", v.timeout))
		defer cancel()
	}
	list, err := v.cluster.Select(ctx, v.selection)
	if err != nil {
		return err
	}
	if len(list.Items) == 0 {
		return fmt.Errorf("there is no instance to watch%s", v.scope())
	}
	b := newBoard(v)
	b.replace(list.Items)

	reminders := time.NewTicker(reminder)
	defer reminders.Stop()
	for !b.settled() {
		if err := v.follow(ctx, b, list.GetResourceVersion(), reminders.C); apierrors.IsForbidden(err) {
			return err
		}
		if b.settled() {
			break
		}
		if list, err = v.listAgain(ctx); err != nil {
			return fmt.Errorf("stopped watching, which stops no rollout: %w", err)
		}
		b.replace(list.Items)
	}
	return b.outcome()
}

// follow returns when the board has settled or the watch has ended.
func (v *verb) follow(ctx context.Context, b *board, resourceVersion string, reminders <-chan time.Time) error {
	changes, err := v.cluster.Watch(ctx, v.selection, resourceVersion)
	if err != nil {
		return err
	}
	defer changes.Stop()
	for !b.settled() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-reminders:
			b.remind()
		case change := <-changes.ResultChan():
			o, ok := change.Object.(*unstructured.Unstructured)
			switch {
			case !ok || change.Type == watch.Error:
				return nil
			case change.Type == watch.Deleted:
				b.remove(o.GetUID())
			default:
				b.update(o)
			}
		}
	}
	return nil
}

// listAgain outlasts an API server that is away, and a token that has to be renewed.
func (v *verb) listAgain(ctx context.Context) (*unstructured.UnstructuredList, error) {
	for told := false; ; {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(reconnect):
		}
		list, err := v.cluster.Select(ctx, v.selection)
		switch {
		case apierrors.IsNotFound(err):
			return &unstructured.UnstructuredList{}, nil
		case err == nil, apierrors.IsForbidden(err), errors.Is(err, cluster.ErrNotInstalled):
			return list, err
		case !told && ctx.Err() == nil:
			fmt.Fprintf(v.errOut, "Lost the cluster, and trying again: %v\n", err)
			told = true
		}
	}
}
