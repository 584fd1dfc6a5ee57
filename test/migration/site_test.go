// Package migration_test moves instances from a stand-in for Materialize's operator, as docs/migrating.md says.
package migration_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/function-materialize/function-materialize/test/manual"
	"github.com/function-materialize/function-materialize/test/rig"
	"github.com/function-materialize/function-materialize/test/rig/kubelet"
)

const operatorNamespace = "operator"

// A site is a cluster with Crossplane, and a user who follows the manual.
type site struct {
	*rig.Rig

	t    *testing.T
	dir  string
	page *manual.Page
}

func newSite(t *testing.T) *site {
	t.Helper()
	rig.RequirePrograms(t, "kubectl-materialize")
	s := &site{Rig: rig.New(t, rig.Options{Bare: true, CertManager: true}), t: t, dir: t.TempDir()}
	s.page = manual.Open(t, "migrating.md")
	s.Pods.Register("orchestratord", kubelet.Idle)

	// The manual scales Crossplane's Deployment, so that stops and starts the rig's process.
	s.Pods.Register("crossplane", func(ctx context.Context, c *kubelet.Container) int {
		select {
		case <-s.Crossplane.Exited():
			if err := s.Crossplane.Start(); err != nil {
				return c.Fail(err)
			}
		default:
		}
		<-ctx.Done()
		s.Crossplane.Stop()
		return 0
	})
	s.kubectl("label", "namespace", rig.CrossplaneNamespace, "pod-security.kubernetes.io/enforce-")
	s.kubectl("delete", "deployment", "crossplane", "--namespace", rig.CrossplaneNamespace)
	s.kubectl("create", "deployment", "crossplane", "--image", "crossplane", "--namespace", rig.CrossplaneNamespace)
	return s
}

func (s *site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) await(holds func(context.Context) error) {
	s.t.Helper()
	s.check(rig.Eventually(s.t.Context(), holds))
}

func (s *site) equal(what string, want, got any) {
	s.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Errorf("%s: -want +got:\n%s", what, diff)
	}
}

// An outcome is how a program ended.
type outcome struct {
	status         int
	stdout, stderr string
}

func (s *site) run(env []string, program string, args ...string) outcome {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+s.Kubeconfig, "KUBECACHEDIR="+s.dir, "HELM_CONFIG_HOME="+s.dir, "HELM_CACHE_HOME="+s.dir)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, env...), &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		s.check(err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// expect holds an outcome to a status, and to words on standard error.
func (s *site) expect(o outcome, status int, words ...string) outcome {
	s.t.Helper()
	if o.status != status {
		s.t.Fatalf("Want exit status %d, got %d:\n%s%s", status, o.status, o.stdout, o.stderr)
	}
	for _, word := range words {
		if !strings.Contains(o.stderr, word) {
			s.t.Errorf("Want %q in:\n%s", word, o.stderr)
		}
	}
	return o
}

func (s *site) kubectl(args ...string) string {
	s.t.Helper()
	return s.expect(s.run(nil, "kubectl", args...), 0).stdout
}

func (s *site) helm(args ...string) {
	s.t.Helper()
	s.expect(s.run(nil, "helm", args...), 0)
}

func (s *site) values() string { return filepath.Join(s.dir, "values.yaml") }

func (s *site) follow(section string, env ...string) outcome {
	s.t.Helper()
	s.t.Log(section)
	env = append(env, "OPERATOR_RELEASE=mz", "OPERATOR_NAMESPACE="+operatorNamespace, "OPERATOR_CHART=testdata/operator", "VALUES="+s.values())
	return s.expect(s.run(env, "bash", "-euo", "pipefail", "-c", s.page.All(section)), 0)
}

// apply applies the instance's manifest, as its owner does: v1 on the server, and v1alpha1 in the client.
func (s *site) apply(in *instance) {
	s.t.Helper()
	path := filepath.Join(s.dir, in.Namespace+".yaml")
	s.check(os.WriteFile(path, []byte(s.render("manifest.yaml", in)), 0o600))
	s.kubectl("apply", "-f", path, fmt.Sprint("--server-side=", in.APIVersion == "v1"))
}

// migrate runs the verb through a proxy, and counts its writes. With cut, the
// first write arrives but its answer does not, and nothing after it arrives.
func (s *site) migrate(in *instance, cut bool, args ...string) (o outcome, writes int32) {
	s.t.Helper()
	server, err := url.Parse(s.Config.Host)
	s.check(err)
	forward := httputil.NewSingleHostReverseProxy(server)
	forward.Transport, err = rest.TransportFor(s.Config)
	s.check(err)
	var count atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !cut || count.Load() == 0 {
			if r.Method != http.MethodGet {
				count.Add(1)
			}
			if r.Method == http.MethodGet || !cut {
				forward.ServeHTTP(w, r)
				return
			}
			forward.ServeHTTP(httptest.NewRecorder(), r)
		}
		http.Error(w, "the connection is cut", http.StatusBadGateway)
	}))
	defer proxy.Close()
	kubeconfig := filepath.Join(s.dir, "proxied")
	s.check(clientcmd.WriteToFile(kubelet.Kubeconfig(&rest.Config{Host: proxy.URL}, "", in.Namespace), kubeconfig))
	o = s.run([]string{"KUBECONFIG=" + kubeconfig}, "kubectl-materialize", append([]string{"migrate", "main"}, args...)...)
	return o, count.Load()
}

