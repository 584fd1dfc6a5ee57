package cluster

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

// Versions that may follow one another.
const (
	firstVersion  = "v26.29.0"
	secondVersion = "v26.30.0"
	thirdVersion  = "v26.31.0"
)

// A subject is the instance that a test is about. Its methods end the test when they fail.
type subject struct {
	*rig.Instance

	t      *testing.T
	rig    *rig.Rig
	id     api.Identity
	writer *rig.Writer
}

var (
	namespaces atomic.Int64
	notInName  = regexp.MustCompile(`[^a-z0-9]+`)
)

// newSubject returns a namespace with a backend Secret, and no Materialize yet.
func newSubject(t *testing.T, r *rig.Rig) *subject {
	t.Helper()
	name := notInName.ReplaceAllString(strings.ToLower(strings.TrimPrefix(t.Name(), "Test")), "-")
	s := watchOver(t, r, fmt.Sprintf("%.50s-%d", name, namespaces.Add(1)), "main")
	s.must(r.CreateNamespace(t.Context(), s.Namespace))
	s.setBackend(nil)
	return s
}

// installed returns an instance that serves firstVersion to a writing client.
func installed(t *testing.T, spec string) *subject {
	t.Helper()
	s := newSubject(t, shared(t))
	s.install(firstVersion, spec)
	return s
}

// watchOver holds an instance to what is expected of all, when the test ends.
func watchOver(t *testing.T, r *rig.Rig, namespace, name string) *subject {
	t.Helper()
	s := &subject{Instance: r.Instance(namespace, name), t: t, rig: r}
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		if mz, err := s.Get(ctx); err == nil && meta.IsStatusConditionFalse(mz.Status.Conditions, "Responsive") {
			t.Errorf("Crossplane's circuit breaker is open: %s", rig.Describe(mz))
		}
		for _, request := range s.crossplaneRequests(time.Time{}) {
			if request.Response.Code == http.StatusForbidden {
				t.Errorf("Crossplane was forbidden to %s %+v", request.Verb, request.Object)
			}
		}
		if t.Failed() {
			state, _ := r.Kubectl(ctx, "get", "-n", namespace, "pods,statefulsets,jobs,events", "--sort-by=.metadata.creationTimestamp")
			t.Logf("Namespace %s:\n%s", namespace, state)
		}
		s.must(r.Kube.CoreV1().Namespaces().Delete(ctx, namespace, metav1.DeleteOptions{}))
	})
	return s
}

func (s *subject) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *subject) same(what string, want, got any) {
	s.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Errorf("%s: -want +got\n%s", what, diff)
	}
}

func (s *subject) eventually(check func() error) {
	s.t.Helper()
	s.must(rig.Eventually(s.t.Context(), func(context.Context) error { return check() }))
}

func (s *subject) kubectl(args ...string) string {
	s.t.Helper()
	out, err := s.rig.Kubectl(s.t.Context(), append([]string{"-n", s.Namespace}, args...)...)
	s.must(err)
	return out
}

// file returns the path of a new file with this content.
func (s *subject) file(content string) string {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), "manifest.yaml")
	s.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// setBackend writes the backend Secret with some keys changed. An empty value removes a key.
func (s *subject) setBackend(changes map[string]string) {
	s.t.Helper()
	keys := rig.Backend(s.Namespace)
	for key, value := range changes {
		if keys[key] = value; value == "" {
			delete(keys, key)
		}
	}
	s.must(s.rig.SetSecret(s.t.Context(), s.Namespace, rig.BackendSecret, keys))
}

func (s *subject) setSettings(values string) {
	s.t.Helper()
	s.must(s.rig.SetSettings(s.t.Context(), s.Namespace, values))
}

func (s *subject) apply(version, spec string) {
	s.t.Helper()
	s.must(s.rig.Apply(s.t.Context(), s.Namespace, rig.Manifest(s.Name, version, spec)))
}

func (s *subject) install(version, spec string) {
	s.t.Helper()
	s.apply(version, spec)
	s.awaitApplied(version)
	s.startWriter()
}

func (s *subject) patch(format string, args ...any) {
	s.t.Helper()
	s.must(s.Patch(s.t.Context(), fmt.Sprintf(format, args...)))
}

