// Package doctor is the verb that checks a cluster for what instances need.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/function-materialize/function-materialize/input"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
	"github.com/function-materialize/function-materialize/internal/cli/output"
)

// Command returns the verb.
func Command(flags cluster.Flags) *cobra.Command {
	var selection cluster.Selection
	var format output.Format
	cmd := &cobra.Command{
		Use:   "doctor [NAME]",
		Short: "Check the cluster for what instances need, and name each fix",
		Long: `Check Crossplane, the installation and its rights, and then what each instance
needs: optional APIs, the backend Secret, and nodes for clusterd. Nothing is changed.

The exit status is 1 if a check failed, else 2 if one could not be run.`,
		Example: "  kubectl materialize doctor --all-namespaces",
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := cluster.Connect(flags)
			if err != nil {
				return err
			}
			found, err := examine(cmd.Context(), c, selection)
			if err != nil {
				return err
			}
			if format == output.Text {
				err = found.print(cmd.OutOrStdout())
			} else {
				err = format.Print(cmd.OutOrStdout(), found)
			}
			if err != nil {
				return err
			}
			return found.outcome()
		},
	}
	selection.Bind(cmd, flags)
	format.AddFlag(cmd)
	return cmd
}

// An exam is one run of the checks. What instances share is read once.
type exam struct {
	*cluster.Cluster
	report

	// settings is nil for a Composition that cannot be used.
	settings  map[manifest.Source]*input.Settings
	functions map[string]bool
	nodes     memo[[]corev1.Node]
}

func examine(ctx context.Context, c *cluster.Cluster, selection cluster.Selection) (*report, error) {
	list, listErr := c.Select(ctx, selection)
	if listErr != nil && !errors.Is(listErr, cluster.ErrNotInstalled) && !apierrors.IsForbidden(listErr) {
		return nil, listErr
	}
	e := &exam{
		Cluster: c, settings: map[manifest.Source]*input.Settings{}, functions: map[string]bool{},
		nodes: memo[[]corev1.Node]{},
	}
	e.checkRights(ctx, e.checkCrossplane(ctx))
	standard := e.checkDefinition(ctx)
	settings := e.checkComposition(ctx, manifest.Composition(standard))

	switch {
	case errors.Is(listErr, cluster.ErrNotInstalled):
		e.about("XRD", definitionName).fail(installChart, "The cluster does not serve the kind Materialize.")
	case listErr != nil:
		e.about("Instances", "").unknown(listErr)
	case len(list.Items) > 0:
		for i := range list.Items {
			e.checkInstance(ctx, &list.Items[i], standard)
		}
		return &e.report, ctx.Err()
	default:
		e.about("Instances", "").warn("Name its namespace, or pass --all-namespaces, to check one.", "No instance was found.")
	}
	if settings != nil {
		e.checkNodes(ctx, "a new instance", newInstance(settings))
	}
	return &e.report, ctx.Err()
}

// get reads an object that has no namespace.
func (e *exam) get(ctx context.Context, resource schema.GroupVersionResource, name string, into any) error {
	o, err := e.Dynamic.Resource(resource).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, into); err != nil {
		return fmt.Errorf("cannot read %s %s: %w", resource.Resource, name, err)
	}
	return nil
}

// A memo keeps answers, and refusals too.
type memo[T any] map[string]func() (T, error)

func (m memo[T]) get(key string, fetch func() (T, error)) (T, error) {
	if m[key] == nil {
		m[key] = sync.OnceValues(fetch)
	}
	return m[key]()
}
