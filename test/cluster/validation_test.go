package cluster

import (
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

// dryRun asks the API server whether it would create an object in the subject's namespace.
func (s *subject) dryRun(o *unstructured.Unstructured) error {
	_, err := s.wouldStore(o)
	return err
}

func (s *subject) wouldStore(o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	o.SetNamespace(s.Namespace)
	var client dynamic.ResourceInterface
	s.eventually(func() (err error) {
		client, err = s.rig.Client(o)
		return err
	})
	return client.Create(s.t.Context(), o, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict})
}

// inEachVersion gives the API server's verdict on a spec, whose fields replace the smallest instance's.
func (s *subject) inEachVersion(spec string, judge func(version string, err error)) {
	s.t.Helper()
	for _, version := range []string{api.Version, "v1alpha1"} {
		fields := map[string]any{"environmentdImageRef": rig.Image(firstVersion), "backendSecretName": rig.BackendSecret}
		s.must(yaml.Unmarshal([]byte(spec), &fields))
		judge(version, s.dryRun(&unstructured.Unstructured{Object: map[string]any{
			"apiVersion": api.Group + "/" + version, "kind": api.Kind, "metadata": map[string]any{"name": s.Name}, "spec": fields,
		}}))
	}
}

func TestAPIServerRefuses(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	for name, tc := range map[string]struct{ reason, spec, path string }{
		"Timeout":        {"The operator would silently use 24 hours.", "rolloutRequestTimeout: soon", "spec.rolloutRequestTimeout"},
		"Strategy":       {"There are three.", "rolloutStrategy: Canary", "spec.rolloutStrategy"},
		"Request":        {"A request is a UUID.", "requestRollout: again", "spec.requestRollout"},
		"Image":          {"No registry takes a space.", "environmentdImageRef: 'environmentd: v26.1.0'", "spec.environmentdImageRef"},
		"DigestAlone":    {"The flags depend on the version.", "environmentdImageRef: r.example:443/environmentd@sha256:ab", "spec.environmentdVersion"},
		"Version":        {"A version has three numbers.", "environmentdVersion: v26.1", "spec.environmentdVersion"},
		"SecretName":     {"No Secret can have it.", "backendSecretName: Backend", "spec.backendSecretName"},
		"Generation":     {"It would override the function's own.", "environmentdExtraArgs: [--a, --deploy-generation=9]", "spec.environmentdExtraArgs[1]"},
		"EnvironmentID":  {"It would point at another catalog.", "environmentdExtraArgs: [--environment-id, other]", "spec.environmentdExtraArgs[0]"},
		"ClusterdLabel":  {"clusterd would join the Service.", "environmentdExtraArgs: [--orchestrator-kubernetes-service-label=materialize.cloud/name=x]", "spec.environmentdExtraArgs[0]"},
		"Variable":       {"environmentd reads each flag from a variable too.", "environmentdExtraEnv: [{name: MZ_PERSIST_BLOB_URL, value: x}]", "spec.environmentdExtraEnv[0].name"},
		"Selector":       {"It would take the pod out of its Services.", "podLabels: {materialize.cloud/name: other}", "spec.podLabels"},
		"TemplateLabel":  {"So would this.", "balancerd: {podTemplate: {metadata: {labels: {pod-template-hash: x}}}}", "spec.balancerd.podTemplate.metadata.labels"},
		"Annotation":     {"The pod would lie about its generation.", "podAnnotations: {materialize.cloud/generation: '9'}", "spec.podAnnotations"},
		"CommonMetadata": {"It would give every Job go.", "commonMetadata: {annotations: {materialize.cloud/go: 'true'}}", "spec.commonMetadata.annotations"},
		"Quantity":       {"The unit is Gi.", "environmentdResourceRequirements: {limits: {memory: 4GB}}", "spec.environmentdResourceRequirements.limits.memory"},
		"TwoParameters":  {"environmentd follows one file.", "{systemParameters: {}, systemParameterConfigmapName: own}", "spec.systemParameters"},
		"KeySize":        {"cert-manager would never issue it.", "internalCertificateSpec: {privateKeyAlgorithm: RSA, privateKeySize: 256}", "spec.internalCertificateSpec.privateKeySize"},
		"Lifetime":       {"cert-manager knows no days.", "consoleExternalCertificateSpec: {duration: 90d}", "spec.consoleExternalCertificateSpec.duration"},
		"Exposure":       {"Anyone could use the database.", "console: {service: {type: LoadBalancer}}", "spec.console.service.type"},
		"SourceRanges":   {"They would guard nothing.", "balancerd: {service: {loadBalancerSourceRanges: [10.0.0.0/8]}}", "spec.balancerd.service"},
		"Recreate":       {"A Deployment has one strategy.", "console: {strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}}}", "spec.console.strategy.rollingUpdate"},
		"File":           {"A mount needs an absolute path.", "environmentd: {files: {ca.crt: text}}", "spec.environmentd.files"},
		"Peer":           {"The policy would be refused, and its pods left open.", "network: {sql: [{}]}", "spec.network.sql[0]"},
		"TooMany":        {"Lists have limits.", "environmentdExtraArgs: [" + strings.Repeat("--a,", 257) + "]", "spec.environmentdExtraArgs"},
	} {
		s.inEachVersion(tc.spec, func(version string, err error) {
			if !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), tc.path+":") {
				t.Errorf("%s in %s: %s\nGot %v, want a refusal that names %s", name, version, tc.reason, err, tc.path)
			}
		})
	}
}

