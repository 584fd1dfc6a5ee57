package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/input"
)

const (
	definitionName = api.Plural + "." + api.Group
	// The chart's names.
	compositionName = "materialize"
	functionName    = "function-materialize"

	installChart = "Install the chart function-materialize, or upgrade it to restore what it made."
)

var (
	definitions          = schema.GroupVersionResource{Group: "apiextensions.crossplane.io", Version: "v2", Resource: "compositeresourcedefinitions"}
	compositions         = schema.GroupVersionResource{Group: "apiextensions.crossplane.io", Version: "v1", Resource: "compositions"}
	compositionRevisions = compositions.GroupVersion().WithResource("compositionrevisions")
	functions            = schema.GroupVersionResource{Group: "pkg.crossplane.io", Version: "v1", Resource: "functions"}
)

// A source is the Composition, or the revision of one, that an instance's settings come from.
type source struct {
	name     string
	revision bool
}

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
func (e *exam) checkDefinition(ctx context.Context) source {
	var xrd struct {
		Spec struct {
			Default  reference `json:"defaultCompositionRef"`
			Enforced reference `json:"enforcedCompositionRef"`
		} `json:"spec"`
		Status conditioned `json:"status"`
	}
	if t := e.about("XRD", definitionName); t.found(e.get(ctx, definitions, definitionName, &xrd), installChart) {
		if why := xrd.Status.lacks("Established"); why != "" {
			t.fail("See kubectl describe xrd "+definitionName+". If the operator's CRD is in the way, run kubectl materialize migrate.", "%s", why)
		} else {
			t.pass("Established.")
		}
	}
	return source{name: cmp.Or(xrd.Spec.Enforced.Name, xrd.Spec.Default.Name, compositionName)}
}

type step struct {
	Function reference       `json:"functionRef"`
	Input    json.RawMessage `json:"input"`
}

func (s step) ours() bool {
	var kind metav1.TypeMeta
	return s.Function.Name == functionName || json.Unmarshal(s.Input, &kind) == nil && kind.APIVersion == input.APIVersion
}

// checkComposition checks a source and its Function once, and returns its settings, or nil.
func (e *exam) checkComposition(ctx context.Context, from source) *input.Settings {
	if settings, checked := e.settings[from]; checked {
		return settings
	}
	e.settings[from] = nil
	t, resource := e.about("Composition", from.name), compositions
	if from.revision {
		t, resource = e.about("CompositionRevision", from.name), compositionRevisions
	}
	var composition struct {
		Spec struct {
			Pipeline []step `json:"pipeline"`
		} `json:"spec"`
	}
	if !t.found(e.get(ctx, resource, from.name, &composition), installChart) {
		e.checkFunction(ctx, functionName)
		return nil
	}
	i := slices.IndexFunc(composition.Spec.Pipeline, step.ours)
	if i < 0 {
		t.fail("Add the step of package/composition.yaml.", "No step of its pipeline runs %s.", functionName)
		return nil
	}
	ours := composition.Spec.Pipeline[i]
	const correct = "Correct the key in the chart's values or the Composition's input."
	settings, warnings, err := input.Parse(ours.Input)
	if err != nil {
		t.fail(correct, "Its settings are refused: %v", err)
	} else {
		t.pass("Its settings are valid.")
	}
	for _, w := range warnings {
		t.warn(correct, "%s", w)
	}
	e.checkFunction(ctx, ours.Function.Name)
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
