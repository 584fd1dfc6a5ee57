// Package examples_test runs the real Crossplane CLI over examples/, through make render.
package examples_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

const root = "../.."

var update = flag.Bool("update", false, "Rewrite the files in testdata.")

func run(t *testing.T, program string, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	rig.RequirePrograms(t, "make", "crossplane", "crossplane-core", "kubectl-materialize")
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = root, &complaints
	out, err := cmd.Output()
	return string(out), complaints.String(), err
}

// render fails unless standard output is nothing but YAML objects, the first of them the instance.
func render(t *testing.T, variables ...string) (*api.Materialize, []*unstructured.Unstructured) {
	t.Helper()
	stdout, stderr, err := run(t, "make", append([]string{"render"}, variables...)...)
	if err != nil {
		t.Fatalf("make render: %v\n%s", err, stderr)
	}
	objects, err := rig.Decode(stdout)
	if err != nil || len(objects) == 0 {
		t.Fatalf("make render printed no objects: %v\n%s", err, stdout)
	}
	mz := &api.Materialize{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(objects[0].Object, mz); err != nil {
		t.Fatal(err)
	}
	return mz, objects[1:]
}

// A name may end in a hash of the object's content.
var hashSuffix = regexp.MustCompile(`-[0-9a-f]{8,}$`)

// outline is what a reviewer checks: where the instance stands, and which objects it has.
// The builders' own tests check what is in them.
func outline(mz *api.Materialize, composed []*unstructured.Unstructured) string {
	return fmt.Sprintf("%s: %s\n\n%s", mz.Status.Phase, mz.Status.Reason, strings.Join(names(mz, composed), ""))
}

// later outlines what the first pass does not show, such as front ends, from the plugin's rendering.
func later(t *testing.T, folder string, mz *api.Materialize, first []*unstructured.Unstructured) string {
	t.Helper()
	stdout, stderr, err := run(t, "kubectl-materialize", "render", "-f", folder)
	if err != nil {
		t.Fatalf("kubectl materialize render: %v\n%s", err, stderr)
	}
	settled, err := rig.Decode(stdout)
	if err != nil {
		t.Fatal(err)
	}
	shown := names(mz, first)
	return "\nOnce it serves, also:\n\n" + strings.Join(slices.DeleteFunc(names(mz, settled), func(name string) bool { return slices.Contains(shown, name) }), "")
}

func names(mz *api.Materialize, composed []*unstructured.Unstructured) []string {
	var objects []string
	for _, o := range composed {
		name := strings.Replace(o.GetName(), mz.Status.ResourceID, "ID", 1)
		objects = append(objects, o.GetKind()+" "+hashSuffix.ReplaceAllString(name, "-HASH")+"\n")
	}
	slices.Sort(objects)
	return objects
}

func folders(t *testing.T) []string {
	t.Helper()
	entries, err := os.ReadDir(root + "/examples")
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, entry := range entries {
		if entry.IsDir() {
			found = append(found, entry.Name())
		}
	}
	return found
}

func TestExamples(t *testing.T) {
	for _, name := range folders(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			variables := []string{"XR=examples/" + name + "/xr.yaml"}
			for _, part := range []string{"required", "observed", "composition"} {
				path := "examples/" + name + "/" + part + ".yaml"
				if _, err := os.Stat(filepath.Join(root, path)); err == nil {
					variables = append(variables, strings.ToUpper(part)+"="+path)
				}
			}
			mz, composed := render(t, variables...)
			if mz.Status.Phase == api.PhaseFailed {
				t.Fatalf("The example is refused: %s", mz.Status.Message)
			}

			got, golden := outline(mz, composed)+later(t, "examples/"+name, mz, composed), "testdata/"+name+".txt"
			if *update {
				write(t, golden, got)
			}
			want, err := os.ReadFile(golden)
			if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
				t.Errorf("If this is right, run make test PACKAGES='./test/examples -update'. -want +got:\n%s", diff)
			}
		})
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func temporary(t *testing.T, text string) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "a file.yaml"), text)
}

