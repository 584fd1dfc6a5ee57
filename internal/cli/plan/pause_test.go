package plan

import (
	"maps"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/internal/cli/manifest"
)

// oneInstance returns a cluster's objects, and the instance among them.
func oneInstance(t *testing.T) ([]runtime.Object, *unstructured.Unstructured) {
	t.Helper()
	objects := append(settled(t, "db", "", pool("a")), source(t, "Composition", manifest.DefaultComposition, pool("a")))
	return objects, objects[0].(*unstructured.Unstructured)
}

// amend replaces the fields of a spec that an edit names.
func amend(t *testing.T, o *unstructured.Unstructured, edit string) {
	t.Helper()
	var fields map[string]any
	must(t, yaml.Unmarshal([]byte("{"+edit+"}"), &fields))
	maps.Copy(specOf(o), fields)
}

func TestUnpausing(t *testing.T) {
	const scaled = "- spec.replicas: 2\n+ spec.replicas: 5\n"
	for name, tc := range map[string]struct {
		during, after string
		want          Verdict
		diff          string
	}{
		"Nothing":    {want: NoChange},
		"Hibernate":  {during: "hibernate: true", want: Downtime},
		"Scale":      {during: "balancerdReplicas: 5", want: InPlace, diff: scaled},
		"ScaleAfter": {after: "balancerdReplicas: 5", want: InPlace, diff: scaled},
		"Reverted":   {during: "hibernate: true, balancerdReplicas: 5", after: "hibernate: false, balancerdReplicas: 2", want: NoChange},
		"Upgrade":    {during: upgrade, want: NewGeneration, diff: "+ containers[environmentd].image"},
		"Suspended":  {during: upgrade + ", suspend: true", want: WaitsForApproval},
	} {
		t.Run(name, func(t *testing.T) {
			objects, stored := oneInstance(t)
			for _, o := range objects {
				// This stands for the API server's defaults.
				if o := o.(*unstructured.Unstructured); o.GetKind() == "Deployment" || o.GetKind() == "StatefulSet" {
					specOf(o)["progressDeadlineSeconds"] = int64(600)
				}
			}
			stored.SetAnnotations(map[string]string{"crossplane.io/paused": "true"})
			amend(t, stored, tc.during)
			got := updated(t, objects, "db", manifest.Set{}, func(o *unstructured.Unstructured) {
				o.SetAnnotations(nil)
				amend(t, o, tc.after)
			})
			if details := got.details(""); got.Verdict != tc.want || !strings.Contains(details, tc.diff) || strings.Contains(details, "progressDeadline") {
				t.Errorf("Want %q with %q, got %q: %s\n%s", tc.want, tc.diff, got.Verdict, got.Reason, details)
			}
		})
	}
}