func (s *subject) annotate(key, value string) {
	s.t.Helper()
	s.patch("metadata: {annotations: {%q: %q}}", key, value)
}

func (s *subject) setVersion(version string) {
	s.t.Helper()
	s.must(s.SetVersion(s.t.Context(), version))
}

func (s *subject) upgrade(version string) api.Status {
	s.t.Helper()
	s.setVersion(version)
	return s.awaitApplied(version)
}

func (s *subject) await(holds func(api.Status) bool) api.Status {
	s.t.Helper()
	mz, err := s.Await(s.t.Context(), func(mz *api.Materialize) bool { return holds(mz.Status) })
	s.must(err)
	s.id.ResourceID = mz.Status.ResourceID
	return mz.Status
}

func (s *subject) status() api.Status {
	s.t.Helper()
	return s.await(func(api.Status) bool { return true })
}

func (s *subject) awaitApplied(version string) api.Status {
	s.t.Helper()
	mz, err := s.AwaitApplied(s.t.Context(), version)
	s.must(err)
	s.id.ResourceID = mz.Status.ResourceID
	return mz.Status
}

func (s *subject) awaitPhase(phase api.Phase, reason api.Reason) api.Status {
	s.t.Helper()
	return s.await(func(status api.Status) bool { return status.Phase == phase && status.Reason == reason })
}

// awaitBlocked waits for the Blocked condition, and expects its message to name some things.
func (s *subject) awaitBlocked(reason api.Reason, names ...string) api.Status {
	s.t.Helper()
	var blocked *metav1.Condition
	status := s.await(func(status api.Status) bool {
		blocked = meta.FindStatusCondition(status.Conditions, api.ConditionBlocked)
		return blocked != nil && blocked.Status == metav1.ConditionTrue && blocked.Reason == string(reason)
	})
	s.mentions(blocked.Message, names...)
	return status
}

func (s *subject) awaitReady(ready bool) api.Status {
	s.t.Helper()
	return s.await(func(status api.Status) bool { return meta.IsStatusConditionTrue(status.Conditions, "Ready") == ready })
}

func (s *subject) mentions(text string, names ...string) {
	s.t.Helper()
	for _, name := range names {
		if !strings.Contains(text, name) {
			s.t.Errorf("%q is not named in: %s", name, text)
		}
	}
}

func (s *subject) startWriter() {
	s.t.Helper()
	var err error
	s.writer, err = s.StartWriter(s.t.Context())
	s.must(err)
}

// servedBy stops the writer. No write may be lost, and just these generations may have taken any, in this order.
func (s *subject) servedBy(generations ...int64) {
	s.t.Helper()
	s.must(s.writer.Await(s.t.Context(), generations[len(generations)-1]))
	writes, err := s.writer.Finish(s.t.Context())
	s.must(err)
	s.same("Acknowledged writes lost", 0, writes.Lost)
	s.same("Generations that took writes", generations, writes.Generations)
}

func (s *subject) crossplaneRequests(since time.Time) []rig.Request {
	s.t.Helper()
	all, err := s.rig.Requests(s.Namespace)
	s.must(err)
	var requests []rig.Request
	for _, request := range all {
		if request.User.Name == rig.CrossplaneUser && request.Time.After(since) {
			requests = append(requests, request)
		}
	}
	return requests
}

// poke makes Crossplane run the function.
func (s *subject) poke() {
	s.t.Helper()
	s.annotate("example.com/poke", time.Now().Format(time.RFC3339Nano))
}

// reconcile gives the function enough passes to decide and to act, before a test says that it did neither.
func (s *subject) reconcile() {
	s.t.Helper()
	for range 3 {
		since := time.Now()
		s.poke()
		s.eventually(func() error {
			for _, request := range s.crossplaneRequests(since) {
				if request.Verb == "patch" && request.Object.Subresource == "status" && request.Response.Code == http.StatusOK {
					return nil
				}
			}
			return fmt.Errorf("no pass over %s has finished", s.Namespace)
		})
	}
}

func outcomes(status api.Status) []api.Outcome {
	var all []api.Outcome
	for _, rollout := range status.Record.History {
		all = append(all, rollout.Outcome)
	}
	return all
}
