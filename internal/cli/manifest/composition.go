package manifest

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
)

// SettingsFor returns the settings that the set gives an instance: its values, or
// else those of the instance's Composition. It reports whether it gives any.
func (s Set) SettingsFor(instance *unstructured.Unstructured) (Values, bool) {
	if len(s.Values) > 0 {
		return Settings(s.Values), true
	}
	for _, d := range slices.Backward(s.compositions) {
		if d.GetName() == compositionOf(instance) {
			return InputOf(d.Unstructured), true
		}
	}
	return Values{}, false
}

// Reaches reports whether, in a cluster, applying the set would replace an instance's settings.
// Values go only into the chart's Composition, and nothing changes a revision.
func (s Set) Reaches(instance *unstructured.Unstructured) bool {
	from := SourceOf(instance, DefaultComposition)
	if len(s.Values) > 0 {
		return from == Composition(DefaultComposition)
	}
	return slices.ContainsFunc(s.compositions, func(d Document) bool { return from == Composition(d.GetName()) })
}

// HasSettings reports whether the set holds values or a Composition of instances.
func (s Set) HasSettings() bool { return len(s.Values)+len(s.compositions) > 0 }

// OnlySettings reports whether the set speaks of settings and not of instances. A
// folder always speaks of instances: one that has none has lost its last.
func (s Set) OnlySettings() bool {
	return s.HasSettings() && len(s.Instances) == 0 && !s.listsInstances
}

// UnusedComposition returns a note when an instance gets the default settings although the set has a Composition.
func (s Set) UnusedComposition(instance *unstructured.Unstructured) []string {
	if _, given := s.SettingsFor(instance); given || len(s.compositions) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Its Composition is %q, which is not among the files.", compositionOf(instance))}
}

func isComposition(d Document) bool {
	kind, _, _ := unstructured.NestedString(d.Object, "spec", "compositeTypeRef", "kind")
	return d.GetKind() == "Composition" && kind == api.Kind
}
