package cluster

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/test/rig/kubelet"
)

// awaitField waits until an object exists and a JSONPath of it has a value.
func (s *subject) awaitField(object, path, want string) {
	s.t.Helper()
	s.eventually(func() error {
		got, err := s.rig.Kubectl(s.t.Context(), "get", "-n", s.Namespace, object, "-o=jsonpath={"+path+"}")
		if err == nil && got != want {
			return fmt.Errorf("%s of %s is %q, want %q", path, object, got, want)
		}
		return err
	})
}

func TestAutoscalerKeepsItsCount(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	s.awaitOnly(1)
	balancerd := "deployment/" + s.id.Name("balancerd")

	s.patch("spec: {balancerd: {autoscaled: true}}")
	s.reconcile()
	s.same("Replicas at the handover", "2", s.field(balancerd, ".spec.replicas"))

	s.kubectl("scale", balancerd, "--replicas=3")
	s.patch("spec: {balancerd: {strategy: {rollingUpdate: {maxSurge: 1}}}}")
	s.awaitField(balancerd, ".spec.strategy.rollingUpdate.maxSurge", "1")
	s.same("Replicas after an edit", "3", s.field(balancerd, ".spec.replicas"))
	s.awaitField("poddisruptionbudget/"+s.id.Name("balancerd"), ".spec.maxUnavailable", "1")
}

func TestFrontEndFieldsThatCannotBeEdited(t *testing.T) {
	t.Parallel()
	s := installed(t, "authenticatorKind: Password\nbalancerd: {service: {type: LoadBalancer, annotations: {scheme: internal}}}")
	s.awaitOnly(1)
	console := "deployment/" + s.id.Name("console")

	s.patch("spec: {console: {strategy: {type: Recreate}}, balancerd: {service: {loadBalancerClass: example.com/nlb}}}")
	s.awaitField(console, ".spec.strategy.type", "Recreate")
	s.awaitField("services", `.items[?(@.metadata.annotations.scheme=="internal")].spec.loadBalancerClass`, "example.com/nlb")
	s.awaitField("services", `.items[?(@.spec.type=="LoadBalancer")].spec.type`, "LoadBalancer")

	// As if an earlier release had selected on a label that our pods lack.
	s.annotate("crossplane.io/paused", "true")
	s.awaitField("materialize/"+s.Name, `.status.conditions[?(@.type=="Synced")].reason`, "ReconcilePaused")
	earlier := s.objects()["Deployment/"+s.id.Name("console")]
	s.must(unstructured.SetNestedField(earlier.Object, "yes", "spec", "selector", "matchLabels", "earlier"))
	s.must(unstructured.SetNestedField(earlier.Object, "yes", "spec", "template", "metadata", "labels", "earlier"))
	manifest, err := earlier.MarshalJSON()
	s.must(err)
	s.kubectl("replace", "--force", "-f", s.file(string(manifest)))
	s.annotate("crossplane.io/paused", "false")

	s.awaitField(console, ".spec.selector.matchLabels.earlier", "")
	s.awaitOnly(1)
	s.servedBy(1)
}

func TestFrontEndKeepsItsFilesUntilItIsUpdated(t *testing.T) {
	t.Parallel()
	s := installed(t, "consoleReplicas: 1\nconsole: {files: {/etc/banner: first}}")
	s.awaitOnly(1)
	files := "ConfigMap/" + s.id.Name("console-files-")
	first := s.objectLike(files)

	schedule := s.rig.Pods.Inject(kubelet.Unschedulable, s.Namespace, s.id.Name("console"))
	s.patch("spec: {console: {files: {/etc/banner: second}}}")
	s.awaitField("deployment/"+s.id.Name("console"), ".status.replicas", "2")
	s.reconcile()
	s.same("The old pod's file", "first", s.field(first, ".data.*"))

	schedule()
	s.awaitGone(func(o *unstructured.Unstructured) bool { return o.GetKind()+"/"+o.GetName() == first })
	s.same("The new pod's file", "second", s.field(s.objectLike(files), ".data.*"))
}