// running returns what a restart or a new address would change: every pod and Service, and the pod template of every workload.
func (s *site) running(instances ...*instance) map[string]string {
	s.t.Helper()
	ctx, all, state := s.t.Context(), metav1.ListOptions{}, map[string]string{}
	for _, in := range instances {
		pods, podsErr := s.Kube.CoreV1().Pods(in.Namespace).List(ctx, all)
		services, servicesErr := s.Kube.CoreV1().Services(in.Namespace).List(ctx, all)
		sets, setsErr := s.Kube.AppsV1().StatefulSets(in.Namespace).List(ctx, all)
		deployments, deploymentsErr := s.Kube.AppsV1().Deployments(in.Namespace).List(ctx, all)
		s.check(errors.Join(podsErr, servicesErr, setsErr, deploymentsErr))
		note := func(kind string, o metav1.Object, details ...any) {
			state[kind+" "+o.GetName()] = fmt.Sprintln(o.GetUID(), o.GetDeletionTimestamp(), details)
		}
		for _, o := range pods.Items {
			var restarts int32
			for _, c := range o.Status.ContainerStatuses {
				restarts += c.RestartCount
			}
			note("Pod", &o, restarts)
		}
		for _, o := range services.Items {
			note("Service", &o, o.Spec.ClusterIP, o.Spec.Selector)
		}
		for _, o := range sets.Items {
			note("StatefulSet", &o, o.Spec.Template.String())
		}
		for _, o := range deployments.Items {
			note("Deployment", &o, *o.Spec.Replicas, o.Spec.Template.String())
		}
	}
	return state
}

// settle waits until an instance has its pods and no others, and all are ready.
func (s *site) settle(in *instance) {
	s.t.Helper()
	want := 6 // environmentd, clusterd, and two of each front end.
	if in.Autoscaled {
		want++
	}
	s.await(func(ctx context.Context) error {
		pods, err := s.Kube.CoreV1().Pods(in.Namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		for _, pod := range pods.Items {
			if c := pod.Status.ContainerStatuses; len(pods.Items) != want || pod.DeletionTimestamp != nil || len(c) == 0 || !c[0].Ready {
				return fmt.Errorf("%s has %d of %d pods, and %s is %s", in.Namespace, len(pods.Items), want, pod.Name, pod.Status.Phase)
			}
		}
		if len(pods.Items) == 0 {
			return errors.New("there are no pods")
		}
		return nil
	})
}

// objects prints something of each of the instance's objects.
func (s *site) objects(in *instance, jsonpath string) string {
	s.t.Helper()
	return s.kubectl("get", "statefulsets,deployments,services,configmaps,serviceaccounts,roles,rolebindings,networkpolicies,certificates,balancers,consoles",
		"--namespace", in.Namespace, "--selector", "materialize.cloud/mz-resource-id="+in.ID, "--show-managed-fields",
		"-o", `jsonpath={range .items[*]}{.kind} {.metadata.name} `+jsonpath+`{"\n"}{end}`)
}
