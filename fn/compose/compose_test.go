package compose_test

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/input"
)

var update = flag.Bool("update", false, "Rewrite the files in testdata.")

const (
	prefix        = "mz0123456789-"
	environmentID = "11111111-2222-3333-4444-555555555555"

	passwords = "authenticatorKind: Password\n"
	allTLS    = `internalCertificateSpec: {issuerRef: {name: ca}}
balancerdExternalCertificateSpec: {issuerRef: {name: public, kind: ClusterIssuer}, dnsNames: [sql.example.com]}
consoleExternalCertificateSpec: {issuerRef: {name: public, kind: ClusterIssuer}, dnsNames: [console.example.com]}
`
)

func image(tag string) string { return "environmentdImageRef: materialize/environmentd:" + tag + "\n" }

// tester is testing.T or rapid.T.
type tester interface {
	Helper()
	Fatal(args ...any)
	Errorf(format string, args ...any)
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t tester, reason string, want, got any, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("%s\n-want +got:\n%s", reason, diff)
	}
}

func decode[T any](t tester, text string) T {
	t.Helper()
	var v T
	must(t, yaml.UnmarshalStrict([]byte(text), &v))
	return v
}

// instance returns the smallest instance, with more of a spec and with Helm values, both as YAML.
func instance(t tester, spec, values string) *compose.Instance {
	t.Helper()
	valuesJSON, err := yaml.YAMLToJSON([]byte(values))
	must(t, err)
	settings, _, err := input.Parse(valuesJSON)
	must(t, err)
	cloud := settings.Operator.CloudProvider
	in := &compose.Instance{
		Name: "main", Namespace: "ns", JobImage: "job", Settings: settings,
		Identity: api.Identity{
			ResourceID: "0123456789", EnvironmentID: environmentID, Cloud: cloud.Type, Region: cloud.Region, Ports: settings.Operator.Args.EnvironmentdPorts(),
		},
		Spec: &api.Spec{EnvironmentdImageRef: "materialize/environmentd:v26.30.0", BackendSecretName: "backend"},
	}
	must(t, yaml.UnmarshalStrict([]byte(spec), in.Spec))
	return in
}

// accepted is instance, for input that must be valid.
func accepted(t tester, spec, values string) *compose.Instance {
	t.Helper()
	in := instance(t, spec, values)
	errs, _ := in.Validate()
	must(t, errs.ToAggregate())
	return in
}

func firstGeneration(in *compose.Instance) api.Generation {
	g := in.Describe()
	g.Number = 1
	return g
}

// everything returns each object that the instance has at some time in its first generation.
func everything(in *compose.Instance) []compose.Object {
	g := firstGeneration(in)
	objects := slices.Concat(in.Generation(1), []compose.Object{in.PublicService(1, false), in.HandoffJob(g)}, in.Shared([]api.Generation{g}), in.FrontEnds(g))
	for _, c := range in.Spec.RolloutChecks {
		objects = append(objects, in.CheckJob(g, c, "boot"))
	}
	if len(in.Spec.Setup) > 0 {
		job, _ := in.SetupJob(g)
		objects = append(objects, job)
	}
	if _, bound := in.CredentialBinding(); bound {
		objects = append(objects, in.CanaryJob())
	}
	if in.Spec.BackendSecretProvider != nil {
		objects = append(objects, in.SecretSync()...)
	}
	return objects
}

func shortName(o compose.Object) string { return strings.TrimPrefix(o.GetName(), prefix) }

// find returns the first object of a type whose name, without the instance's prefix, starts so. It may be nil.
func find[T compose.Object](objects []compose.Object, name string) (found T) {
	for _, o := range objects {
		if typed, ok := o.(T); ok && strings.HasPrefix(shortName(o), name) {
			return typed
		}
	}
	return found
}

// pods returns every pod template, by the first word of its owner's name.
func pods(in *compose.Instance) map[string]*corev1.PodTemplateSpec {
	all := map[string]*corev1.PodTemplateSpec{}
	for _, o := range everything(in) {
		name, _, _ := strings.Cut(shortName(o), "-")
		switch o := o.(type) {
		case *appsv1.StatefulSet:
			all[name] = &o.Spec.Template
		case *appsv1.Deployment:
			all[name] = &o.Spec.Template
		case *batchv1.Job:
			all[name] = &o.Spec.Template
		}
	}
	return all
}

func environmentd(in *compose.Instance) corev1.Container {
	return pods(in)["environmentd"].Spec.Containers[0]
}

func asJSON(t tester, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	must(t, err)
	return string(text)
}

// holds expects v to have what the YAML in want states. Maps may have more keys, and null stands for an absent one.
func holds(t tester, reason, want string, v any) {
	t.Helper()
	wanted := decode[any](t, want)
	same(t, reason, wanted, narrow(decode[any](t, asJSON(t, v)), wanted))
}

func narrow(got, want any) any {
	if reflect.TypeOf(got) != reflect.TypeOf(want) {
		return got
	}
	switch want := want.(type) {
	case map[string]any:
		narrowed := map[string]any{}
		for key := range want {
			narrowed[key] = narrow(got.(map[string]any)[key], want[key])
		}
		return narrowed
	case []any:
		items := got.([]any)
		for i := range min(len(items), len(want)) {
			items[i] = narrow(items[i], want[i])
		}
	}
	return got
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := "testdata/" + name
	if *update {
		must(t, os.WriteFile(path, []byte(got), 0o600))
	}
	want, err := os.ReadFile(path)
	must(t, err)
	same(t, "If this is right, run go test ./fn/compose -update.", string(want), got)
}

func TestObjects(t *testing.T) {
	// The other sizes would only lengthen one line.
	var removed strings.Builder
	for _, size := range instance(t, "", "").Settings.ReplicaSizes.Names {
		if size != "25cc" && size != "mz_probe" {
			removed.WriteString(size + ": null, ")
		}
	}
	var text strings.Builder
	for _, o := range everything(accepted(t, passwords+allTLS, "operator: {clusters: {sizes: {"+removed.String()+"}}}")) {
		document, err := yaml.Marshal(o)
		must(t, err)
		text.WriteString("---\n" + string(document))
	}
	golden(t, "objects.yaml", text.String())
}
