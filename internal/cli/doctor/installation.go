package doctor

import (
	"cmp"
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/input"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
)

const (
	definitionName = api.Plural + "." + api.Group

	installChart = "Install the chart function-materialize, or upgrade it to restore what it made."
)

var (
	definitions = schema.GroupVersionResource{Group: "apiextensions.crossplane.io", Version: "v2", Resource: "compositeresourcedefinitions"}
	functions   = schema.GroupVersionResource{Group: "pkg.crossplane.io", Version: "v1", Resource: "functions"}
)

type reference struct {
	Name string `json:"name"`
}

type conditioned struct {
	Conditions []metav1.Condition `json:"conditions"`
}

// lacks says why a condition is not true, or is empty when it is.
func (s conditioned) lacks(name string) string {
	switch c := meta.FindStatusCondition(s.Conditions, name); {
	case c == nil:
		return "It is not " + name + " yet."
	case c.Status != metav1.ConditionTrue:
		return "It is not " + name + ": " + cmp.Or(c.Message, c.Reason)
	}
	return ""
}

// checkDefinition returns the Composition of an instance that names none.
func (e *exam) checkDefinition(ctx context.Context) string {
	var xrd struct {
		Spec struct {
			Default  reference `json:"defaultCompositionRef"`
			Enforced reference `json:"enforcedCompositionRef"`
		} `json:"spec"`
		Status conditioned `json:"status"`
	}
	if t := e.about("XRD", definitionName); t.found(e.get(ctx, definitions, definitionName, &xrd), installChart) {
		if why := xrd.Status.lacks("Established"); why != "" {
			t.fail("See kubectl describe xrd "+definitionName+`. If the operator's CRD is in the way, follow "Remove the operator" in docs/migrating.md.`, "%s", why)
		} else {
			t.pass("Established.")
		}
	}
	return cmp.Or(xrd.Spec.Enforced.Name, xrd.Spec.Default.Name, manifest.DefaultComposition)
}

// checkComposition checks a source and its Function once, and returns its settings, or nil.
func (e *exam) checkComposition(ctx context.Context, from manifest.Source) *input.Settings {
	if settings, checked := e.settings[from]; checked {
		return settings
	}
	e.settings[from] = nil
	t := e.about(from.Kind, from.Name)
	source, err := e.Dynamic.Resource(from.Resource()).Get(ctx, from.Name, metav1.GetOptions{})
	if !t.found(err, installChart) {
		e.checkFunction(ctx, manifest.DefaultFunction)
		return nil
	}
	function, values := manifest.StepOf(source)
	if function == "" {
		t.fail("Add the step of package/composition.yaml.", "No step of its pipeline runs %s.", manifest.DefaultFunction)
		return nil
	}
	text, _ := json.Marshal(values) // It came as JSON.
	const correct = "Correct the key in the chart's values or the Composition's input."
	settings, warnings, err := input.Parse(text)
	if err != nil {
		t.fail(correct, "Its settings are refused: %v", err)
	} else {
		t.pass("Its settings are valid.")
	}
	for _, w := range warnings {
		t.warn(correct, "%s", w)
	}
	e.checkFunction(ctx, function)
	e.settings[from] = settings
	return settings
}

func (e *exam) checkFunction(ctx context.Context, name string) {
	if e.functions[name] {
		return
	}
	e.functions[name] = true
	var function struct {
		Spec struct {
			Package string `json:"package"`
		} `json:"spec"`
		Status conditioned `json:"status"`
	}
	t := e.about("Function", name)
	if !t.found(e.get(ctx, functions, name, &function), installChart) {
		return
	}
	if why := cmp.Or(function.Status.lacks("Installed"), function.Status.lacks("Healthy")); why != "" {
		t.fail("See kubectl describe function "+name+". Crossplane must be able to pull "+function.Spec.Package+", with function.packagePullSecrets if it is private.", "%s", why)
		return
	}
	t.pass("%s is healthy.", function.Spec.Package)
}
