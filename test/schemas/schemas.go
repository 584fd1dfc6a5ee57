// Package schemas has the CRDs of the third-party kinds that the function composes.
package schemas

import (
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

//go:embed podidentityassociation.yaml
var podIdentityAssociation string

// sources are files of the modules that tools/schemas pins.
var sources = map[string]struct{ module, file string }{
	"Certificate": {
		"github.com/cert-manager/cert-manager",
		"deploy/crds/cert-manager.io_certificates.yaml",
	},
	"IAMPolicyMember": {
		"github.com/GoogleCloudPlatform/k8s-config-connector",
		"config/crds/resources/apiextensions.k8s.io_v1_customresourcedefinition_iampolicymembers.iam.cnrm.cloud.google.com.yaml",
	},
	"SecretProviderClass": {
		"sigs.k8s.io/secrets-store-csi-driver",
		"config/crd/bases/secrets-store.csi.x-k8s.io_secretproviderclasses.yaml",
	},
	"SecurityGroupPolicy": {
		"github.com/aws/amazon-vpc-resource-controller-k8s",
		"config/crd/bases/vpcresources.k8s.aws_securitygrouppolicies.yaml",
	},
}

// CRD returns a kind's CustomResourceDefinition as YAML. Call it from a package two folders below the top.
func CRD(tb testing.TB, kind string) string {
	tb.Helper()
	if kind == "PodIdentityAssociation" {
		return podIdentityAssociation
	}
	source, ok := sources[kind]
	if !ok {
		tb.Fatalf("No CRD is known for the kind %s", kind)
	}
	out, err := exec.CommandContext(tb.Context(), "go", "-C", "../../tools/schemas", "mod", "download", "-json", source.module).Output()
	var module struct {
		Dir string `json:"Dir"`
	}
	if err != nil || json.Unmarshal(out, &module) != nil {
		tb.Fatalf("Cannot download %s: %v\n%s", source.module, err, out)
	}
	crd, err := os.ReadFile(filepath.Join(module.Dir, source.file))
	if err != nil {
		tb.Fatal(err)
	}
	return string(crd)
}
