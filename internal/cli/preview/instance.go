// Package preview runs the function in process. It stands in for Crossplane, and
// for a cluster in which everything goes well, until an instance has settled.
package preview

import (
	"context"
	"errors"
	"maps"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
)

// Surroundings are what the function can look up beside an instance's own objects.
type Surroundings interface {
	// Find returns the objects that a requirement selects.
	Find(ctx context.Context, selector *fnv1.ResourceSelector) ([]wire.Object, error)
	// Serves reports whether a kind is installed.
	Serves(ctx context.Context, apiVersion, kind string) (bool, error)
}

// An Instance is a Materialize and its objects, in memory. It writes to nothing outside itself.
type Instance struct {
	around    Surroundings
	now       time.Time
	xr, input wire.Object

	// objects hide those of the surroundings; an absent one was deleted. None is changed in place.
	objects map[string]wire.Object
	// composed are the keys of the objects in the resource's references.
	composed []string
	// standIns fill what backend Secrets lack, by name.
	standIns map[string]secretData
	// asked is what the function last required.
	asked *fnv1.Requirements
}

// Resume returns an instance as a cluster has it, with the objects that its references name.
func Resume(around Surroundings, stored *unstructured.Unstructured, settings manifest.Values, composed []wire.Object) (*Instance, error) {
	xr, xrErr := wire.From(stored.Object)
	input, inputErr := wire.From(settings)
	in := &Instance{around: around, now: time.Now(), xr: xr, input: input, objects: map[string]wire.Object{}, standIns: map[string]secretData{}}
	for _, o := range composed {
		if o.Dying() {
			in.objects[o.Key()] = wire.Object{}
			continue
		}
		in.objects[o.Key()], in.composed = o, append(in.composed, o.Key())
	}
	return in, errors.Join(xrErr, inputErr)
}

// Create returns an instance that has just been stored, from an admitted manifest.
func Create(around Surroundings, admitted *unstructured.Unstructured, settings manifest.Values) (*Instance, error) {
	in, err := Resume(around, admitted, settings, nil)
	if err != nil {
		return nil, err
	}
	in.stamp(in.xr, wire.Object{})
	in.xr.Set(structpb.NewNumberValue(1), "metadata", "generation")
	return in, nil
}

// Fork returns a copy that goes its own way.
func (in *Instance) Fork() *Instance {
	fork := *in
	fork.xr = wire.Object{Struct: proto.CloneOf(in.xr.Struct)}
	fork.objects, fork.standIns = maps.Clone(in.objects), maps.Clone(in.standIns)
	return &fork
}

// Update gives the instance an admitted manifest's spec, labels and annotations, new settings and new surroundings.
func (in *Instance) Update(around Surroundings, admitted *unstructured.Unstructured, settings manifest.Values) error {
	edited, editedErr := wire.From(admitted.Object)
	input, inputErr := wire.From(settings)
	if err := errors.Join(editedErr, inputErr); err != nil {
		return err
	}
	if refs := in.xr.Get("spec", "crossplane", "resourceRefs"); refs != nil {
		edited.Set(refs, "spec", "crossplane", "resourceRefs")
	}
	in.around, in.input = around, input
	in.xr.Set(edited.Get("spec"), "spec")
	for _, field := range []string{"labels", "annotations"} {
		in.xr.At("metadata").Delete(field)
		if v := edited.Get("metadata", field); v != nil {
			in.xr.Set(v, "metadata", field)
		}
	}
	in.xr.Set(structpb.NewNumberValue(float64(in.xr.Int("metadata", "generation")+1)), "metadata", "generation")
	return nil
}

// StoredStatus returns the resource's status.
func (in *Instance) StoredStatus() wire.Object { return in.xr.At("status") }

// Annotate sets one of the resource's annotations.
func (in *Instance) Annotate(key, value string) { in.xr.SetText(value, "metadata", "annotations", key) }

// Unset removes a field of the spec.
func (in *Instance) Unset(field string) { in.xr.At("spec").Delete(field) }

func (in *Instance) namespace() string { return in.xr.Text("metadata", "namespace") }

// stamp gives an object what the API server would, keeping what its last version had.
func (in *Instance) stamp(o, last wire.Object) {
	for field, fresh := range map[string]string{"uid": "uid-" + o.Key(), "creationTimestamp": in.now.UTC().Format(time.RFC3339), "resourceVersion": "2"} {
		if kept := last.Get("metadata", field); kept != nil {
			o.Set(kept, "metadata", field)
		} else {
			o.SetText(fresh, "metadata", field)
		}
	}
}

// editable returns a copy of an object whose top level, metadata and annotations may be changed.
func editable(o wire.Object) wire.Object {
	shallow := func(o wire.Object) *structpb.Struct {
		return &structpb.Struct{Fields: maps.Clone(o.Struct.GetFields())}
	}
	c := wire.Object{Struct: shallow(o)}
	c.Set(structpb.NewStructValue(shallow(o.At("metadata"))), "metadata")
	c.Set(structpb.NewStructValue(shallow(o.At("metadata", "annotations"))), "metadata", "annotations")
	return c
}
