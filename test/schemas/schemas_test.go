package schemas

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/input"
)

// Between them, these set every field that reaches a third-party kind.
var specs = []string{`
cloudIdentity:
  eks: {clusterName: c, roleArn: "arn:aws:iam::111122223333:role/r"}
  securityGroupIds: [sg-0123456789abcdef0]
internalCertificateSpec: {issuerRef: {name: i}}
balancerdExternalCertificateSpec: {issuerRef: {name: i}, dnsNames: [sql.example.com]}
consoleExternalCertificateSpec:
  issuerRef: {name: i, kind: ClusterIssuer, group: cert-manager.io}
  dnsNames: [console.example.com]
  duration: 2160h
  renewBefore: 360h
  privateKeyAlgorithm: RSA
  secretTemplate: {labels: {a: b}, annotations: {c: d}}
`, `
cloudIdentity: {gke: {serviceAccount: mz@project.iam.gserviceaccount.com}}
backendSecretProvider:
  provider: gcp
  parameters: {secrets: "[]"}
  keys: {metadata_backend_url: m, persist_backend_url: p, license_key: l}
`}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// faults returns what the API server would refuse or drop, by its own code.
func faults(t *testing.T, o *unstructured.Unstructured) []string {
	t.Helper()
	var crd apiextensionsv1.CustomResourceDefinition
	must(t, yaml.Unmarshal([]byte(CRD(t, o.GetKind())), &crd))
	i := slices.IndexFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return v.Served && crd.Spec.Group+"/"+v.Name == o.GetAPIVersion()
	})
	if i < 0 {
		return []string{o.GetAPIVersion() + " is not served"}
	}
	var props apiextensions.JSONSchemaProps
	must(t, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[i].Schema.OpenAPIV3Schema, &props, nil))
	structural, err := schema.NewStructural(&props)
	must(t, err)
	validator, _, err := validation.NewSchemaValidator(&props)
	must(t, err)

	found := pruning.PruneWithOptions(o.Object, structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	for _, err := range validation.ValidateCustomResource(nil, o.Object, validator) {
		found = append(found, err.Error())
	}
	return found
}

func TestThirdPartyKindsFitTheirSchemas(t *testing.T) {
	settings, _, err := input.Parse(nil)
	must(t, err)
	checked := map[string]bool{}
	for _, spec := range specs {
		in := &compose.Instance{Name: "main", Namespace: "ns", Identity: api.Identity{ResourceID: "0123456789"}, Settings: settings}
		must(t, yaml.UnmarshalStrict([]byte("environmentdImageRef: materialize/environmentd:v26.30.0\nbackendSecretName: backend"+spec), &in.Spec))
		errs, _ := in.Validate()
		must(t, errs.ToAggregate())
		objects := in.Shared(nil)
		if in.Spec.BackendSecretProvider != nil {
			objects = append(objects, in.SecretSync()...)
		}
		for _, typed := range objects {
			if scheme.Scheme.Recognizes(typed.GetObjectKind().GroupVersionKind()) {
				continue
			}
			text, err := json.Marshal(typed)
			must(t, err)
			o := &unstructured.Unstructured{}
			must(t, o.UnmarshalJSON(text))
			checked[o.GetKind()] = true
			if found := faults(t, o); len(found) > 0 {
				t.Errorf("%s %s: %q", o.GetKind(), o.GetName(), found)
			}
			must(t, unstructured.SetNestedField(o.Object, "x", "spec", "misspelt"))
			if !slices.Contains(faults(t, o), "spec.misspelt") {
				t.Errorf("The schema of %s takes any field, so it checks nothing", o.GetKind())
			}
		}
	}
	want := []string{"Certificate", "IAMPolicyMember", "PodIdentityAssociation", "SecretProviderClass", "SecurityGroupPolicy"}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(checked))); diff != "" {
		t.Errorf("Kinds checked: -want +got:\n%s", diff)
	}
}
