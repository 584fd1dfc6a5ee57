package rig

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"

	"github.com/function-materialize/function-materialize/api"
)

const fieldManager = "rig"

// Decode returns the objects in a YAML or JSON manifest.
func Decode(manifest string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(manifest), 4096); ; {
		var o *unstructured.Unstructured
		err := decoder.Decode(&o)
		switch {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case o != nil:
			objects = append(objects, o)
		}
	}
}

// Apply applies a manifest on the server. Objects that name no namespace go in the given one.
func (r *Rig) Apply(ctx context.Context, namespace, manifest string) error {
	objects, err := Decode(manifest)
	if err != nil {
		return err
	}
	for _, o := range objects {
		if o.GetNamespace() == "" {
			o.SetNamespace(namespace)
		}
		if err := r.ApplyObject(ctx, o); err != nil {
			return err
		}
	}
	return nil
}

// ApplyFiles applies manifest files.
func (r *Rig) ApplyFiles(ctx context.Context, paths ...string) error {
	for _, path := range paths {
		manifest, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := r.Apply(ctx, metav1.NamespaceDefault, string(manifest)); err != nil {
			return err
		}
	}
	return nil
}

// ApplyObject applies one object on the server, once its kind is served.
func (r *Rig) ApplyObject(ctx context.Context, o *unstructured.Unstructured) error {
	if _, own := r.compositions.Load(o.GetNamespace()); own && o.GetKind() == api.Kind {
		if err := unstructured.SetNestedField(o.Object, o.GetNamespace(), "spec", "crossplane", "compositionRef", "name"); err != nil {
			return err
		}
	}
	var client dynamic.ResourceInterface
	if err := Eventually(ctx, func(context.Context) (err error) {
		client, err = r.Client(o)
		return err
	}); err != nil {
		return err
	}
	if _, err := client.Apply(ctx, o.GetName(), o, metav1.ApplyOptions{FieldManager: fieldManager, Force: true}); err != nil {
		return fmt.Errorf("cannot apply %s %s: %w", o.GetKind(), o.GetName(), err)
	}
	return nil
}

// Client returns a client for o's kind and namespace.
func (r *Rig) Client(o *unstructured.Unstructured) (dynamic.ResourceInterface, error) {
	kind := o.GroupVersionKind()
	mapping, err := r.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		r.mapper.Reset()
		return nil, err
	}
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		return r.Dynamic.Resource(mapping.Resource), nil
	}
	return r.Dynamic.Resource(mapping.Resource).Namespace(o.GetNamespace()), nil
}

// CreateNamespace creates a namespace that admits only pods of the restricted Pod Security level.
func (r *Rig) CreateNamespace(ctx context.Context, name string) error {
	_, err := r.Kube.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name:   name,
		Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}, metav1.CreateOptions{})
	return err
}
