package cluster

import (
	"os"
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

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
				if checked[string(text)] {
					continue
				}
				checked[string(text)] = true
				if err := s.admits(o); err != nil {
					t.Errorf("%s: %s %s: %v", from, o.GetKind(), o.GetName(), err)
				}
			}
			s.same("StatefulSets, Deployments and Secrets of "+from, []int{1, 2, 0}, []int{kinds["StatefulSet"], kinds["Deployment"], kinds["Secret"]})
		}
	}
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
		stored, err := s.wouldStore(o)
		s.must(err)
		unstructured.RemoveNestedField(stored.Object, "spec", "crossplane")
		admitted, err := admission.Admit(s.t.Context(), o)
		s.must(err)
		s.same("The plugin's spec for "+path, stored.Object["spec"], admitted.Object["spec"])
	}
}
