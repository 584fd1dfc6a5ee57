package fn

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// composite is the observed Materialize.
type composite struct {
	api.Materialize

	raw wire.Object
	// specErr is why Spec is empty.
	specErr error
}

func readComposite(req *fnv1.RunFunctionRequest) (*composite, error) {
	xr := &composite{raw: wire.Object{Struct: req.GetObserved().GetComposite().GetResource()}}
	if kind := xr.raw.Kind(); kind != api.Kind {
		return nil, fmt.Errorf("cannot compose a %q: this function composes only %s", kind, api.Kind)
	}
	if format := xr.raw.Int("status", "record", "format"); format > api.Format {
		return nil, fmt.Errorf("cannot read status.record: its format %d is from a later release than this one, which reads up to %d", format, api.Format)
	}
	if err := xr.raw.At("metadata").Without("managedFields").Into(&xr.ObjectMeta); err != nil {
		return nil, fmt.Errorf("cannot read metadata: %w", err)
	}
	if err := xr.raw.At("status").Into(&xr.Status); err != nil {
		return nil, fmt.Errorf("cannot read status: %w", err)
	}
	spec := xr.raw.At("spec").Without("crossplane")
	if err := spec.Into(&xr.Spec); err != nil {
		xr.Spec, xr.specErr = api.Spec{}, atField(spec, err)
	}
	if xr.Namespace == "" {
		xr.Namespace = "default" // Only a file can lack one, and this is where kubectl would put it.
	}
	return xr, nil
}

// stored reports whether the resource is in a cluster, and not just in a file.
func (xr *composite) stored() bool { return !xr.CreationTimestamp.IsZero() }

// aborted reports whether the last pass ended early, after which Crossplane gives our conditions this reason.
func (xr *composite) aborted() bool {
	c := meta.FindStatusCondition(xr.Status.Conditions, api.ConditionUptodate)
	return c != nil && c.Reason == "FatalError"
}

// record returns the stored record, or an empty one.
func (xr *composite) record() *api.Record {
	if xr.Status.Record == nil {
		return &api.Record{}
	}
	return xr.Status.Record
}

// refs returns the objects that Crossplane last composed, each as its kind and name.
func (xr *composite) refs() []wire.Object {
	return xr.raw.Items("spec", "crossplane", "resourceRefs")
}

// atField names the field of a spec that does not decode. The decoder's own error may not.
func atField(spec wire.Object, err error) error {
	for _, name := range slices.Sorted(maps.Keys(spec.Struct.GetFields())) {
		one := wire.Object{Struct: &structpb.Struct{Fields: map[string]*structpb.Value{name: spec.Get(name)}}}
		if err := one.Into(&api.Spec{}); err != nil {
			return fmt.Errorf("spec.%s: %s", name, strings.TrimPrefix(err.Error(), "json: "))
		}
	}
	return err
}
