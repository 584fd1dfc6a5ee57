package cluster

import (
	"context"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/postgres"
	"github.com/function-materialize/function-materialize/test/rig"
)

// awaitSecret returns a Secret's keys once it exists.
func (s *subject) awaitSecret(name string) map[string]string {
	s.t.Helper()
	keys := map[string]string{}
	s.eventually(func() error {
		secret, err := s.rig.Kube.CoreV1().Secrets(s.Namespace).Get(s.t.Context(), name, metav1.GetOptions{})
		for key, value := range secret.Data {
			keys[key] = string(value)
		}
		return err
	})
	return keys
}

// hides fails if a text is anywhere but in Secrets.
func (s *subject) hides(secret string) {
	s.t.Helper()
	shown := s.kubectl("get", "mzs,configmaps,statefulsets,deployments,jobs,pods,events", "-o=yaml")
	logs, err := filepath.Glob(filepath.Join(s.rig.Dir, "pods", s.Namespace, "*.log"))
	s.must(err)
	for _, path := range append(logs, s.rig.Function.Log) {
		text, err := os.ReadFile(path)
		s.must(err)
		shown += string(text)
	}
	if strings.Contains(shown, secret) {
		s.t.Errorf("%q is shown outside its Secret", secret)
	}
}

func (s *subject) awaitSetup(scripts ...string) {
	s.t.Helper()
	s.await(func(status api.Status) bool { return slices.Equal(status.CompletedSetup, scripts) })
}

func TestSetupSQL(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ spec, password string }{"Open": {}, "PasswordAndTLS": {withPasswordTLS, rig.Password}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSubject(t, shared(t))
			db := postgres.Start(t, postgres.Options{Password: tc.password})
			s.rig.Tune(s.Namespace, func(_ context.Context, _ int64, c *environmentd.Container) { c.PostgreSQL = db.Address.String() })
			setLogins := func(sql string) {
				s.must(s.rig.SetSecret(t.Context(), s.Namespace, "logins", map[string]string{"sql": "INSERT INTO trace VALUES ('secret'); " + sql}))
			}
			setLogins("SELECT 'hunter2'::int")
			s.apply(firstVersion, tc.spec+`setup:
- {name: inline, sql: "CREATE TABLE trace (v text); INSERT INTO trace VALUES ('$(JOB_NAME);')"}
- {name: views, configMapKeyRef: {name: views, key: views.sql}}
- {name: logins, secretKeyRef: {name: logins, key: sql}}`)

			s.awaitBlocked(api.ReasonSetupFailed, `"views"`, "does not exist")
			s.kubectl("create", "configmap", "views", "--from-literal=views.sql=INSERT INTO trace VALUES ('configmap')")
			s.same("Finished scripts", []string{"inline", "views"}, s.awaitMessage(`"logins": statement 2 (line 1): invalid input syntax`).CompletedSetup)
			s.awaitReady(true)
			s.hides("hunter2")
			setLogins("INSERT INTO trace VALUES ('fixed')")
			s.awaitSetup("inline", "views", "logins")
			s.awaitOnly(1)
			s.writesNothing()

			// Neither a rollout nor a lost status runs anything again, and the sources are not needed.
			s.kubectl("delete", "secret/logins", "configmap/views")
			s.upgrade(secondVersion)
			s.create(s.remove(metav1.DeletePropagationOrphan))
			s.awaitSetup("inline", "views", "logins")
			s.awaitOnly(2)
			s.same("Statements that ran", []string{"$(JOB_NAME);", "configmap", "secret", "fixed"}, db.Query(t, "SELECT v FROM trace"))
		})
	}
}

