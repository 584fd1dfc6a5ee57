package rig

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
)

// Materializes is our resource.
var Materializes = schema.GroupVersionResource{Group: api.Group, Version: api.Version, Resource: api.Plural}

// Image returns environmentd's image of a version, such as v26.30.0.
func Image(version string) string { return "materialize/environmentd:" + version }

// Manifest returns a v1 Materialize that uses BackendSecret. spec holds more fields, as unindented YAML.
func Manifest(name, version, spec string) string {
	return fmt.Sprintf(`apiVersion: %s
kind: %s
metadata:
  name: %s
spec:
  environmentdImageRef: %s
  backendSecretName: %s
  %s
`, api.APIVersion, api.Kind, name, Image(version), BackendSecret, strings.ReplaceAll(spec, "\n", "\n  "))
}

// An Instance is a handle on one Materialize, which need not exist.
type Instance struct {
	Namespace, Name string

	rig *Rig
}

// Instance returns a handle.
func (r *Rig) Instance(namespace, name string) *Instance {
	return &Instance{Namespace: namespace, Name: name, rig: r}
}

// CreateInstance creates a namespace, a Backend named after it, and Manifest("main", version, spec).
func (r *Rig) CreateInstance(ctx context.Context, namespace, version, spec string) (*Instance, error) {
	in := r.Instance(namespace, "main")
	if err := r.CreateNamespace(ctx, namespace); err != nil {
		return nil, err
	}
	if err := r.SetSecret(ctx, namespace, BackendSecret, Backend(namespace)); err != nil {
		return nil, err
	}
	return in, r.Apply(ctx, namespace, Manifest(in.Name, version, spec))
}

// Client returns a client for the Materializes in the instance's namespace.
func (in *Instance) Client() dynamic.ResourceInterface {
	return in.rig.Dynamic.Resource(Materializes).Namespace(in.Namespace)
}

// Get reads the instance.
func (in *Instance) Get(ctx context.Context) (*api.Materialize, error) {
	o, err := in.Client().Get(ctx, in.Name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return typed(o)
}

// Changes yields the instance as it is and then at each change, and an error once it cannot go on.
func (in *Instance) Changes(ctx context.Context) iter.Seq2[*api.Materialize, error] {
	return func(yield func(*api.Materialize, error) bool) {
		changes, err := in.Client().Watch(ctx, metav1.SingleObject(metav1.ObjectMeta{Name: in.Name, ResourceVersion: "0"}))
		if err != nil {
			yield(nil, err)
			return
		}
		defer changes.Stop()
		for change := range changes.ResultChan() {
			if o, ok := change.Object.(*unstructured.Unstructured); ok && !yield(typed(o)) {
				return
			}
		}
		yield(nil, errors.Join(errors.New("the watch ended"), ctx.Err()))
	}
}

func typed(o *unstructured.Unstructured) (*api.Materialize, error) {
	mz := &api.Materialize{}
	return mz, runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, mz)
}

// Patch applies a merge patch, written in YAML.
func (in *Instance) Patch(ctx context.Context, patch string) error {
	body, err := yaml.YAMLToJSON([]byte(patch))
	if err != nil {
		return err
	}
	_, err = in.Client().Patch(ctx, in.Name, types.MergePatchType, body, metav1.PatchOptions{})
	return err
}

// SetVersion changes the instance's image.
func (in *Instance) SetVersion(ctx context.Context, version string) error {
	return in.Patch(ctx, fmt.Sprintf("spec: {environmentdImageRef: %q}", Image(version)))
}

// Await returns the instance once its status describes its present spec, and holds.
func (in *Instance) Await(ctx context.Context, holds func(*api.Materialize) bool) (*api.Materialize, error) {
	var mz *api.Materialize
	err := Eventually(ctx, func(ctx context.Context) (err error) {
		if mz, err = in.Get(ctx); err != nil {
			return err
		}
		if mz.Status.ObservedGeneration != mz.Generation || !holds(mz) {
			return fmt.Errorf("%s/%s is %s", in.Namespace, in.Name, Describe(mz))
		}
		return nil
	})
	return mz, err
}

// AwaitApplied returns the instance once this version serves, and nothing else is asked for.
func (in *Instance) AwaitApplied(ctx context.Context, version string) (*api.Materialize, error) {
	return in.Await(ctx, func(mz *api.Materialize) bool { return Applied(mz, version) })
}

// Applied reports whether this version serves, and nothing else is asked for.
func Applied(mz *api.Materialize, version string) bool {
	return mz.Status.Phase == api.PhaseApplied && mz.Status.Version == version &&
		meta.IsStatusConditionTrue(mz.Status.Conditions, api.ConditionUptodate) &&
		meta.IsStatusConditionTrue(mz.Status.Conditions, "Ready")
}

// Describe says where an instance stands, for a failure's message.
func Describe(mz *api.Materialize) string {
	s := mz.Status
	text := fmt.Sprintf("%s (%s: %s) with generation %d at %q, candidate %q, spec %d of %d observed",
		s.Phase, s.Reason, s.Message, s.ActiveGeneration, s.Version, s.CandidateID, s.ObservedGeneration, mz.Generation)
	var conditions strings.Builder
	for _, c := range s.Conditions {
		fmt.Fprintf(&conditions, "\n  %s=%s %s %s", c.Type, c.Status, c.Reason, c.Message)
	}
	return text + conditions.String()
}
