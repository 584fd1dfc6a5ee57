package preview

import (
	"context"
	"errors"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/function-materialize/function-materialize/fn"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// maxCalls is how often Crossplane calls a function whose requirements keep changing.
const maxCalls = 6

// call runs the function until it has what it requires, starting from what it last did.
func (in *Instance) call(ctx context.Context, function *fn.Function) (*fnv1.RunFunctionResponse, error) {
	req := &fnv1.RunFunctionRequest{
		Input:             in.input.Struct,
		Observed:          &fnv1.State{Composite: &fnv1.Resource{Resource: in.xr.Struct}, Resources: map[string]*fnv1.Resource{}},
		RequiredResources: map[string]*fnv1.Resources{},
		RequiredSchemas:   map[string]*fnv1.Schema{},
	}
	for _, key := range in.composed {
		req.Observed.Resources[key] = &fnv1.Resource{Resource: in.objects[key].Struct}
	}
	if _, err := in.answer(ctx, req); err != nil {
		return nil, err
	}
	for range maxCalls {
		rsp, err := function.RunFunction(ctx, req)
		if err != nil {
			return nil, err
		}
		in.asked = rsp.GetRequirements()
		if more, err := in.answer(ctx, req); !more || err != nil {
			return rsp, err
		}
	}
	return nil, errors.New("the function's requirements do not settle")
}

// answer adds to a request what is asked for, and reports whether it lacked any.
func (in *Instance) answer(ctx context.Context, req *fnv1.RunFunctionRequest) (more bool, _ error) {
	for name, selector := range in.asked.GetResources() {
		if req.RequiredResources[name] != nil {
			continue
		}
		found, err := in.find(ctx, selector)
		if err != nil {
			return false, err
		}
		answer := &fnv1.Resources{}
		for _, o := range found {
			answer.Items = append(answer.Items, &fnv1.Resource{Resource: o.Struct})
		}
		req.RequiredResources[name], more = answer, true
	}
	for name, selector := range in.asked.GetSchemas() {
		if req.RequiredSchemas[name] != nil {
			continue
		}
		served, err := in.around.Serves(ctx, selector.GetApiVersion(), selector.GetKind())
		if err != nil {
			return false, err
		}
		answer := &fnv1.Schema{}
		if served {
			answer.OpenapiV3 = &structpb.Struct{Fields: map[string]*structpb.Value{"type": wire.NewText("object")}}
		}
		req.RequiredSchemas[name], more = answer, true
	}
	return more, nil
}

func (in *Instance) find(ctx context.Context, selector *fnv1.ResourceSelector) ([]wire.Object, error) {
	outside, err := in.around.Find(ctx, selector)
	if err != nil {
		return nil, err
	}
	var found []wire.Object
	for _, o := range outside {
		if _, hidden := in.objects[o.Key()]; !hidden || o.Text("metadata", "namespace") != in.namespace() {
			found = append(found, o)
		}
	}
	for _, o := range in.objects {
		if selects(selector, o) {
			found = append(found, o)
		}
	}
	if standIn := in.standIns[selector.GetMatchName()]; standIn.values != nil && selector.GetKind() == "Secret" {
		return []wire.Object{standIn.under(first(found), in.namespace(), selector.GetMatchName())}, nil
	}
	return found, nil
}

func selects(s *fnv1.ResourceSelector, o wire.Object) bool {
	if o.Kind() != s.GetKind() || s.GetMatchName() != "" && s.GetMatchName() != o.Name() ||
		s.GetNamespace() != "" && s.GetNamespace() != o.Text("metadata", "namespace") {
		return false
	}
	for label, value := range s.GetMatchLabels().GetLabels() {
		if o.Label(label) != value {
			return false
		}
	}
	return true
}

func first(objects []wire.Object) wire.Object {
	if len(objects) == 0 {
		return wire.Object{}
	}
	return objects[0]
}

// apply carries a response out, and reports whether the references or the status changed.
func (in *Instance) apply(rsp *fnv1.RunFunctionResponse) (changed bool) {
	desired := rsp.GetDesired().GetResources()
	for _, key := range in.composed {
		if desired[key] == nil {
			in.objects[key] = wire.Object{}
		}
	}
	owners := literal([]any{fields{"uid": in.xr.Text("metadata", "uid"), "controller": true}})
	keys, refs := slices.Sorted(maps.Keys(desired)), &structpb.ListValue{}
	for _, key := range keys {
		o, last := editable(wire.Object{Struct: desired[key].GetResource()}), in.objects[key]
		in.stamp(o, last)
		o.SetText(key, "metadata", "annotations", wire.AnnotationKey)
		o.Underlay(last.Texts("metadata", "annotations"), "metadata", "annotations")
		o.Set(owners, "metadata", "ownerReferences")
		if status := last.Get("status"); status != nil {
			o.Set(status, "status")
		}
		in.objects[key] = o
		refs.Values = append(refs.Values, literal(fields{"kind": o.Kind(), "name": o.Name()}))
	}
	in.xr.Set(structpb.NewListValue(refs), "spec", "crossplane", "resourceRefs")

	// Conditions are left out: they only delay status.observedGeneration, which nobody reads here.
	status := wire.Object{Struct: rsp.GetDesired().GetComposite().GetResource()}.At("status")
	changed = !slices.Equal(keys, in.composed) || !proto.Equal(status.Struct, in.xr.At("status").Struct)
	in.xr.Set(structpb.NewStructValue(status.Struct), "status")
	in.composed = keys
	return changed
}

type fields = map[string]any

// literal returns in wire form a value that is written out in this package.
func literal(v any) *structpb.Value {
	value, _ := structpb.NewValue(v) // It fails only on other types, and on text that is not UTF-8.
	return value
}
