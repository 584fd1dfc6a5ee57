package cluster

import (
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	psaapi "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/admission"
	"github.com/function-materialize/function-materialize/test/rig"
)

func TestPublishedFilesRender(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	published := func(pattern string) []string {
		paths, err := filepath.Glob(filepath.Join(s.rig.Root, "../shared/manifests", pattern))
		s.must(err)
		return paths
	}
	if len(published("mz-*")) == 0 {
		t.Skip("There are no published manifests beside the project")
	}
	checked := map[string]bool{} // Most objects are the same under all values.
	for _, manifest := range published("mz-*") {
		s.admitsAsThePluginDoes(manifest)
		for _, values := range append(published("values-*"), os.DevNull) {
			from := filepath.Base(manifest) + " with " + filepath.Base(values)
			stdout, _ := s.plugin(0, "render", "-f", manifest, "--values", values)
			objects, err := rig.Decode(stdout)
			s.must(err)
			kinds := map[string]int{}
			for _, o := range objects {
				kinds[o.GetKind()]++
				text, err := o.MarshalJSON()
				s.must(err)
				if !checked[string(text)] {
					checked[string(text)] = true
					s.isRestricted(from, s.wouldStore(from, o))
				}
			}
			s.same("StatefulSets, Deployments and Secrets of "+from, []int{1, 2, 0}, []int{kinds["StatefulSet"], kinds["Deployment"], kinds["Secret"]})
		}
	}
}

// wouldStore returns an object as the API server would store it in the subject's namespace.
func (s *subject) wouldStore(from string, o *unstructured.Unstructured) *unstructured.Unstructured {
	s.t.Helper()
	o.SetNamespace(s.Namespace)
	var client dynamic.ResourceInterface
	s.eventually(func() (err error) {
		client, err = s.rig.Client(o)
		return err
	})
	stored, err := client.Create(s.t.Context(), o, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict})
	if err != nil {
		s.t.Fatalf("%s: %v", from, err)
	}
	return stored
}

func (s *subject) admitsAsThePluginDoes(path string) {
	s.t.Helper()
	text, err := os.ReadFile(path)
	s.must(err)
	objects, err := rig.Decode(string(text))
	s.must(err)
	for _, o := range objects {
		if o.GetKind() != api.Kind {
			continue
		}
		stored := s.wouldStore(path, o)
		unstructured.RemoveNestedField(stored.Object, "spec", "crossplane")
		admitted, err := admission.Admit(s.t.Context(), o)
		s.must(err)
		s.same("The plugin's spec for "+path, stored.Object["spec"], admitted.Object["spec"])
	}
}

func (s *subject) isRestricted(from string, o *unstructured.Unstructured) {
	s.t.Helper()
	fields, hasPods, _ := unstructured.NestedMap(o.Object, "spec", "template")
	if !hasPods {
		return
	}
	var pod corev1.PodTemplateSpec
	s.must(runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &pod))
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	s.must(err)
	level := psaapi.LevelVersion{Level: psaapi.LevelRestricted, Version: psaapi.LatestVersion()}
	if result := policy.AggregateCheckResults(evaluator.EvaluatePod(level, &pod.ObjectMeta, &pod.Spec)); !result.Allowed {
		s.t.Errorf("%s: %s %s: %s", from, o.GetKind(), o.GetName(), result.ForbiddenDetail())
	}
}
