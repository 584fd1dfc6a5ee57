package doctor

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/input"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
	"github.com/function-materialize/function-materialize/internal/cli/standing"
)

// specRefusals are the reasons for which the function refuses a spec. It checks more than Validate does.
var specRefusals = []api.Reason{api.ReasonInvalidSpec, api.ReasonIdentityChanged, api.ReasonUpgradeRefused}

func (e *exam) checkInstance(ctx context.Context, o *unstructured.Unstructured, standard string) {
	const correct = "Correct the field. Then run doctor again, for the rest of this instance."
	subject := o.GetNamespace() + "/" + o.GetName()
	t := e.about("Instance", subject)
	mz, err := cluster.Typed(o)
	if err != nil {
		t.fail(correct, "%v", err)
		return
	}
	// Not every fault has a check, and a clean report would mislead.
	switch s := standing.Of(mz); {
	case slices.Contains(specRefusals, s.Reason):
		t.fail(correct, "Its spec is refused as %s: %s", s.Reason, s.Message)
		return
	case s.Blocked:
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
		t.fail(correct, "Its spec is refused: %v", errs.ToAggregate())
		return
	}
	t.pass("Its spec is valid.")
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
	plural, err := e.Plural(need.APIVersion, need.Kind)
	switch t := e.about("API", subject); {
	case err != nil:
		t.unknown(err)
	case plural != "":
		t.pass("The cluster has the kind %s of %s.", need.Kind, need.APIVersion)
	default:
		t.fail("Install "+need.Provider+".", "%s needs the kind %s of %s, which this cluster does not have.", need.For, need.Kind, need.APIVersion)
	}
}