func TestAPIServerAccepts(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	each := func(value string, fields ...string) string {
		return strings.Join(fields, ": "+value+"\n") + ": " + value
	}
	objects := []string{
		"podLabels", "podAnnotations", "serviceAccountLabels", "commonMetadata", "systemParameters", "internalCertificateSpec",
		"environmentdResourceRequirements", "environmentd", "clusterd", "balancerd", "console", "jobs", "network",
	}
	texts := []string{"environmentdVersion", "serviceAccountName", "systemParameterConfigmapName", "balancerdConfigmapName"}
	for name, spec := range map[string]string{
		"Null":  each("null", append(append([]string{"environmentdExtraArgs", "environmentdExtraEnv", "authenticatorKind", "allowUnauthenticatedExposure"}, objects...), texts...)...),
		"Empty": each("{}", objects...) + "\n" + each("''", texts...),
		"NullWithin": `{systemParameters: null, systemParameterConfigmapName: own, commonMetadata: {labels: null},
			internalCertificateSpec: {privateKeyAlgorithm: RSA, privateKeySize: null}, network: {sql: [{ipBlock: null, podSelector: {}}]},
			balancerd: {files: null, strategy: {type: Recreate, rollingUpdate: null}, service: {type: null, loadBalancerSourceRanges: null}}, console: {service: null}}`,
		"SimilarNames":  "{environmentdExtraArgs: [--environment-id-file=a, '', -x], podLabels: {app: a, materialize.cloud/swap: b}}",
		"TagAndDigest":  "environmentdImageRef: r.example:443/environmentd:v26.1.0@sha256:ab",
		"StatedVersion": "{environmentdImageRef: environmentd@sha256:ab, environmentdVersion: v26.1.0-rc.1}",
		"Authenticated": "{authenticatorKind: Oidc, balancerd: {service: {type: LoadBalancer, loadBalancerSourceRanges: ['2001:db8::/32']}}}",
		"OwnersWord":    "{allowUnauthenticatedExposure: true, console: {service: {type: LoadBalancer}}}",
	} {
		s.inEachVersion(strings.ReplaceAll(spec, "\t", " "), func(version string, err error) {
			if err != nil {
				t.Errorf("%s in %s: %v", name, version, err)
			}
		})
	}
}
