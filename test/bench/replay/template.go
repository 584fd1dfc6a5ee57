package replay

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

const (
	templateHead = "{{- $xr := .observed.composite.resource }}\n" +
		"{{- $namespace := $xr.metadata.namespace }}{{ $id := $xr.status.resourceId }}{{ $image := $xr.spec.environmentdImageRef }}\n"
	templateName  = "gotemplating.fn.crossplane.io/composition-resource-name"
	templateReady = "gotemplating.fn.crossplane.io/ready"
)

// templated returns the request with, as its input, a template of our response's objects and
// status. It only fills in names and the image, which is less than any real template would do.
func templated(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) (*fnv1.RunFunctionRequest, error) {
	status := Composite(proto.CloneOf(rsp.GetDesired()))
	status.SetText(api.APIVersion, "apiVersion")
	status.SetText(api.Kind, "kind")
	objects := []wire.Object{status}
	resources := rsp.GetDesired().GetResources()
	for _, name := range slices.Sorted(maps.Keys(resources)) {
		o := wire.Object{Struct: proto.CloneOf(resources[name].GetResource())}
		o.SetText(name, "metadata", "annotations", templateName)
		o.SetText("True", "metadata", "annotations", templateReady)
		objects = append(objects, o)
	}

	xr := Composite(req.GetObserved())
	variables := strings.NewReplacer(
		"{{", `{{ "{{" }}`,
		xr.Text("metadata", "namespace"), "{{ $namespace }}",
		xr.Text("status", "resourceId"), "{{ $id }}",
		xr.Text("spec", "environmentdImageRef"), "{{ $image }}",
	)
	var template strings.Builder
	template.WriteString(templateHead)
	for _, o := range objects {
		text, err := yaml.Marshal(o.Struct.AsMap())
		if err != nil {
			return nil, err
		}
		template.WriteString("---\n" + variables.Replace(string(text)))
	}
	input, err := structpb.NewStruct(map[string]any{
		"apiVersion": "gotemplating.fn.crossplane.io/v1beta1", "kind": "GoTemplate",
		"source": "Inline", "inline": map[string]any{"template": template.String()},
	})
	req = proto.CloneOf(req)
	req.Input = input
	return req, err
}

// sameObjects returns an error unless a peer desires the objects that we do. Empty
// fields do not count, since the SDK's conversion adds some and drops others.
func sameObjects(ours, theirs *fnv1.RunFunctionResponse) error {
	if len(ours.GetDesired().GetResources()) == 0 {
		return errors.New("our function desires nothing")
	}
	withoutEmpty := cmp.FilterPath(func(p cmp.Path) bool {
		ours, theirs := p.Last().Values()
		_, entry := p.Last().(cmp.MapIndex)
		return entry && (!ours.IsValid() || empty(ours.Interface())) && (!theirs.IsValid() || empty(theirs.Interface()))
	}, cmp.Ignore())
	if diff := cmp.Diff(desiredObjects(ours), desiredObjects(theirs), withoutEmpty); diff != "" {
		return fmt.Errorf("a peer emits other objects: -ours +theirs:\n%s", diff)
	}
	return nil
}

func desiredObjects(rsp *fnv1.RunFunctionResponse) map[string]any {
	objects := map[string]any{"status": Composite(rsp.GetDesired()).At("status").Struct.AsMap()}
	for name, r := range rsp.GetDesired().GetResources() {
		objects[name] = r.GetResource().AsMap()
	}
	return objects
}

func empty(value any) bool {
	fields, isMap := value.(map[string]any)
	for _, field := range fields {
		if !empty(field) {
			return false
		}
	}
	return isMap || value == nil || value == 0.0 || value == false
}
