package cluster

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/rig"
)

const (
	withTLS         = "internalCertificateSpec: {issuerRef: {name: rig}}\n"
	withPasswordTLS = "authenticatorKind: Password\n" + withTLS
)

func TestUpgradeWithPasswordAndTLS(t *testing.T) {
	t.Parallel()
	s := installed(t, withPasswordTLS)
	s.awaitOnly(1)
	release := s.holdUpgrade(api.PhaseReadyToPromote)
	job := s.kubectl("get", "pods", "-l=job-name", "-o=jsonpath={.items[0].metadata.uid}")
	var mounted []string
	s.must(filepath.WalkDir(filepath.Join(s.rig.Dir, "pods", s.Namespace, job), func(path string, _ fs.DirEntry, err error) error {
		if name := filepath.Base(path); strings.HasPrefix(name, "tls.") {
			mounted = append(mounted, name)
		}
		return err
	}))
	s.same("What the Job mounts of the key pair", []string{corev1.TLSCertKey}, mounted)
	shown := s.kubectl("get", "mzs,configmaps,statefulsets,deployments,jobs,pods,events", "-o=yaml")
	release()
	s.awaitApplied(secondVersion)
	s.servedBy(1, 2)

	logs, err := filepath.Glob(filepath.Join(s.rig.Dir, "pods", s.Namespace, "*.log"))
	s.must(err)
	for _, path := range append(logs, s.rig.Function.Log) {
		text, err := os.ReadFile(path)
		s.must(err)
		shown += string(text)
	}
	for _, secret := range []string{rig.Password, "metadata-secret", "persist-secret", "PRIVATE KEY"} {
		if strings.Contains(shown, secret) {
			t.Errorf("%q is shown outside its Secret", secret)
		}
	}
}

func TestPasswordRotated(t *testing.T) {
	t.Parallel()
	inEachPhase(t, func(t *testing.T, phase api.Phase) {
		t.Helper()
		t.Parallel()
		s := installed(t, withPasswordTLS)
		release := s.holdUpgrade(phase)
		s.setBackend(map[string]string{api.SecretKeyPassword: "rotated"})
		s.reconcile()
		release()
		s.awaitApplied(secondVersion)
		s.servedBy(1, 2)
	})
}

func TestWrongPassword(t *testing.T) {
	t.Parallel()
	s := installed(t, withPasswordTLS)
	s.tune(2, func(_ context.Context, c *environmentd.Container) { c.Faults.WrongPassword = true })
	s.setVersion(secondVersion)
	s.awaitBlocked(api.ReasonLoginRefused, s.id.Pod(2))
	s.awaitReady(true)

	s.rig.Tune(s.Namespace, nil)
	s.kubectl("delete", "pod", s.id.Pod(2))
	s.awaitApplied(secondVersion)
	s.servedBy(1, 2)
}

func TestUntrustedCertificateGetsNoPassword(t *testing.T) {
	t.Parallel()
	s := installed(t, withPasswordTLS)

	// On the candidate's HTTP port stands a server with a certificate from elsewhere.
	var handshakes, requests atomic.Int64
	s.tune(2, func(ctx context.Context, c *environmentd.Container) {
		listen := c.Listen
		c.Listen = func(port int) (net.Listener, error) {
			listener, err := listen(port)
			if err != nil || port != 6876 {
				return listener, err
			}
			stranger := &httptest.Server{Listener: listener, Config: &http.Server{
				Handler:  http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }),
				ErrorLog: log.New(io.Discard, "", 0),
				ConnState: func(_ net.Conn, state http.ConnState) {
					if state == http.StateNew {
						handshakes.Add(1)
					}
				},
			}}
			stranger.StartTLS()
			context.AfterFunc(ctx, stranger.Close)
			return listen(0)
		}
	})
	s.setVersion(secondVersion)
	s.awaitBlocked(api.ReasonCertificateUntrusted, s.id.Pod(2))
	s.eventually(func() error {
		if handshakes.Load() < 3 {
			return errors.New("the Job has not tried again")
		}
		return nil
	})
	s.same("Requests sent to the unverified server", int64(0), requests.Load())

	s.rig.Tune(s.Namespace, nil)
	s.kubectl("delete", "pod", s.id.Pod(2))
	s.awaitApplied(secondVersion)
	s.servedBy(1, 2)
}

func TestWithoutCertManager(t *testing.T) {
	t.Parallel()
	s := newSubject(t, rig.New(t, rig.Options{}))
	s.install(firstVersion, "")
	s.awaitOnly(1)
	objects := s.identities()

	s.apply(firstVersion, withTLS)
	s.awaitBlocked(api.ReasonAPIMissing, "cert-manager")
	s.reconcile()
	s.same("Objects", objects, s.identities())
	s.awaitReady(true)

	s.must(s.rig.InstallCertManager(t.Context()))
	status := s.await(func(status api.Status) bool { return status.ActiveGeneration == 2 })
	s.same("The new generation has TLS", true, status.Record.Serving.TLS)
	s.servedBy(1, 2)
}
