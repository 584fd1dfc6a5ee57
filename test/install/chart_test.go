package install_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/input"
	manifests "github.com/function-materialize/function-materialize/package"
	"github.com/function-materialize/function-materialize/test/rig"
)

// template returns the chart's last object of each kind.
func template(t *testing.T, values string) (map[string]*unstructured.Unstructured, error) {
	t.Helper()
	rig.RequirePrograms(t, "helm")
	manifest, err := shell{dir: root}.run(t.Context(), "helm", "template", "package/chart",
		"--values", write(t, filepath.Join(t.TempDir(), "values.yaml"), values))
	if err != nil {
		return nil, err
	}
	objects, err := rig.Decode(manifest)
	byKind := map[string]*unstructured.Unstructured{}
	for _, o := range objects {
		byKind[o.GetKind()] = o
	}
	return byKind, err
}

func inputOf(composition *unstructured.Unstructured) map[string]any {
	steps, _, _ := unstructured.NestedSlice(composition.Object, "spec", "pipeline")
	return steps[0].(map[string]any)["input"].(map[string]any)
}

func decode(t *testing.T, text string) (value map[string]any) {
	t.Helper()
	check(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

const withPackage = "\nfunction: {package: registry.example.com/function-materialize:v1}\n"

func TestChartValues(t *testing.T) {
	const settings = "apiVersion: " + input.APIVersion + "\nkind: " + input.Kind + "\n"
	cases := map[string]struct {
		reason, values string
		// wantClass is the StorageClass's parameters, when there is one.
		wantInput, wantClass, wantError string
	}{
		"NoValues":  {reason: "The chart has no defaults of the function's.", values: withPackage},
		"NoPackage": {reason: "There is no address to fall back on.", wantError: "Set function.package"},
		"Text": {
			reason:    "Values are not templates, and keep their types and their nulls.",
			values:    withPackage + "schedulerName: '{{ fail }}'\noperator: {accountID: 123456789012, tag: '007', gone: null}",
			wantInput: "schedulerName: '{{ fail }}'\noperator: {accountID: 123456789012, tag: '007', gone: null}",
		},
		"ExistingClass": {
			reason:    "A name alone creates nothing.",
			values:    withPackage + "storage: {storageClass: {name: fast}}",
			wantInput: "storage: {storageClass: {name: fast}}",
		},
		"NewClass": {
			reason:    "Parameters merge into the operator's, and become text.",
			values:    withPackage + "storage: {storageClass: {name: fast, create: true, provisioner: csi.example.com, parameters: {iops: 3000000, fsType: null}}}",
			wantInput: "storage: {storageClass: {name: fast}}",
			wantClass: "{storage: lvm, volgroup: instance-store-vg, iops: '3000000'}",
		},
		"NoProvisioner": {
			reason:    "The API server's refusal would come halfway through the install.",
			values:    withPackage + "storage: {storageClass: {name: fast, create: true}}",
			wantError: "needs storage.storageClass.provisioner",
		},
		"NoStorage": {reason: "A section with its keys commented out is null.", values: withPackage + "storage:"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			objects, err := template(t, tc.values)
			if tc.wantError != "" {
				if err == nil || !strings.Contains(err.Error(), tc.wantError) {
					t.Errorf("%s\nWant an error with %q, got %v", tc.reason, tc.wantError, err)
				}
				return
			}
			check(t, err)
			got, err := json.Marshal(inputOf(objects["Composition"]))
			check(t, err)
			if diff := cmp.Diff(decode(t, settings+tc.wantInput), decode(t, string(got))); diff != "" {
				t.Errorf("%s\nInput: -want +got:\n%s", tc.reason, diff)
			}
			var parameters map[string]any
			if class := objects["StorageClass"]; class != nil {
				parameters, _, _ = unstructured.NestedMap(class.Object, "parameters")
			}
			if diff := cmp.Diff(decode(t, tc.wantClass), parameters); diff != "" {
				t.Errorf("%s\nStorageClass: -want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestChartTakesPublishedValues(t *testing.T) {
	files, _ := filepath.Glob(root + "/../shared/manifests/values-*.yaml")
	if len(files) == 0 {
		t.Skip("There are no published values beside the project")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			objects, err := template(t, read(t, file)+withPackage)
			check(t, err)
			values, err := json.Marshal(inputOf(objects["Composition"]))
			check(t, err)
			_, _, err = input.Parse(values)
			check(t, err)
		})
	}
}

func TestRightsAreNamed(t *testing.T) {
	var role rbacv1.ClusterRole
	check(t, yaml.UnmarshalStrict(manifests.RBAC, &role))
	for _, rule := range role.Rules {
		for _, word := range slices.Concat(rule.APIGroups, rule.Resources, rule.Verbs) {
			if strings.Contains(word, "*") || slices.Contains([]string{"escalate", "bind", "impersonate"}, word) {
				t.Errorf("%s has %q", rule.String(), word)
			}
		}
	}
}
