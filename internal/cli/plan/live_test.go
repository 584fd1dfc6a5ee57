package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	kubefake "k8s.io/client-go/kubernetes/fake"

	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/input"
	"github.com/function-materialize/function-materialize/internal/cli/admission"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
	"github.com/function-materialize/function-materialize/internal/cli/preview"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, namespace, text string) manifest.Set {
	t.Helper()
	set, err := (&manifest.Reader{Stdin: strings.NewReader(text), Namespace: namespace}).Read("-")
	must(t, err)
	return set
}

func pool(name string) string { return "environmentd: {nodeSelector: {pool: " + name + "}}" }

func source(t *testing.T, kind, name, settings string) *unstructured.Unstructured {
	t.Helper()
	o := read(t, "", fmt.Sprintf("{apiVersion: apiextensions.crossplane.io/v1, kind: %s, metadata: {name: %s}, spec: {pipeline: [{input: {apiVersion: %s, %s}}]}}",
		kind, name, input.APIVersion, settings)).Others[0].Unstructured
	o.SetNamespace("")
	return o
}

// settled returns what a cluster holds of an instance that runs with some settings.
func settled(t *testing.T, namespace, crossplane, settings string) []runtime.Object {
	t.Helper()
	stored, err := admission.Admit(t.Context(), read(t, namespace, instance(t, "crossplane: {"+crossplane+"}")).Instances[0].Unstructured)
	must(t, err)
	running, err := preview.Install(t.Context(), preview.NewFiles(nil, preview.Nothing{}), stored, read(t, "", settings).Values[0], wire.Object{})
	must(t, err)
	backend, err := running.Backend(t.Context())
	must(t, err)

	objects := []runtime.Object{stored, &unstructured.Unstructured{Object: backend.Struct.AsMap()}}
	var refs []any
	for key, o := range running.Objects {
		o.SetText(key, "metadata", "annotations", wire.AnnotationKey)
		objects = append(objects, &unstructured.Unstructured{Object: o.Struct.AsMap()})
		refs = append(refs, map[string]any{"apiVersion": o.Text("apiVersion"), "kind": o.Kind(), "name": o.Name()})
	}
	stored.SetGeneration(1)
	stored.Object["status"] = running.StoredStatus().Struct.AsMap()
	must(t, unstructured.SetNestedSlice(stored.Object, refs, "spec", "crossplane", "resourceRefs"))
	return objects
}

// holding returns a cluster that serves only the kinds of these objects.
func holding(objects []runtime.Object) *cluster.Cluster {
	kube, lists := kubefake.NewClientset(), map[string]*metav1.APIResourceList{}
	for _, o := range objects {
		kind := o.GetObjectKind().GroupVersionKind()
		version := kind.GroupVersion().String()
		if lists[version] == nil {
			lists[version] = &metav1.APIResourceList{GroupVersion: version}
			kube.Resources = append(kube.Resources, lists[version])
		}
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		lists[version].APIResources = append(lists[version].APIResources, metav1.APIResource{Name: plural.Resource, Kind: kind.Kind})
	}
	return &cluster.Cluster{Kube: kube, Dynamic: dynamicfake.NewSimpleDynamicClient(runtime.NewScheme(), objects...)}
}

// mixedFleet has a namespace for each way in which an instance comes by its settings.
func mixedFleet(t *testing.T) []runtime.Object {
	t.Helper()
	objects := []runtime.Object{
		source(t, "Composition", manifest.DefaultComposition, pool("latest")), source(t, "CompositionRevision", "first", pool("first")), source(t, "Composition", "other", pool("other")),
	}
	for namespace, in := range map[string]struct{ crossplane, pool string }{
		"a":        {"compositionRef: {name: materialize}", "latest"},
		"b":        {"compositionUpdatePolicy: Automatic, compositionRevisionRef: {name: first}", "latest"},
		"pinned":   {"compositionUpdatePolicy: Manual, compositionRevisionRef: {name: first}", "first"},
		"selected": {"compositionRevisionSelector: {matchLabels: {channel: slow}}, compositionRevisionRef: {name: first}", "first"},
		"other":    {"compositionRef: {name: other}", "other"},
	} {
		objects = append(objects, settled(t, namespace, in.crossplane, pool(in.pool))...)
	}
	return objects
}

func TestValuesForAFleet(t *testing.T) {
	objects := mixedFleet(t)
	for name, tc := range map[string]struct {
		namespace, pool string
		want            map[string]Verdict
		note            string
	}{
		"EveryNamespace": {
			"", "next", map[string]Verdict{"a": WaitsForApproval, "b": WaitsForApproval},
			`other/main: It keeps its settings, which come from Composition "other".`,
		},
		"Pinned":   {"pinned", "next", map[string]Verdict{}, `CompositionRevision "first"`},
		"Selected": {"selected", "next", map[string]Verdict{}, `CompositionRevision "first"`},
		"Same":     {"b", "latest", map[string]Verdict{"b": NoChange}, ""},
		"Empty":    {"empty", "next", map[string]Verdict{}, "No instance gets these settings."},
	} {
		t.Run(name, func(t *testing.T) {
			var notes strings.Builder
			next, around := read(t, "", pool(tc.pool)), newLookups(holding(objects))
			p := live{planner: newPlanner(next, around, func(note string) { fmt.Fprintln(&notes, note) }), cluster: around, next: next}
			plans, err := p.fleet(t.Context(), tc.namespace)
			must(t, err)
			got := map[string]Verdict{}
			for _, plan := range plans {
				got[plan.Namespace] = plan.Verdict
			}
			if diff := cmp.Diff(tc.want, got); diff != "" || !strings.Contains(notes.String(), tc.note) {
				t.Errorf("Want the note %q, got:\n%s%+v\n-want +got:\n%s", tc.note, &notes, plans, diff)
			}
		})
	}
}

// updated plans an edit to the instance that a cluster has in a namespace, beside some other files.
func updated(t *testing.T, objects []runtime.Object, namespace string, files manifest.Set, edit func(*unstructured.Unstructured)) Instance {
	t.Helper()
	around := newLookups(holding(objects))
	stored, err := around.Dynamic.Resource(cluster.Materializes).Namespace(namespace).Get(t.Context(), "main", metav1.GetOptions{})
	must(t, err)
	merged := stored.DeepCopy()
	edit(merged)
	plan, err := live{planner: newPlanner(files, around, func(string) {}), cluster: around, next: files}.update(t.Context(), stored, merged)
	must(t, err)
	return plan
}

func TestValuesBesideAManifest(t *testing.T) {
	objects := mixedFleet(t)
	for namespace, want := range map[string]Verdict{"a": WaitsForApproval, "pinned": NoChange, "selected": NoChange, "other": NoChange} {
		if got := updated(t, objects, namespace, read(t, "", pool("next")), func(*unstructured.Unstructured) {}); got.Verdict != want {
			t.Errorf("%s: want %q, got %q: %s", namespace, want, got.Verdict, got.Reason)
		}
	}
}
