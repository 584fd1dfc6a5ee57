package compose_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/internal/cli/admission"
)

// What is reserved is written twice, in CEL and in Go, since crossplane render applies no CEL.
func TestXRDAndFunctionReserveTheSame(t *testing.T) {
	refused := map[string]bool{
		"environmentdExtraEnv: [{name: HOSTNAME}]":      true,
		"environmentdExtraEnv: [{name: MZ_LOG_FORMAT}]": false,
		"environmentdExtraArgs: [--tls-modern]":         false,
	}
	for flag := range compose.ReservedFlags {
		refused["environmentdExtraArgs: [--"+flag+"=a=b]"] = true
		refused["environmentdExtraArgs: [--"+flag+", a]"] = true
		refused["environmentdExtraEnv: [{name: MZ_"+strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))+"}]"] = true
	}
	for label, selects := range map[string]bool{
		api.LabelName: true, api.LabelApp: true, api.LabelResourceID: true, api.LabelEnvironmentID: true, api.LabelCloudIdentity: true,
		api.LabelOrganizationName: true, api.LabelOrganizationNamespace: true,
		"environmentd.materialize.cloud/service-id": true, "cluster.environmentd.materialize.cloud/generation": true,
		"statefulset.kubernetes.io/pod-name": true, "controller-revision-hash": true, "pod-template-hash": true,
		"batch.kubernetes.io/job-name": true, "job-name": true, "controller-uid": true,
		"app": false, "materialize.cloud/swap": false, "example.com/job-name": false,
	} {
		refused["podLabels: {"+label+": a}"] = selects
		refused["jobs: {podTemplate: {metadata: {labels: {"+label+": a}}}}"] = selects
	}

	for spec, want := range refused {
		in := instance(t, spec, "")
		errs, _ := in.Validate()
		_, err := admission.Admit(t.Context(), &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": api.APIVersion, "kind": api.Kind, "metadata": map[string]any{"name": in.Name, "namespace": in.Namespace},
			"spec": decode[any](t, asJSON(t, in.Spec)),
		}})
		same(t, "Whether the XRD and the function refuse "+spec, []bool{want, want}, []bool{err != nil, len(errs) > 0})
	}
}
