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
	"github.com/function-materialize/function-materialize/test/rig"
)

func TestPublishedFilesAreAccepted(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	published := func(pattern string) map[string][]byte {
		paths, err := filepath.Glob(filepath.Join(s.rig.Root, "../shared/manifests", pattern))
		s.must(err)
		files := map[string][]byte{}
		for _, path := range paths {
			files[filepath.Base(path)], err = os.ReadFile(path)
			s.must(err)
		}
		return files
	}
	manifests, valueFiles := published("mz-*"), published("values-*")
	if len(manifests) == 0 {
		t.Skip("There are no published manifests beside the project")
	}
	valueFiles["no values"] = nil

	for name, manifest := range manifests {
		documents, err := rig.Decode(string(manifest))
		s.must(err)
		resource := documents[slices.IndexFunc(documents, func(o *unstructured.Unstructured) bool { return o.GetKind() == api.Kind })]
		if err := s.dryRun(resource); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		var mz api.Materialize
		s.must(runtime.DefaultUnstructuredConverter.FromUnstructured(resource.Object, &mz))
		for valuesName, values := range valueFiles {
			for _, o := range s.composed(&mz, values) {
				if err := s.admits(o); err != nil {
					t.Errorf("%s with %s: %s %s: %v", name, valuesName, o.GetKind(), o.GetName(), err)
				}
			}
		}
	}
}

// composed returns every object that an instance has during its first rollout or after it.
func (s *subject) composed(mz *api.Materialize, values []byte) []*unstructured.Unstructured {
	s.t.Helper()
	values, err := yaml.YAMLToJSON(values)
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
	for _, typed := range slices.Concat(in.Generation(1), in.Shared(nil), in.FrontEnds(g), []compose.Object{in.PublicService(1, false), in.HandoffJob(g)}) {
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
