package plan

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/function-materialize/function-materialize/api"
)

func parsed(t *testing.T, edits ...string) *unstructured.Unstructured {
	t.Helper()
	return read(t, "db", instance(t, edits...)).Instances[0].Unstructured
}

func TestDryRunKeepsWhatOthersSet(t *testing.T) {
	for name, metadata := range map[string]string{
		"NoAnnotations":  `"annotations":{}`,
		"LostAnnotation": `"annotations":{"lost":"1"}`,
		"EmptyLabels":    `"annotations":{},"labels":{}`,
	} {
		t.Run(name, func(t *testing.T) {
			lastApplied := `{"apiVersion":"materialize.cloud/v1","kind":"Materialize","metadata":{"name":"main",` + metadata + `}}`
			stored := read(t, "db", lastApplied).Instances[0].Unstructured
			annotations := stored.GetAnnotations()
			annotations[api.AnnotationForceRollout], annotations[corev1.LastAppliedConfigAnnotation] = "1", lastApplied
			stored.SetAnnotations(annotations)
			stored.SetLabels(map[string]string{"team": "data"})

			merged, err := dryRun(t.Context(), holding([]runtime.Object{stored}).Dynamic, parsed(t), stored, "")
			must(t, err)
			delete(annotations, "lost")
			if diff := cmp.Diff(annotations, merged.GetAnnotations()) + cmp.Diff(stored.GetLabels(), merged.GetLabels()); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestLeftBehind(t *testing.T) {
	const asked = "network: {metrics: " + peers + "}"
	got := leftBehind(parsed(t, asked), parsed(t, asked, "network: {policy: Open}, console: {service: {type: NodePort}}, crossplane: {compositionRef: {name: a}}"))
	want := []string{
		"spec.console is not in the file, and stays as the cluster has it.",
		"spec.network.policy is not in the file, and stays as the cluster has it.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