func TestGeneratedPassword(t *testing.T) {
	t.Parallel()
	const spec = "authenticatorKind: Password\ngenerateSystemPassword: true"
	s := newSubject(t, shared(t))
	s.setBackend(map[string]string{api.SecretKeyPassword: ""})
	s.apply(firstVersion, spec)
	name := s.awaitApplied(firstVersion).SystemPasswordSecretName
	want := s.awaitSecret(name)
	s.hides(want[api.SecretKeyPassword])
	s.awaitOnly(1)
	s.writesNothing()

	for _, step := range []struct {
		what string
		do   func()
	}{
		{"deleting it", func() { s.kubectl("delete", "secret", name) }},
		{"deleting its copy", func() { s.kubectl("delete", "secret", name+"-copy") }},
		{"deleting it under a bad spec", func() {
			s.patch("spec: {rolloutWindow: {schedule: 'at dawn on any day', duration: 1h}}")
			s.awaitBlocked(api.ReasonInvalidSpec)
			s.kubectl("delete", "secret", name)
		}},
		{"kubectl replace", func() { s.kubectl("replace", "-f", s.file(rig.Manifest(s.Name, firstVersion, spec))) }},
		{"a restore", func() { s.create(s.remove(metav1.DeletePropagationOrphan)) }},
		{"unsetting the field", func() {
			s.setBackend(nil)
			s.patch("spec: {generateSystemPassword: null}")
			s.await(func(status api.Status) bool { return status.ActiveGeneration == 2 })
			s.awaitOnly(2)
		}},
		{"setting it again", func() {
			s.patch("spec: {generateSystemPassword: true}")
			s.await(func(status api.Status) bool { return status.ActiveGeneration == 3 })
		}},
	} {
		step.do()
		s.reconcile()
		s.same("The password after "+step.what, want, s.awaitSecret(name))
		s.same("Its copy after "+step.what, want, s.awaitSecret(name+"-copy"))
	}

	s.annotate("crossplane.io/paused", "true")
	s.eventually(func() error {
		if reason := s.kubectl("get", "mzs", s.Name, `-o=jsonpath={.status.conditions[?(@.type=="Synced")].reason}`); reason != "ReconcilePaused" {
			return fmt.Errorf("not paused: %s", reason)
		}
		return nil
	})
	s.kubectl("delete", "secret", name, name+"-copy")
	s.annotate("crossplane.io/paused", "false")
	s.awaitBlocked(api.ReasonSecretMissing, name)
	s.same("A password made up after both were lost", "", s.kubectl("get", "secret", name, "--ignore-not-found"))
	s.must(s.rig.SetSecret(t.Context(), s.Namespace, name, want))
	s.same("The copy of a restored password", want, s.awaitSecret(name+"-copy"))
}

func TestConnectionSecret(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	theirs := map[string]string{"host": "elsewhere"}
	s.must(s.rig.SetSecret(t.Context(), s.Namespace, "theirs", theirs))
	s.setSettings("balancerd: {enabled: false}\nconsole: {enabled: false}")
	s.apply(firstVersion, withTLS+"connectionSecretName: theirs")
	s.awaitReady(true)
	s.awaitBlocked(api.ReasonSecretTaken, `"theirs"`)

	s.patch("spec: {connectionSecretName: ours}")
	got := s.awaitSecret("ours")
	status := s.awaitApplied(firstVersion)
	s.same("The address", status.Endpoints.SQL, net.JoinHostPort(got["host"], got["port"]))
	s.same("The generation", int64(1), status.ActiveGeneration)
	s.same("Another's Secret", theirs, s.awaitSecret("theirs"))
	s.same("The TLS mode", "verify-full", got["sslmode"])

	// The Secret alone is enough to reach and verify the instance.
	config := s.rig.CA.ClientTLS()
	config.RootCAs = x509.NewCertPool()
	config.RootCAs.AppendCertsFromPEM([]byte(got["ca.crt"]))
	client := &http.Client{Transport: &http.Transport{DialContext: s.rig.Dial, TLSClientConfig: config, DisableKeepAlives: true}}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+net.JoinHostPort(got["host"], got["httpPort"]), nil)
	s.must(err)
	response, err := client.Do(request)
	s.must(err)
	s.must(response.Body.Close())

	s.patch("spec: {connectionSecretName: null}")
	s.kubectl("wait", "--for=delete", "secret/ours", "--timeout="+rig.Patience.String())
	s.reconcile()
	s.same("Secrets that are left", "secret/theirs\n", s.kubectl("get", "secret", "ours", "theirs", "--ignore-not-found", "-o=name"))
}
