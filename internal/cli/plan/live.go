package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/admission"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
	"github.com/function-materialize/function-materialize/internal/cli/standing"
)

// live compares files with a cluster, to which it sends only reads and dry runs.
type live struct {
	*planner

	cluster *lookups
	next    manifest.Set
	manager string
}

func (o *options) withCluster(cmd *cobra.Command) ([]Instance, error) {
	const hint = "to compare with old files instead, give --from"
	c, err := cluster.Connect(o.kubectl)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, hint)
	}
	reader := o.Reader(cmd, c.Namespace)
	next, _, err := o.Read(reader)
	if err != nil {
		return nil, err
	}
	if len(next.Instances) == 0 && !next.HasSettings() {
		return nil, errNothing
	}
	around := newLookups(c)
	if served, err := around.Serves(cmd.Context(), api.APIVersion, api.Kind); err != nil {
		return nil, fmt.Errorf("%w; %s", err, hint)
	} else if !served {
		return nil, errors.New("the cluster does not have the kind Materialize; " + hint)
	}

	p := live{planner: newPlanner(next, around, reader.Note), cluster: around, next: next, manager: o.fieldManager}
	if len(next.Instances) > 0 {
		return each(cmd.Context(), next.Instances, p.apply)
	}
	// Settings reach every namespace, so only a namespace that is asked for narrows the plan.
	namespace, _ := cmd.Flags().GetString("namespace")
	return p.fleet(cmd.Context(), namespace)
}

func each[T any](ctx context.Context, items []T, plan func(context.Context, T) (Instance, error)) ([]Instance, error) {
	plans := make([]Instance, len(items))
	for i, item := range items {
		var err error
		if plans[i], err = plan(ctx, item); err != nil {
			return nil, err
		}
	}
	return plans, nil
}

// fleet plans new settings for every instance that would get them.
func (p live) fleet(ctx context.Context, namespace string) ([]Instance, error) {
	list, err := p.cluster.Dynamic.Resource(cluster.Materializes).Namespace(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	reached := slices.DeleteFunc(list.Items, func(o unstructured.Unstructured) bool { return !p.reaches(&o) })
	if len(reached) == 0 {
		p.note("No instance gets these settings.")
	}
	return each(ctx, reached, func(ctx context.Context, o unstructured.Unstructured) (Instance, error) { return p.update(ctx, &o, &o) })
}

// apply plans one manifest.
func (p live) apply(ctx context.Context, d manifest.Document) (Instance, error) {
	admitted, err := admission.Admit(ctx, d.Unstructured)
	if err != nil {
		return invalid(d.Unstructured, err), nil
	}
	stored, err := p.cluster.Dynamic.Resource(cluster.Materializes).Namespace(d.GetNamespace()).Get(ctx, d.GetName(), metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		stored = nil
	} else if err != nil {
		return Instance{}, err
	}

	merged, err := dryRun(ctx, p.cluster.Dynamic, d.Unstructured, stored, p.manager)
	switch {
	case apierrors.IsInvalid(err) || apierrors.IsBadRequest(err):
		return invalid(d.Unstructured, err), nil
	case stored == nil && apierrors.IsNotFound(err):
		merged = admitted // Its namespace is yet to be made.
	case err != nil:
		return Instance{}, err
	}
	if stored != nil {
		p.notes(merged, leftBehind(admitted, merged)...)
		return p.update(ctx, stored, merged)
	}
	settings, err := p.settings(ctx, merged)
	if err != nil {
		return Instance{}, err
	}
	return p.create(ctx, merged, settings)
}

// reaches reports whether an instance would get the files' settings, and notes one that they pass by.
func (p live) reaches(o *unstructured.Unstructured) bool {
	reached := p.next.Reaches(o)
	if from := manifest.SourceOf(o, manifest.DefaultComposition); !reached && p.next.HasSettings() {
		p.notes(o, fmt.Sprintf("It keeps its settings, which come from %s %q.", from.Kind, from.Name))
	}
	return reached
}

// settings returns those that an instance would get: from the files, or else from the cluster.
func (p live) settings(ctx context.Context, o *unstructured.Unstructured) (manifest.Values, error) {
	if p.reaches(o) {
		settings, _ := p.next.SettingsFor(o)
		return settings, nil
	}
	return p.cluster.settings(ctx, o)
}

func (p live) update(ctx context.Context, stored, merged *unstructured.Unstructured) (Instance, error) {
	in, err := p.cluster.resume(ctx, stored)
	if err != nil {
		return Instance{}, err
	}
	status := in.StoredStatus()
	if phase := status.Text("phase"); phase != string(api.PhaseApplied) && phase != "" {
		p.notes(stored, fmt.Sprintf("It is now %s: %s", phase, status.Text("message")))
	}
	c := comparison{present: status.Int("activeGeneration")}
	if standing.Paused(stored) && !standing.Paused(merged) {
		if c.paused, err = in.Present(); err != nil {
			return Instance{}, err
		}
	}
	if c.without, err = foresee(ctx, in.Fork()); err != nil {
		return Instance{}, err
	}

	like, err := in.Backend(ctx)
	if err != nil {
		return Instance{}, err
	}
	settings, err := p.settings(ctx, merged)
	if err != nil {
		return Instance{}, err
	}
	if err := in.Update(p.files, merged, settings); err != nil {
		return Instance{}, err
	}
	backend, err := in.Backend(ctx)
	if err != nil {
		return Instance{}, err
	}
	// A running instance whose Secret is nowhere is refused, unless a provider is to write it.
	if backend.Exists() || specOf(merged)["backendSecretProvider"] != nil {
		if err := p.standIn(ctx, in, merged, like); err != nil {
			return Instance{}, err
		}
	}
	return p.compare(ctx, c, in, merged)
}
