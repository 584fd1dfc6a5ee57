package install_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

const (
	namespace  = "materialize"
	definition = api.Plural + "." + api.Group

	// The null must get through Helm and the API server to remove a default.
	operatorValues = `
operator:
  cloudProvider: {type: generic, region: from-values}
clusterd:
  swapNodeSelector: {materialize.cloud/swap: null}
storage:
  storageClass: {create: true, name: scratch, provisioner: local.csi.example.com}
`
)

// TestManual follows docs/install.md from top to bottom, with a client writing to an instance meanwhile.
func TestManual(t *testing.T) {
	s, ctx := newSite(t, operatorValues), t.Context()
	s.version = "v0.1.0"
	s.follow("Publish")
	s.follow("Install", s.runPackage)

	in, err := s.CreateInstance(ctx, namespace, "v26.30.0", "")
	check(t, err)
	s.valuesArrived(in)
	s.user.must(t, "kubectl", "materialize", "doctor", "--all-namespaces")
	writer, err := in.StartWriter(ctx)
	check(t, err)
	s.upgrade(in, writer, "v26.31.0", 2)
	s.awaitMetric(`function_materialize_cutover_duration_seconds_count 1`)
	s.awaitMetric(`function_materialize_instance_phase{instance_name="main",instance_namespace="materialize",phase="Applied"} 1`)
	pods := s.settledPods()

	s.version = "v0.1.1"
	s.follow("Publish")
	s.follow("Upgrade", s.runPackage)
	s.follow("Deletion protection")
	_, err = in.AwaitApplied(ctx, "v26.31.0")
	check(t, err)
	s.protectionHolds()

	s.follow("Uninstall")
	s.Function.Stop()
	s.awaitUnsynced(in)
	s.protectionHolds()
	s.user.must(t, "kubectl", "get", "storageclass", "scratch")
	s.user.must(t, "kubectl", "wait", "functionrevisions", "--all", "--for=delete", "--timeout=3m")
	s.follow("Install", s.runPackage)
	_, err = in.Await(ctx, func(mz *api.Materialize) bool { return meta.IsStatusConditionTrue(mz.Status.Conditions, "Synced") })
	check(t, err)
	if diff := cmp.Diff(pods, s.settledPods()); diff != "" {
		t.Errorf("Pods after upgrading, protecting, uninstalling and installing: -before +after:\n%s", diff)
	}
	s.upgrade(in, writer, "v26.32.0", 3)
	writes, err := writer.Finish(ctx)
	check(t, err)
	if writes.Lost > 0 {
		t.Errorf("%d of %d acknowledged writes are lost", writes.Lost, writes.Acknowledged)
	}

	check(t, in.Patch(ctx, "spec: {deletionProtection: false}"))
	s.awaitDeletion("", "namespace", namespace)
	s.follow("Uninstall")
	s.follow("Remove everything")
	s.user.must(t, "kubectl", "wait", "crd/"+definition, "--for=delete", "--timeout=3m")
}

func (s *site) valuesArrived(in *rig.Instance) {
	s.t.Helper()
	mz, err := in.AwaitApplied(s.t.Context(), "v26.30.0")
	check(s.t, err)
	args := s.user.must(s.t, "kubectl", "get", "pod", "-n", namespace, mz.Status.Record.Identity.Pod(1), "-o", "jsonpath={.spec.containers[0].args}")
	for text, want := range map[string]bool{"generic-from-values-": true, "ephemeral-volume-class=scratch": true, "materialize.cloud/swap": false} {
		if strings.Contains(args, text) != want {
			s.t.Errorf("Want %q in environmentd's arguments to be %t: %s", text, want, args)
		}
	}
}

