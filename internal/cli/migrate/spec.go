package migrate

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/google/uuid"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
)

const operatorReplicas = 2

// keepBehaviour writes into the spec the ids, and what the operator did where our default differs.
func (p *plan) keepBehaviour() {
	spec, ungated := &p.mz.Spec, writtenAsV1(p.mz)
	p.edit(p.instance, "", "the ids and the operator's defaults go into the spec", func(o *unstructured.Unstructured) {
		set := func(value any, path ...string) {
			// The operator writes null for what is unset, and no field can be put under that.
			if parent, _, _ := unstructured.NestedFieldNoCopy(o.Object, "spec", path[0]); parent == nil {
				unstructured.RemoveNestedField(o.Object, "spec", path[0])
			}
			p.check(unstructured.SetNestedField(o.Object, value, append([]string{"spec"}, path...)...))
		}
		set(p.in.Identity.ResourceID, "resourceId")
		set(p.in.Identity.EnvironmentID, "environmentId")
		if spec.EnableRbac == nil && spec.AuthenticatorKind.Authenticates() {
			set(false, "enableRbac")
		}
		if spec.Network == nil || spec.Network.Policy == "" {
			set(string(api.NetworkOpen), "network", "policy")
		}
		for app, stated := range map[string]*int32{"balancerd": spec.BalancerdReplicas, "console": spec.ConsoleReplicas} {
			deployment := p.running[wire.Key("Deployment", p.in.Identity.Name(app))]
			switch count := deployment.Int("spec", "replicas"); {
			case !deployment.Exists():
			case p.autoscaled(deployment):
				set(true, app, "autoscaled")
			case count != int64(ptr.Deref(stated, operatorReplicas)):
				set(count, app+"Replicas")
			}
		}
		if ungated {
			unstructured.RemoveNestedField(o.Object, "spec", "requestRollout")
		} else if spec.RequestRollout == "" {
			set(cmp.Or(p.mz.Status.LastCompletedRolloutRequest, api.NilUUID), "requestRollout") // A write through the operator's v1 drops it.
		}
		if !slices.Contains(o.GetFinalizers(), api.OperatorFinalizer) {
			o.SetFinalizers(append(o.GetFinalizers(), api.OperatorFinalizer))
		}
	})
	kept, err := cluster.Typed(p.edited[p.instance])
	if p.check(err); err != nil {
		return
	}
	p.mz = kept

	if p.mz.Spec.RequestRollout == "" {
		p.note("An edit rolls out at once, as it did with v1.")
	} else {
		p.note("An edit waits for a new spec.requestRollout, as it did with v1alpha1.")
	}
}

func (p *plan) autoscaled(deployment wire.Object) bool {
	return slices.ContainsFunc(p.autoscalers, func(a autoscalingv1.HorizontalPodAutoscaler) bool {
		return a.Spec.ScaleTargetRef.Kind == deployment.Kind() && a.Spec.ScaleTargetRef.Name == deployment.Name()
	})
}

// writtenAsV1 reports whether the last requestRollout was only what the operator's webhook
// derived from a v1 manifest. Left in place, it would hold back every later edit.
// A kubectl label also goes through v1, so it is the image's manager that counts.
func writtenAsV1(mz *api.Materialize) bool {
	const derivedFromHash = 5
	request, err := uuid.Parse(mz.Status.LastCompletedRolloutRequest)
	return err == nil && request.Version() == derivedFromHash && slices.ContainsFunc(mz.ManagedFields, func(e metav1.ManagedFieldsEntry) bool {
		return e.APIVersion == api.APIVersion && e.FieldsV1 != nil && bytes.Contains(e.FieldsV1.Raw, []byte(`"f:environmentdImageRef"`))
	})
}

// keptSpec is the part of a spec that an instance made again from Git would need, and that migration may have written.
type keptSpec struct {
	ResourceID        string        `json:"resourceId,omitempty"`
	EnvironmentID     api.UUID      `json:"environmentId,omitempty"`
	EnableRbac        *bool         `json:"enableRbac,omitempty"`
	Network           *api.Network  `json:"network,omitempty"`
	BalancerdReplicas *int32        `json:"balancerdReplicas,omitempty"`
	ConsoleReplicas   *int32        `json:"consoleReplicas,omitempty"`
	Balancerd         *api.FrontEnd `json:"balancerd,omitempty"`
	Console           *api.FrontEnd `json:"console,omitempty"`
}

func keptOf(spec *api.Spec) keptSpec {
	scaling := func(f *api.FrontEnd) *api.FrontEnd {
		if f == nil || !f.Autoscaled {
			return nil
		}
		return &api.FrontEnd{Autoscaled: true}
	}
	kept := keptSpec{
		ResourceID: spec.ResourceID, EnvironmentID: spec.EnvironmentID,
		BalancerdReplicas: spec.BalancerdReplicas, ConsoleReplicas: spec.ConsoleReplicas,
		Balancerd: scaling(spec.Balancerd), Console: scaling(spec.Console),
	}
	if spec.AuthenticatorKind.Authenticates() && !ptr.Deref(spec.EnableRbac, true) {
		kept.EnableRbac = spec.EnableRbac
	}
	if spec.Network != nil && spec.Network.Policy == api.NetworkOpen {
		kept.Network = &api.Network{Policy: api.NetworkOpen}
	}
	return kept
}
