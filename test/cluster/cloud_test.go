package cluster

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
	"github.com/function-materialize/function-materialize/test/rig/kubelet"
	"github.com/function-materialize/function-materialize/test/schemas"
)

const googleAccount = "materialize@project.iam.gserviceaccount.com"

// serveCredentials plays the Pod Identity agent and GKE's metadata server, on loopback.
func (s *subject) serveCredentials() *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/email") {
			_, _ = io.WriteString(w, googleAccount)
			return
		}
		_, _ = io.WriteString(w, `{"AccessKeyId":"id","SecretAccessKey":"key","access_token":"token"}`)
	}))
	s.t.Cleanup(server.Close)
	return server
}

func (s *subject) installKind(kind string) {
	s.t.Helper()
	s.must(s.rig.InstallKind(s.t.Context(), schemas.CRD(s.t, kind)))
}

// awaitCount returns the objects of a resource once there are n.
func (s *subject) awaitCount(resource string, n int) (names []string) {
	s.t.Helper()
	s.eventually(func() error {
		out, err := s.rig.Kubectl(s.t.Context(), "-n", s.Namespace, "get", resource, "-o=name")
		if names = strings.Fields(out); err == nil && len(names) != n {
			return fmt.Errorf("want %d of %s, got %v", n, resource, names)
		}
		return err
	})
	return names
}

// sync plays a cloud's controller.
func (s *subject) sync(condition string, objects ...string) {
	s.t.Helper()
	for _, o := range objects {
		s.kubectl("patch", o, "--subresource=status", "--type=merge", "-p", fmt.Sprintf(`{"status":{"conditions":[{"type":%q,"status":"True"}]}}`, condition))
	}
}

func (s *subject) awaitMessage(part string) api.Status {
	s.t.Helper()
	return s.await(func(status api.Status) bool { return strings.Contains(status.Message, part) })
}

func TestEKSPodIdentity(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	agent, token := s.serveCredentials(), filepath.Join(t.TempDir(), "token")
	s.must(os.WriteFile(token, []byte("token"), 0o600))
	// This image plays EKS's webhook, which learns of an association late.
	var injects atomic.Bool
	s.rig.Pods.Register(s.Namespace, func(ctx context.Context, c *kubelet.Container) int {
		if injects.Load() {
			c.Env["AWS_CONTAINER_CREDENTIALS_FULL_URI"], c.Env["AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"] = agent.URL, token
		}
		return kubelet.Exec(rig.FunctionName)(ctx, c)
	})
	const role = "cloudIdentity: {eks: {clusterName: rig, roleArn: 'arn:aws:iam::111122223333:role/%s'}, securityGroupIds: [sg-0000000%s]}"
	s.apply(firstVersion, fmt.Sprintf("jobs: {image: registry.example.com/%s:v1}\n"+role, s.Namespace, "a", "a"))
	s.awaitBlocked(api.ReasonAPIMissing, "PodIdentityAssociation", "spec.cloudIdentity.eks")
	s.installKind("PodIdentityAssociation")
	s.installKind("SecurityGroupPolicy")

	first := s.awaitCount("podidentityassociations", 1)
	s.same("Generations before the association is synced", int64(0), s.awaitMessage("is synced").Record.Highest)
	injects.Store(true)
	s.sync("ACK.ResourceSynced", first...)
	account := s.awaitApplied(firstVersion).Record.Serving.ServiceAccount
	s.startWriter()
	s.awaitOnly(1)
	s.same("The association's account", account, s.kubectl("get", first[0], "-o=jsonpath={.spec.serviceAccount}"))
	s.same("Pods with the security groups", 2, len(strings.Fields(s.kubectl("get", "pods", "-o=name", "-l", api.LabelCloudIdentity+"="+
		s.kubectl("get", "securitygrouppolicies", "-o=jsonpath={.items[0].spec.podSelector.matchLabels.materialize\\.cloud/cloud-identity}")))))

	// Another role, whose canary fails at first.
	runs := s.runs(1)
	injects.Store(false)
	s.patch("spec: {"+role+"}", "b", "b")
	s.sync("ACK.ResourceSynced", s.awaitCount("podidentityassociations", 2)...)
	s.same("Generations while the canary fails", int64(1), s.awaitBlocked(api.ReasonCanaryFailed, "logs job/").Record.Highest)
	s.awaitCount("securitygrouppolicies", 2)
	s.same("The serving role", "arn:aws:iam::111122223333:role/a", s.kubectl("get", first[0], "-o=jsonpath={.spec.roleARN}"))
	s.kubectl("get", "serviceaccount", account)
	s.same("Containers", runs, s.runs(1))

	injects.Store(true)
	s.servedBy(1, 2)
	s.awaitOnly(2)
	s.same("The role that is left", "arn:aws:iam::111122223333:role/b", s.kubectl("get", s.awaitCount("podidentityassociations", 1)[0], "-o=jsonpath={.spec.roleARN}"))
	s.awaitCount("securitygrouppolicies", 1)
	s.same("The old account", "", s.kubectl("get", "serviceaccount", account, "--ignore-not-found"))
	s.writesNothing()
}

