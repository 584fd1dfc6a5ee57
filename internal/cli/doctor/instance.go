package doctor

import (
	"cmp"
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/input"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
	"github.com/function-materialize/function-materialize/internal/cli/standing"
)

func (e *exam) checkInstance(ctx context.Context, o *unstructured.Unstructured, standard string) {
	const correct = "Correct the field."
	subject := o.GetNamespace() + "/" + o.GetName()
	t := e.about("Instance", subject)
	mz, err := cluster.Typed(o)
	if err != nil {
		t.fail(correct, "%v", err)
		return
	}
	// Not every fault has a check, and a clean report would mislead.
	if s := standing.Of(mz); s.Blocked {
		t.warn("Look the reason up in docs/troubleshooting.md, unless another finding explains it.", "Its status reports %s: %s", s.Reason, s.Message)
	}
	from := manifest.SourceOf(o, standard)
	settings := e.checkComposition(ctx, from)
	if settings == nil {
		t.add(unknown, "See the finding about "+from.Name+".", "Not checked: its settings are not known.")
		return
	}
	in := &compose.Instance{Name: mz.Name, Namespace: mz.Namespace, Spec: &mz.Spec, Settings: settings}
	if errs, _ := in.Validate(); len(errs) > 0 {
		t.fail(correct+" Then run doctor again, for the rest of this instance.", "Its spec is refused: %v", errs.ToAggregate())
		return
	}
	for _, need := range in.OptionalAPIs() {
		e.checkAPI(subject, need)
	}
	e.checkSecret(ctx, in, cmp.Or(mz.Status.EnvironmentID, mz.Spec.EnvironmentID.Canonical()))
	e.checkNodes(ctx, subject, in)
}

// newInstance is one that says nothing but its image, of the newest release that the settings know.
func newInstance(settings *input.Settings) *compose.Instance {
	return &compose.Instance{Spec: &api.Spec{EnvironmentdImageRef: "materialize/environmentd:" + settings.Operator.Image.Tag}, Settings: settings}
}

func (e *exam) checkAPI(subject string, need compose.OptionalAPI) {
	resources, err := e.served.get(need.APIVersion, func() ([]metav1.APIResource, error) {
		list, err := e.Kube.Discovery().ServerResourcesForGroupVersion(need.APIVersion)
		if err != nil {
			return nil, err
		}
		return list.APIResources, nil
	})
	switch t := e.about("API", subject); {
	case err != nil && !apierrors.IsNotFound(err):
		t.unknown(err)
	case slices.ContainsFunc(resources, func(r metav1.APIResource) bool { return r.Kind == need.Kind }):
		t.pass("The cluster has the kind %s of %s.", need.Kind, need.APIVersion)
	default:
		t.fail("Install "+need.Provider+".", "%s needs the kind %s of %s, which this cluster does not have.", need.For, need.Kind, need.APIVersion)
	}
}
