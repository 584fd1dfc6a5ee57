package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/function-materialize/function-materialize/api"
)

// field returns a JSONPath of an object, given as "kind/name".
func (s *subject) field(object, path string) string {
	s.t.Helper()
	return s.kubectl("get", object, "-o=jsonpath={"+path+"}")
}

// awaitFile waits until a generation's environmentd would read this at a path.
func (s *subject) awaitFile(generation int64, path, want string) {
	s.t.Helper()
	s.eventually(func() error {
		pod, err := s.rig.Kubectl(s.t.Context(), "get", "-n", s.Namespace, "pod", s.id.Pod(generation), "-o=jsonpath={.metadata.uid}")
		if err != nil {
			return err
		}
		got, err := os.ReadFile(filepath.Join(s.rig.Dir, "pods", s.Namespace, pod, "environmentd", path))
		if err == nil && string(got) != want {
			return fmt.Errorf("%s holds %q, want %q", path, got, want)
		}
		return err
	})
}

func TestShapedPods(t *testing.T) {
	t.Parallel()
	// The namespace admits only restricted pods, and the sidecars do not say that they are.
	s := installed(t, `imagePullSecrets: [{name: mirror}]
commonMetadata: {labels: {team: data}, annotations: {owner: data}}
clusterd: {image: mirror.example/clusterd:own, nodeSelector: {pool: compute}}
jobs: &shape
  podTemplate:
    metadata: {labels: {shaped: "true"}}
    spec:
      volumes: [{name: spool, emptyDir: {}}]
      initContainers: [{name: proxy, image: materialize/clusterd:idle, restartPolicy: Always, volumeMounts: [{name: spool, mountPath: /spool}]}]
environmentd: *shape
balancerd: *shape
console: *shape`)
	s.awaitOnly(1)
	s.same("Ready sidecars", 5, strings.Count(s.kubectl("get", "pods", "-l=shaped", "-o=jsonpath={.items[*].status.initContainerStatuses[0].ready}"), "true"))
	s.mentions(s.field("pod/"+s.id.Pod(1), ".spec.containers[0].args"), "--orchestrator-kubernetes-service-node-selector=pool=compute")
	clusterd := s.objectLike("Pod/" + s.id.Name("cluster-"))
	s.same("clusterd's image", "mirror.example/clusterd:own", s.field(clusterd, ".spec.containers[0].image"))
	s.same("clusterd's pull secret", "mirror", s.field(clusterd, ".spec.imagePullSecrets[*].name"))
	for key, o := range s.objects() {
		if composed := o.GetKind() != "Pod" && !strings.Contains(key, "-cluster-"); composed != (o.GetLabels()["team"] != "" && o.GetAnnotations()["owner"] != "") {
			t.Errorf("%s has the labels %v", key, o.GetLabels())
		}
	}

	objects := s.identities()
	s.patch("spec: {environmentd: {podTemplate: {spec: {volumes: []}}}}")
	s.awaitBlocked(api.ReasonInvalidSpec, "spec.environmentd.podTemplate.spec.initContainers[0].volumeMounts[0].name")
	s.same("Objects after a mount has lost its volume", objects, s.identities())
	s.servedBy(1)
}

func TestInlineFilesStayWithTheirGeneration(t *testing.T) {
	t.Parallel()
	const path = "/etc/ssl/own.crt"
	s := installed(t, "rolloutStrategy: ManuallyPromote\nenvironmentd: {files: {"+path+": first}}")
	first := s.objectLike("ConfigMap/" + s.id.Environmentd(1) + "-files-")

	s.patch("spec: {environmentd: {files: {%s: second}}}", path)
	s.awaitFile(2, path, "second")
	s.kubectl("delete", first)
	s.kubectl("delete", "pod", s.id.Pod(1))
	s.awaitFile(1, path, "first")

	s.patch("spec: {rolloutStrategy: WaitUntilReady}")
	s.awaitOnly(2)
	s.servedBy(1, 2)
}

func TestSystemParametersApplyLive(t *testing.T) {
	t.Parallel()
	const path = "/system-params/system-params.json"
	s := installed(t, "systemParameters: {max_connections: 100}")
	runs := s.runs(1)
	s.awaitFile(1, path, `{"max_connections":100}`)

	s.patch("spec: {systemParameters: {max_connections: null, max_result_size: 10737418240}}")
	s.awaitFile(1, path, `{"max_result_size":10737418240}`)
	s.same("Highest generation", int64(1), s.awaitApplied(firstVersion).Record.Highest)
	s.same("Containers", runs, s.runs(1))
	s.servedBy(1)
}