func TestRenderReadsFilesAsPeopleKeepThem(t *testing.T) {
	secret := func(license string) string {
		return fmt.Sprintf("\n---\n{apiVersion: v1, kind: Secret, metadata: {name: backend}, stringData: {metadata_backend_url: 'postgres://db/a', persist_backend_url: 's3://b/a', license_key: %q}}\n---\n", license)
	}
	const namespace = "# A comment.\n---\napiVersion: v1\nkind: Namespace\nmetadata: {name: default}\n"
	good, instance := secret(rig.LicenseKey(api.NilUUID)), rig.Manifest("main", "v26.30.0", "podLabels: null")
	type outcome struct {
		Reason      api.Reason
		Request     api.UUID
		StatefulSet bool
	}
	cases := map[string]struct {
		reason    string
		variables []string
		want      outcome
	}{
		"Default":   {"A new instance shows its StatefulSet in one pass.", nil, outcome{api.ReasonApplying, "", true}},
		"Documents": {"The Secret beside the instance is used, in its namespace.", []string{"XR=" + temporary(t, namespace+good+instance)}, outcome{api.ReasonApplying, "", true}},
		"V1alpha1": {
			"The older version is converted, with its default.",
			[]string{"XR=" + temporary(t, namespace+good+strings.Replace(instance, "cloud/v1", "cloud/v1alpha1", 1))},
			outcome{api.ReasonApplying, api.NilUUID, true},
		},
		"Placeholder": {"A placeholder gets a stand-in.", []string{"XR=" + temporary(t, namespace+secret("<key>")+instance)}, outcome{api.ReasonApplying, "", true}},
		"Absent":      {"So does a Secret that is absent.", []string{"XR=" + temporary(t, instance)}, outcome{api.ReasonApplying, "", true}},
		"RequiredPlaceholder": {
			"With REQUIRED, the function's verdict shows.",
			[]string{"XR=" + temporary(t, instance), "REQUIRED=" + temporary(t, secret("<key>"))},
			outcome{Reason: api.ReasonLicenseUnreadable},
		},
		"RequiredWins": {
			"REQUIRED replaces a Secret of placeholders.",
			[]string{"XR=" + temporary(t, namespace+secret("<key>")+instance), "REQUIRED=" + temporary(t, namespace+good)},
			outcome{api.ReasonApplying, "", true},
		},
		"NoRequired": {"Nothing stands in for a Secret.", []string{"REQUIRED="}, outcome{Reason: api.ReasonSecretMissing}},
		"NoSchemas": {
			"Without the stubs, no optional API is installed.",
			[]string{"SCHEMAS=", "XR=" + temporary(t, namespace+good+rig.Manifest("main", "v26.30.0", "internalCertificateSpec: {issuerRef: {name: ca}}"))},
			outcome{Reason: api.ReasonAPIMissing},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mz, composed := render(t, tc.variables...)
			got := outcome{mz.Status.Reason, mz.Spec.RequestRollout, strings.Contains(outline(mz, composed), "\nStatefulSet ")}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("%s\n%s\n-want +got:\n%s", tc.reason, mz.Status.Message, diff)
			}
		})
	}
}

func TestValidate(t *testing.T) {
	validate := func(path string) (string, error) {
		stdout, stderr, err := run(t, "crossplane", "resource", "validate", "package/xrd.yaml", path, "--crossplane-image=", "--cache-dir", t.TempDir())
		return stdout + stderr, err
	}
	accepted := []string{temporary(t, rig.Manifest("main", "v26.30.0", "podLabels: null\nenableRbac: null\nauthenticatorKind: null\nrolloutSoak: null"))}
	for _, name := range folders(t) {
		accepted = append(accepted, "examples/"+name+"/xr.yaml")
	}
	if said, err := validate(strings.Join(accepted, ",")); err != nil || !strings.Contains(said, fmt.Sprintf("%d success", len(accepted))) {
		t.Errorf("The examples, and explicit nulls: %v\n%s", err, said)
	}
	for spec, path := range map[string]string{
		"authenticatorKind: Kerberos":                    "spec.authenticatorKind",
		"rolloutRequestTimeout: a week":                  "spec.rolloutRequestTimeout",
		"environmentdExtraArgs: [--deploy-generation=9]": "spec.environmentdExtraArgs[0]",
		"podLabels: {materialize.cloud/name: other}":     "spec.podLabels",
		"console: {service: {type: LoadBalancer}}":       "spec.console.service.type",
		"balancerdReplica: 3":                            "spec.balancerdReplica",
	} {
		if said, err := validate(temporary(t, rig.Manifest("main", "v26.30.0", spec))); err == nil || !strings.Contains(said, path) {
			t.Errorf("Want %q refused at %s, got %v\n%s", spec, path, err, said)
		}
	}
}
