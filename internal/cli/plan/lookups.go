package plan

import (
	"context"
	"fmt"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
	"github.com/function-materialize/function-materialize/internal/cli/preview"
)

// lookups answer the function's requirements from a cluster. Each is asked once,
// so that both sides of a plan see the same.
type lookups struct {
	*cluster.Cluster

	answers map[query][]wire.Object
}

// A query selects objects of a kind by name or else by labels, in every namespace when it has none.
type query struct{ apiVersion, kind, namespace, name, labels string }

func newLookups(c *cluster.Cluster) *lookups {
	return &lookups{Cluster: c, answers: map[query][]wire.Object{}}
}

// Serves implements preview.Surroundings.
func (l *lookups) Serves(_ context.Context, apiVersion, kind string) (bool, error) {
	plural, err := l.Plural(apiVersion, kind)
	return plural != "", err
}

// Find implements preview.Surroundings.
func (l *lookups) Find(ctx context.Context, s *fnv1.ResourceSelector) ([]wire.Object, error) {
	return l.find(ctx, query{s.GetApiVersion(), s.GetKind(), s.GetNamespace(), s.GetMatchName(), labels.Set(s.GetMatchLabels().GetLabels()).String()})
}

func (l *lookups) find(ctx context.Context, q query) ([]wire.Object, error) {
	if found, asked := l.answers[q]; asked {
		return found, nil
	}
	items, err := l.fetch(ctx, q)
	if err != nil {
		return nil, err
	}
	found := make([]wire.Object, len(items))
	for i, item := range items {
		item.SetManagedFields(nil)
		if found[i], err = wire.From(item.Object); err != nil {
			return nil, err
		}
	}
	l.answers[q] = found
	return found, nil
}

func (l *lookups) fetch(ctx context.Context, q query) ([]unstructured.Unstructured, error) {
	plural, err := l.Plural(q.apiVersion, q.kind)
	if plural == "" {
		return nil, err
	}
	client := l.Dynamic.Resource(schema.FromAPIVersionAndKind(q.apiVersion, q.kind).GroupVersion().WithResource(plural)).Namespace(q.namespace)
	if q.name == "" {
		list, err := client.List(ctx, metav1.ListOptions{LabelSelector: q.labels})
		if err != nil {
			return nil, err
		}
		return list.Items, nil
	}
	switch o, err := client.Get(ctx, q.name, metav1.GetOptions{}); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, err
	default:
		return []unstructured.Unstructured{*o}, nil
	}
}

// resume returns an instance with the objects and the settings that it has now.
func (l *lookups) resume(ctx context.Context, stored *unstructured.Unstructured) (*preview.Instance, error) {
	var composed []wire.Object
	refs, _, _ := unstructured.NestedSlice(stored.Object, "spec", "crossplane", "resourceRefs")
	for _, item := range refs {
		ref, _ := item.(map[string]any)
		name := fmt.Sprint(ref["name"])
		// One list serves a whole kind. Secrets are asked for by name, which takes fewer rights.
		q := query{apiVersion: fmt.Sprint(ref["apiVersion"]), kind: fmt.Sprint(ref["kind"]), namespace: stored.GetNamespace()}
		if q.kind == "Secret" {
			q.name = name
		} else {
			q.labels = api.LabelOrganizationName + "=" + stored.GetName()
		}
		found, err := l.find(ctx, q)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(found, func(o wire.Object) bool {
			return o.Name() == name && o.Label(api.LabelOrganizationName) == stored.GetName()
		}); i >= 0 {
			composed = append(composed, found[i])
		}
	}
	settings, err := l.settings(ctx, stored)
	if err != nil {
		return nil, err
	}
	return preview.Resume(l, stored, settings, composed)
}

// settings returns the input that the cluster has for an instance.
func (l *lookups) settings(ctx context.Context, instance *unstructured.Unstructured) (manifest.Values, error) {
	from := manifest.SourceOf(instance, manifest.DefaultComposition)
	q := query{apiVersion: from.Resource().GroupVersion().String(), kind: from.Kind, name: from.Name}
	found, err := l.find(ctx, q)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("the cluster has no %s %q, which %s/%s needs", q.kind, q.name, instance.GetNamespace(), instance.GetName())
	}
	return manifest.InputOf(&unstructured.Unstructured{Object: found[0].Struct.AsMap()}), nil
}