// upgrade holds the rollout at its approval, to see that the Job runs the package's own image.
func (s *site) upgrade(in *rig.Instance, writer *rig.Writer, version string, generation int64) {
	s.t.Helper()
	ctx := s.t.Context()
	check(s.t, in.Patch(ctx, fmt.Sprintf("spec: {environmentdImageRef: %q, rolloutStrategy: ManuallyPromote}", rig.Image(version))))
	mz, err := in.Await(ctx, func(mz *api.Materialize) bool { return mz.Status.Phase == api.PhaseReadyToPromote })
	check(s.t, err)
	images := strings.Fields(s.user.must(s.t, "kubectl", "get", "jobs", "-n", namespace, "-o", "jsonpath={..containers[0].image}"))
	if diff := cmp.Diff([]string{s.image()}, slices.Compact(images)); diff != "" {
		s.t.Errorf("The Jobs' image: -want +got:\n%s", diff)
	}
	check(s.t, in.Patch(ctx, fmt.Sprintf("metadata: {annotations: {%s: %q}}", api.AnnotationApprove, mz.Status.CandidateID)))
	_, err = in.AwaitApplied(ctx, version)
	check(s.t, err)
	check(s.t, writer.Await(ctx, generation))
	// balancerd follows a pass after Applied.
	s.user.must(s.t, "kubectl", "wait", "-n", namespace, "deployment/"+mz.Status.Record.Identity.Name("balancerd"), "--timeout=3m",
		"--for=jsonpath={.spec.template.spec.containers[0].image}=materialize/balancerd:"+version)
}

// settledPods returns the pods' UIDs, once the last rollout has left nothing behind.
func (s *site) settledPods() map[string]types.UID {
	s.t.Helper()
	for _, deployment := range strings.Fields(s.user.must(s.t, "kubectl", "get", "deployments", "-n", namespace, "-o", "name")) {
		s.user.must(s.t, "kubectl", "rollout", "status", "-n", namespace, deployment, "--timeout=3m")
	}
	uids := map[string]types.UID{}
	check(s.t, rig.Eventually(s.t.Context(), func(ctx context.Context) error {
		pods, err := s.Kube.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		clear(uids)
		for _, pod := range pods.Items {
			if pod.DeletionTimestamp != nil || pod.Labels["job-name"] != "" || strings.Contains(pod.Name, "environmentd-1-") || strings.Contains(pod.Name, "gen-1-") {
				return fmt.Errorf("pod %s is still there", pod.Name)
			}
			uids[pod.Name] = pod.UID
		}
		return nil
	}))
	return uids
}

func (s *site) protectionHolds() {
	s.t.Helper()
	s.awaitDeletion("protected from deletion", "mzs", "main", "-n", namespace)
	s.awaitDeletion("protected from deletion", api.Plural+".v1alpha1."+api.Group, "main", "-n", namespace, "--cascade=foreground")
	s.awaitDeletion("protected Materialize main", "namespace", namespace)
	s.awaitDeletion("allow-deletion", "xrd", definition)
	s.awaitDeletion("allow-deletion", "crd", definition)
	s.awaitDeletion("", "namespace", rig.CrossplaneNamespace)
	s.awaitDeletion("", "crd", "functions.pkg.crossplane.io")
}

// awaitDeletion waits until the API server would refuse a deletion with these words or, with none, allow it.
func (s *site) awaitDeletion(refusal string, what ...string) {
	s.t.Helper()
	check(s.t, rig.Eventually(s.t.Context(), func(ctx context.Context) error {
		_, err := s.Kubectl(ctx, append([]string{"delete", "--dry-run=server"}, what...)...)
		switch {
		case refusal == "":
			return err
		case err == nil:
			return fmt.Errorf("%v can be deleted", what)
		case strings.Contains(err.Error(), refusal):
			return nil
		}
		return err
	}))
}

// awaitUnsynced makes Crossplane go over the instance with no Composition, function or rights.
func (s *site) awaitUnsynced(in *rig.Instance) {
	s.t.Helper()
	check(s.t, in.Patch(s.t.Context(), "metadata: {labels: {touched: once}}"))
	_, err := in.Await(s.t.Context(), func(mz *api.Materialize) bool { return meta.IsStatusConditionFalse(mz.Status.Conditions, "Synced") })
	check(s.t, err)
}

func (s *site) awaitMetric(line string) {
	s.t.Helper()
	check(s.t, rig.Eventually(s.t.Context(), func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.FunctionMetrics, nil)
		if err != nil {
			return err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		if err == nil && !strings.Contains(string(page), "\n"+line+"\n") {
			return fmt.Errorf("the metrics lack %s", line)
		}
		return err
	}))
}
