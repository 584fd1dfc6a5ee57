package rig

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/test/rig/kubelet"
)

const (
	// FunctionName is the name of the Function, of its program and of its image.
	FunctionName = "function-materialize"
	// FunctionImage is what the function gives its Jobs. Nothing pulls it.
	FunctionImage = "registry.example.com/" + FunctionName + ":v0.0.0"
	// FunctionRevision is the one that Install serves.
	FunctionRevision = FunctionName + "-rig"
)

// FunctionRevisions is Crossplane's resource of that name.
var FunctionRevisions = schema.GroupVersionResource{Group: "pkg.crossplane.io", Version: "v1", Resource: "functionrevisions"}

// Both are paused, so that the package manager leaves them alone.
const functionPackage = `
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: ` + FunctionName + `
  annotations: {crossplane.io/paused: "true"}
spec:
  package: ` + FunctionImage + `
---
apiVersion: pkg.crossplane.io/v1
kind: FunctionRevision
metadata:
  name: ` + FunctionRevision + `
  annotations: {crossplane.io/paused: "true"}
  labels: {pkg.crossplane.io/package: ` + FunctionName + `}
spec:
  desiredState: Active
  image: ` + FunctionImage + `
  revision: 1
`

// What the package manager would say of the Function.
const functionHealth = `{"status": {"conditions": [
  {"type": "Installed", "status": "True", "reason": "ActivePackageRevision", "lastTransitionTime": "2026-01-01T00:00:00Z"},
  {"type": "Healthy", "status": "True", "reason": "HealthyPackageRevision", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}}`

// Install applies the RBAC, XRD and Composition in package/, and serves the function on PATH. It bypasses the package manager.
func (r *Rig) Install(ctx context.Context) error {
	rights, err := os.ReadFile(r.packageFile("rbac.yaml"))
	if err != nil {
		return err
	}
	if err := r.grantCrossplane(ctx, string(rights)); err != nil {
		return err
	}
	if err := r.Apply(ctx, "", functionPackage); err != nil {
		return err
	}
	if err := r.patchRevisionStatus(ctx, FunctionRevision, fmt.Sprintf(`{"capabilities":["composition"],"resolvedImage":%q}`, FunctionImage)); err != nil {
		return err
	}
	if err := r.ServeFunction(ctx, FunctionName, FunctionRevision); err != nil {
		return err
	}
	if _, err := r.Dynamic.Resource(FunctionRevisions.GroupVersion().WithResource("functions")).
		Patch(ctx, FunctionName, types.MergePatchType, []byte(functionHealth), metav1.PatchOptions{}, "status"); err != nil {
		return err
	}
	if err := r.ApplyFiles(ctx, r.packageFile("xrd.yaml"), r.packageFile("composition.yaml")); err != nil {
		return err
	}
	xrd, err := r.packageObject("xrd.yaml")
	if err != nil {
		return err
	}
	return r.AwaitCondition(ctx, xrd, "Established")
}

// ServeFunction runs program as a FunctionRevision's server, in place of the
// one before, and as what our Jobs' image runs.
func (r *Rig) ServeFunction(ctx context.Context, program, revision string) error {
	if r.Function != nil {
		r.Function.Stop()
	}
	ports, err := freePorts(ctx, 2)
	if err := errors.Join(err, r.issueLoopback(r.path("function"))); err != nil {
		return err
	}
	address := net.JoinHostPort(loopback, ports[0])
	r.FunctionMetrics = "http://" + net.JoinHostPort(loopback, ports[1]) + "/metrics"
	r.Pods.Register(FunctionName, kubelet.Exec(program))
	r.Function, err = r.run(program, []string{"REVISION_NAME=" + revision, "TLS_SERVER_CERTS_DIR=" + r.path("function")},
		"--address", address, "--metrics-address", net.JoinHostPort(loopback, ports[1]))
	if err != nil {
		return err
	}
	if err := whileRunning(ctx, r.Function, listening(address)); err != nil {
		return err
	}
	r.FunctionAddress = address
	return r.SendCallsTo(ctx, revision, address)
}

// SendCallsTo tells Crossplane where a FunctionRevision is served.
func (r *Rig) SendCallsTo(ctx context.Context, revision, address string) error {
	return r.patchRevisionStatus(ctx, revision, fmt.Sprintf(`{"endpoint":%q}`, address))
}

// SetSettings gives a namespace a Composition of its own, whose input has these
// Helm values. Instances that Apply creates there afterwards use it.
func (r *Rig) SetSettings(ctx context.Context, namespace, values string) error {
	composition, err := r.packageObject("composition.yaml")
	if err != nil {
		return err
	}
	var input map[string]any
	if err := yaml.Unmarshal([]byte("apiVersion: materialize.fn.crossplane.io/v1beta1\nkind: Settings\n"+values), &input); err != nil {
		return err
	}
	composition.SetName(namespace)
	step := map[string]any{"step": "materialize", "functionRef": map[string]any{"name": FunctionName}, "input": input}
	if err := unstructured.SetNestedSlice(composition.Object, []any{step}, "spec", "pipeline"); err != nil {
		return err
	}
	r.compositions.Store(namespace, true)
	return r.ApplyObject(ctx, composition)
}

func (r *Rig) patchRevisionStatus(ctx context.Context, revision, status string) error {
	_, err := r.Dynamic.Resource(FunctionRevisions).Patch(ctx, revision, types.MergePatchType, []byte(`{"status":`+status+`}`), metav1.PatchOptions{}, "status")
	return err
}

func (r *Rig) packageFile(name string) string { return filepath.Join(r.Root, "package", name) }

func (r *Rig) packageObject(name string) (*unstructured.Unstructured, error) {
	manifest, err := os.ReadFile(r.packageFile(name))
	if err != nil {
		return nil, err
	}
	o := &unstructured.Unstructured{}
	return o, yaml.Unmarshal(manifest, o)
}
