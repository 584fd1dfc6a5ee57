package plan

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
)

func TestEarlierBlocker(t *testing.T) {
	// Generation 2 was to bring the upgrade.
	ended := func(field string, value func(hash string) any) func(*unstructured.Unstructured, []runtime.Object) {
		return func(stored *unstructured.Unstructured, objects []runtime.Object) {
			amend(t, stored, upgrade)
			in, err := newLookups(holding(objects)).resume(t.Context(), stored)
			must(t, err)
			out, err := in.Settle(t.Context())
			must(t, err)
			must(t, unstructured.SetNestedField(stored.Object, int64(2), "status", "record", "highest"))
			must(t, unstructured.SetNestedField(stored.Object, value(out.Status.RequestedRolloutHash), "status", "record", field))
		}
	}
	timedOut := ended("abandoned", func(hash string) any {
		return map[string]any{"generation": int64(2), "outcome": string(api.OutcomeTimedOut), "request": hash}
	})
	astray := ended("ledUnasked", func(string) any { return int64(2) })
	downgraded := func(stored *unstructured.Unstructured, _ []runtime.Object) {
		amend(t, stored, `environmentdImageRef: "materialize/environmentd:v26.41.0"`)
	}
	for name, tc := range map[string]struct {
		block   func(*unstructured.Unstructured, []runtime.Object)
		edit    string
		want    Verdict
		warning string
	}{
		"NoEdit":         {timedOut, "", NoChange, "RolloutTimeout"},
		"InPlace":        {timedOut, "balancerdReplicas: 5", InPlace, "RolloutTimeout"},
		"Retry":          {timedOut, "forceRollout: " + uuid1, NewGeneration, ""},
		"NewRefusal":     {timedOut, "resourceId: abcdefghij", Refused, ""},
		"RefusedInput":   {downgraded, "balancerdReplicas: 5", Refused, ""},
		"BesideTheFault": {astray, "balancerdReplicas: 5", InPlace, "OtherCatalog"},
		"HeldByTheFault": {astray, "forceRollout: " + uuid1, Refused, ""},
	} {
		t.Run(name, func(t *testing.T) {
			objects, stored := oneInstance(t)
			tc.block(stored, objects)
			got := updated(t, objects, "db", manifest.Set{}, func(o *unstructured.Unstructured) { amend(t, o, tc.edit) })
			if got.Verdict != tc.want || !strings.Contains(strings.Join(got.Warnings, "\n"), tc.warning) || (len(got.Changes) > 0) != (tc.want == InPlace || tc.want == NewGeneration) {
				t.Errorf("Want %q with the warning %q, got %+v", tc.want, tc.warning, got)
			}
		})
	}
}
