package migrate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
)

// composedKinds are the kinds that the operator makes for an instance, and the function too.
var composedKinds = []schema.GroupVersionKind{
	{Group: "apps", Version: "v1", Kind: "StatefulSet"},
	{Group: "apps", Version: "v1", Kind: "Deployment"},
	{Version: "v1", Kind: "Service"},
	{Version: "v1", Kind: "ConfigMap"},
	{Version: "v1", Kind: "ServiceAccount"},
	{Group: "rbac.authorization.k8s.io", Version: "v1", Kind: "Role"},
	{Group: "rbac.authorization.k8s.io", Version: "v1", Kind: "RoleBinding"},
	{Group: "networking.k8s.io", Version: "v1", Kind: "NetworkPolicy"},
	{Group: "cert-manager.io", Version: "v1", Kind: "Certificate"},
}

// intermediateKinds stand between the operator's instance and its front ends.
var intermediateKinds = []schema.GroupVersionKind{
	{Group: api.Group, Version: "v1alpha1", Kind: "Balancer"},
	{Group: api.Group, Version: "v1alpha1", Kind: "Console"},
}

// A survey is what the cluster holds of one instance.
type survey struct {
	// operator names what runs, or would run, Materialize's operator.
	operator []string
	// instance is nil until Crossplane has taken the kind over and chosen a Composition.
	instance *unstructured.Unstructured
	settings []byte
	// objects have the instance's resource id, and are in the order of composedKinds.
	objects       []*unstructured.Unstructured
	intermediates []*unstructured.Unstructured
	autoscalers   []autoscalingv1.HorizontalPodAutoscaler
}

func (m *migration) survey(ctx context.Context) (*survey, error) {
	operator, err := findOperator(ctx, m.Kube)
	if err != nil {
		return nil, fmt.Errorf("cannot tell whether the operator runs: %w", err)
	}
	s := &survey{operator: operator}

	// Until the XRD is installed, v1 is absent or needs the operator's webhook.
	stored := cluster.Materializes.GroupResource().WithVersion("v1alpha1")
	instance, err := m.Dynamic.Resource(stored).Namespace(m.Namespace).Get(ctx, m.name, metav1.GetOptions{})
	if err != nil || manifest.RevisionOf(instance).Name == "" {
		return s, err
	}
	if s.instance, err = m.Dynamic.Resource(cluster.Materializes).Namespace(m.Namespace).Get(ctx, m.name, metav1.GetOptions{}); err != nil {
		return nil, err
	}
	if s.settings, err = m.settings(ctx, manifest.RevisionOf(instance)); err != nil {
		return nil, err
	}

	id := cmp.Or(text(s.instance, "status", "resourceId"), text(s.instance, "spec", "resourceId"))
	if s.objects, err = m.find(ctx, composedKinds, metav1.ListOptions{LabelSelector: api.LabelResourceID + "=" + id}); err != nil {
		return nil, err
	}
	if s.intermediates, err = m.find(ctx, intermediateKinds, metav1.ListOptions{FieldSelector: "metadata.name=" + m.name}); err != nil {
		return nil, err
	}
	autoscalers, err := m.Kube.AutoscalingV1().HorizontalPodAutoscalers(m.Namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	s.autoscalers = autoscalers.Items
	return s, nil
}

// settings returns the function's Input in a CompositionRevision.
func (m *migration) settings(ctx context.Context, revision manifest.Source) ([]byte, error) {
	o, err := m.Dynamic.Resource(revision.Resource()).Get(ctx, revision.Name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return json.Marshal(manifest.InputOf(o))
}

// find passes over a kind that the cluster lacks.
func (m *migration) find(ctx context.Context, kinds []schema.GroupVersionKind, options metav1.ListOptions) ([]*unstructured.Unstructured, error) {
	var found []*unstructured.Unstructured
	for _, kind := range kinds {
		list, err := m.Dynamic.Resource(resourceOf(kind)).Namespace(m.Namespace).List(ctx, options)
		if apierrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		for i := range list.Items {
			found = append(found, &list.Items[i])
		}
	}
	return found, nil
}

// resourceOf needs no discovery, since every kind here has a regular plural.
func resourceOf(kind schema.GroupVersionKind) schema.GroupVersionResource {
	plural, _ := meta.UnsafeGuessKindToResource(kind)
	return plural
}

func text(o *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(o.Object, path...)
	return value
}