func TestGKEWorkloadIdentity(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	mock := s.serveCredentials().Listener.Addr().String()
	s.installKind("IAMPolicyMember")
	s.apply(firstVersion, fmt.Sprintf(`cloudIdentity: {gke: {serviceAccount: %s}}
jobs: {podTemplate: {spec: {containers: [{name: job, env: [{name: GCE_METADATA_HOST, value: %q}]}]}}}`, googleAccount, mock))
	member := s.awaitCount("iampolicymembers", 1)
	s.awaitMessage("is synced")

	// The canary may not start before it is known to call the mock, and not a real metadata server.
	schedule := s.rig.Pods.Inject(kubelet.Unschedulable, s.Namespace, s.id.Name("canary"))
	s.sync("Ready", member...)
	canary := s.awaitCount("jobs", 1)[0]
	if host := s.kubectl("get", canary, `-o=jsonpath={.spec.template.spec.containers[0].env[?(@.name=="GCE_METADATA_HOST")].value}`); host != mock {
		t.Fatalf("The canary would call %q", host)
	}
	s.same("Generations before the canary passed", int64(0), s.awaitMessage("proves").Record.Highest)
	schedule()

	account := s.awaitApplied(firstVersion).Record.Serving.ServiceAccount
	s.same("The member", fmt.Sprintf("serviceAccount:project.svc.id.goog[%s/%s]", s.Namespace, account), s.kubectl("get", member[0], "-o=jsonpath={.spec.member}"))
	s.same("The account's annotation", googleAccount, s.kubectl("get", "serviceaccount", account, `-o=jsonpath={.metadata.annotations.iam\.gke\.io/gcp-service-account}`))
	s.awaitOnly(1)

	// An identity is proven once: an upgrade does not wait for a canary.
	s.rig.Pods.Inject(kubelet.Unschedulable, s.Namespace, s.id.Name("canary"))
	s.upgrade(secondVersion)
}

func TestSecretProvider(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	s.installKind("SecretProviderClass")
	s.apply(firstVersion, "backendSecretProvider: {provider: vault, keys: {metadata_backend_url: m, persist_backend_url: p, license_key: l}}")
	s.awaitBlocked(api.ReasonSecretTaken, rig.BackendSecret)
	s.awaitCount("secretproviderclasses", 0)
	s.kubectl("delete", "secret", rig.BackendSecret)

	// Play the driver: it writes the Secret for a running pod that mounts the class, and gives it that pod's owner.
	class := s.awaitCount("secretproviderclasses", 1)[0]
	s.awaitMessage("provider has written")
	var holder corev1.Pod
	s.eventually(func() error {
		pods, err := s.rig.Kube.CoreV1().Pods(s.Namespace).List(t.Context(), metav1.ListOptions{FieldSelector: "status.phase=Running"})
		if err != nil || len(pods.Items) != 1 {
			return fmt.Errorf("want one running pod: %w", err)
		}
		holder = pods.Items[0]
		return nil
	})
	s.same("The mounted class", filepath.Base(class), holder.Spec.Volumes[0].CSI.VolumeAttributes["secretProviderClass"])
	synced, err := s.rig.Kube.CoreV1().Secrets(s.Namespace).Create(t.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Name:            s.kubectl("get", class, "-o=jsonpath={.spec.secretObjects[0].secretName}"),
			Labels:          map[string]string{"secrets-store.csi.k8s.io/managed": "true"},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: appsv1.SchemeGroupVersion.String(), Kind: "ReplicaSet", Name: holder.OwnerReferences[0].Name, UID: holder.OwnerReferences[0].UID}},
		},
		StringData: rig.Backend(s.Namespace),
	}, metav1.CreateOptions{})
	s.must(err)
	s.awaitApplied(firstVersion)

	s.patch("spec: {hibernate: true}")
	s.awaitCount("statefulsets", 0)
	s.patch("spec: {hibernate: false, rolloutStrategy: ImmediatelyPromoteCausingDowntime}")
	s.awaitApplied(firstVersion)
	s.upgrade(secondVersion)
	s.patch("spec: {backendSecretProvider: null}")
	s.reconcile()
	s.same("The synced Secret", string(synced.UID), s.kubectl("get", "secret", synced.Name, "-o=jsonpath={.metadata.uid}"))
	s.same("Restarts of the pod that keeps it", "0", s.kubectl("get", "pod", holder.Name, "-o=jsonpath={.status.containerStatuses[0].restartCount}"))

	s.must(s.rig.SetSecret(t.Context(), s.Namespace, "plain", rig.Backend(s.Namespace)))
	s.patch("spec: {backendSecretName: plain}")
	s.awaitCount("secretproviderclasses", 0)
	s.same("The generation that let go of it", int64(3), s.awaitApplied(secondVersion).ActiveGeneration)
}
