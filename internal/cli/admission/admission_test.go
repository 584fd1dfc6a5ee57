package admission

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/function-materialize/function-materialize/api"
)

func instance(t *testing.T, version, metadata, spec string) *unstructured.Unstructured {
	t.Helper()
	o := &unstructured.Unstructured{}
	text := "{apiVersion: materialize.cloud/" + version + ", kind: Materialize, metadata: {namespace: prod, " + metadata + "}, " +
		"spec: {environmentdImageRef: 'environmentd:v26.43.0', backendSecretName: backend, " + spec + "}}"
	if err := yaml.Unmarshal([]byte(text), &o.Object); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestDefaults(t *testing.T) {
	const defaults = "authenticatorKind: None, rolloutStrategy: WaitUntilReady, rolloutRequestTimeout: 24h, "
	for version, more := range map[string]string{"v1": "", "v1alpha1": "requestRollout: " + api.NilUUID} {
		got, err := Admit(t.Context(), instance(t, version, "name: main, uid: a, finalizers: [b]", "authenticatorKind: null"))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(instance(t, "v1", "name: main", defaults+more), got); diff != "" {
			t.Errorf("%s: -want +got:\n%s", version, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	for name, tc := range map[string]struct{ version, metadata, spec, says string }{
		"Version":         {"v2", "name: main", "", "must be materialize.cloud/v1 or materialize.cloud/v1alpha1"},
		"NoName":          {"v1", "", "", "metadata.name: Required"},
		"BadName":         {"v1", "name: Main", "", "metadata.name: Invalid"},
		"LongName":        {"v1", "name: " + strings.Repeat("a", 64), "", "metadata.name: Too long"},
		"NumberAsLabel":   {"v1", "name: main, labels: {a: 1}", "", "quote numbers"},
		"UnknownMetadata": {"v1", "name: main, label: {}", "", `unknown field "metadata.label"`},
		"UnknownNested":   {"v1alpha1", "name: main", "console: {service: {kind: a}}", `unknown field "spec.console.service.kind"`},
		"Type":            {"v1", "name: main", "balancerdReplicas: two", "spec.balancerdReplicas: Invalid"},
		"Fraction":        {"v1", "name: main", "consoleResourceRequirements: {requests: {cpu: 0.5}}", "requests.cpu in body must be of type integer,string"},
		"ListKey":         {"v1", "name: main", "rolloutChecks: [{name: a, image: b}, {name: a, image: c}]", "spec.rolloutChecks[1]: Duplicate"},
		"RuleOnField":     {"v1", "name: main", "rolloutSoak: a week", "spec.rolloutSoak: Invalid"},
		"RuleInList":      {"v1", "name: main", "setup: [{name: a}]", "spec.setup[0]"},
		"RuleOnSpec":      {"v1", "name: main", "console: {service: {type: LoadBalancer}}", "allowUnauthenticatedExposure"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := Admit(t.Context(), instance(t, tc.version, tc.metadata, tc.spec)); err == nil || !strings.Contains(err.Error(), tc.says) || strings.Contains(err.Error(), "<nil>") {
				t.Errorf("Want a refusal that says %q, got: %v", tc.says, err)
			}
		})
	}
}

func TestWorkBeginsOnlyOnWhatFitsTheSchema(t *testing.T) {
	type outcome struct{ Worked, Admitted bool }
	want := map[string]outcome{
		"rolloutSoak: 1h":        {true, true},
		"rolloutSoak: a week":    {true, false},
		"balancerdReplicas: two": {false, false},
		"nonsense: 1":            {false, false},
	}
	got := map[string]outcome{}
	for spec := range want {
		var worked *unstructured.Unstructured
		admitted, err := AdmitFor(t.Context(), instance(t, "v1alpha1", "name: main", spec), func(o *unstructured.Unstructured) { worked = o.DeepCopy() })
		got[spec] = outcome{worked != nil, err == nil && cmp.Equal(worked, admitted)}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
