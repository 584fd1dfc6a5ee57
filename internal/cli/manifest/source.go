package manifest

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/function-materialize/function-materialize/input"
)

// The chart's names. The XRD names the same Composition.
const (
	DefaultComposition = "materialize"
	DefaultFunction    = "function-materialize"
)

// A Source is the Composition, or the revision of one, that holds an instance's settings.
type Source struct{ Kind, Name string }

// Composition returns the source that is the Composition of that name.
func Composition(name string) Source { return Source{"Composition", name} }

// Resource returns where a cluster keeps the source.
func (s Source) Resource() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: "apiextensions.crossplane.io", Version: "v1", Resource: strings.ToLower(s.Kind) + "s"}
}

// SourceOf returns where a cluster has an instance's settings. Standard is the Composition of one that names none.
func SourceOf(instance *unstructured.Unstructured, standard string) Source {
	// A selector, like a pin, can hold an instance to a revision that is not the latest.
	selector, _, _ := unstructured.NestedMap(instance.Object, "spec", "crossplane", "compositionRevisionSelector")
	pinned := crossplaneText(instance, "compositionUpdatePolicy") == "Manual"
	if revision := RevisionOf(instance); revision.Name != "" && (pinned || selector != nil) {
		return revision
	}
	return Composition(cmp.Or(crossplaneText(instance, "compositionRef", "name"), standard))
}

// RevisionOf returns the revision that Crossplane last chose for an instance. Until it has, there is no name.
func RevisionOf(instance *unstructured.Unstructured) Source {
	return Source{"CompositionRevision", crossplaneText(instance, "compositionRevisionRef", "name")}
}

// compositionOf returns the name of the Composition that an instance refers to, or else the default.
func compositionOf(instance *unstructured.Unstructured) string {
	return cmp.Or(crossplaneText(instance, "compositionRef", "name"), DefaultComposition)
}

func crossplaneText(instance *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(instance.Object, append([]string{"spec", "crossplane"}, path...)...)
	return value
}

// StepOf returns the Function and the settings of our step in a source's pipeline. Without that step, there is no name.
func StepOf(source *unstructured.Unstructured) (function string, settings Values) {
	steps, _, _ := unstructured.NestedSlice(source.Object, "spec", "pipeline")
	for _, step := range steps {
		step, _ := step.(map[string]any)
		name, _, _ := unstructured.NestedString(step, "functionRef", "name")
		if given, _ := step["input"].(Values); name == DefaultFunction || given["apiVersion"] == input.APIVersion {
			return name, merge(nil, given)
		}
	}
	return "", Values{}
}

// InputOf returns the settings in a source's pipeline.
func InputOf(source *unstructured.Unstructured) Values {
	_, settings := StepOf(source)
	return settings
}
