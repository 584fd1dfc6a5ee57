package cluster

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/input"
	"github.com/function-materialize/function-materialize/internal/cli/admission"
	"github.com/function-materialize/function-materialize/test/rig"
)

func TestPublishedFilesAreAccepted(t *testing.T) {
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
		mz := s.admitsAsThePluginDoes(manifest)
		for _, values := range append(published("values-*"), os.DevNull) {
			from := filepath.Base(manifest) + " with " + filepath.Base(values)
			stdout, _ := s.plugin(0, "render", "-f", manifest, "--values", values)
			objects, err := rig.Decode(stdout)
			s.must(err)
			kinds := map[string]int{}
			for _, o := range append(objects, s.passing(mz, values)...) {
				kinds[o.GetKind()]++
				text, err := o.MarshalJSON()
				s.must(err)
				if checked[string(text)] {
					continue
				}
				checked[string(text)] = true
				if err := s.admits(o); err != nil {
					t.Errorf("%s: %s %s: %v", from, o.GetKind(), o.GetName(), err)
				}
			}
			s.same("StatefulSets, Deployments, Jobs and Secrets of "+from, []int{1, 2, 1, 0}, []int{kinds["StatefulSet"], kinds["Deployment"], kinds["Job"], kinds["Secret"]})
		}
	}
}

// admitsAsThePluginDoes returns a file's instance as the API server would store it.
func (s *subject) admitsAsThePluginDoes(path string) *api.Materialize {
	s.t.Helper()
	text, err := os.ReadFile(path)
	s.must(err)
	objects, err := rig.Decode(string(text))
	s.must(err)
	o := objects[slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetKind() == api.Kind })]
	stored, err := s.wouldStore(o)
	s.must(err)
	unstructured.RemoveNestedField(stored.Object, "spec", "crossplane")
	admitted, err := admission.Admit(s.t.Context(), o)
	s.must(err)
	s.same("The plugin's spec for "+path, stored.Object["spec"], admitted.Object["spec"])

	mz := &api.Materialize{}
	s.must(runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, mz))
	return mz
}

// passing returns what an instance has only during its first rollout, which render does not print.
func (s *subject) passing(mz *api.Materialize, valuesFile string) []*unstructured.Unstructured {
	s.t.Helper()
	values, err := os.ReadFile(valuesFile)
	s.must(err)
	values, err = yaml.YAMLToJSON(values)
	s.must(err)
	settings, _, err := input.Parse(values)
	s.must(err)
	cloud := settings.Operator.CloudProvider
	in := &compose.Instance{
		Name: mz.Name, Namespace: s.Namespace, Spec: &mz.Spec, Settings: settings, JobImage: rig.FunctionName,
		Identity: api.Identity{ResourceID: "0123456789", EnvironmentID: uuid.NewString(), Cloud: cloud.Type, Region: cloud.Region},
	}
	errs, _ := in.Validate()
	s.must(errs.ToAggregate())
	g := in.Describe()
	g.Number = 1

	var objects []*unstructured.Unstructured
	for _, typed := range []compose.Object{in.PublicService(1, false), in.HandoffJob(g)} {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
		s.must(err)
		objects = append(objects, &unstructured.Unstructured{Object: fields})
	}
	return objects
}

// admits tries an object and its pod, which the namespace holds to the restricted level.
func (s *subject) admits(o *unstructured.Unstructured) error {
	template, hasPod, _ := unstructured.NestedMap(o.Object, "spec", "template")
	if err := s.dryRun(o); err != nil || !hasPod {
		return err
	}
	pod := &unstructured.Unstructured{Object: template}
	pod.SetAPIVersion("v1")
	pod.SetKind("Pod")
	pod.SetName(o.GetName())
	// A dry run creates no account, so the pod takes the namespace's own.
	unstructured.RemoveNestedField(pod.Object, "spec", "serviceAccountName")
	return s.dryRun(pod)
}
