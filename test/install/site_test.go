package install_test

import (
	"archive/tar"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/function-materialize/function-materialize/test/manual"
	"github.com/function-materialize/function-materialize/test/rig"
)

// A site is a cluster with only Crossplane, a registry, and a user who follows docs/install.md.
type site struct {
	*rig.Rig

	t        *testing.T
	registry *httptest.Server
	user     shell
	version  string
	manual   *manual.Page
}

func newSite(t *testing.T, values string) *site {
	t.Helper()
	s := &site{Rig: rig.New(t, rig.Options{Bare: true}), t: t, manual: manual.Open(t, "install.md")}
	s.startRegistry()

	dir := t.TempDir()
	trust := "SSL_CERT_FILE=" + write(t, filepath.Join(dir, "ca.crt"), string(s.CA.PEM))
	s.Crossplane.Env = append(s.Crossplane.Env, trust)
	check(t, s.Crossplane.Restart())
	s.user = shell{dir: root, env: []string{
		trust, "KUBECONFIG=" + s.Kubeconfig, "KUBECACHEDIR=" + dir,
		"DOCKER_CONFIG=" + dir, "HELM_CONFIG_HOME=" + dir, "HELM_CACHE_HOME=" + dir,
		"REGISTRY=" + s.repositories(), "VALUES=" + write(t, filepath.Join(dir, "values.yaml"), values),
		// Another architecture would double the build, and could not run here.
		"ARCHES=" + runtime.GOARCH, "DIST=" + filepath.Join(dir, "dist"),
	}}
	return s
}

func (s *site) startRegistry() {
	files, err := s.CA.Issue("127.0.0.1")
	check(s.t, err)
	certificate, err := tls.X509KeyPair(files["tls.crt"], files["tls.key"])
	check(s.t, err)
	quiet := log.New(io.Discard, "", 0)
	s.registry = httptest.NewUnstartedServer(registry.New(registry.Logger(quiet)))
	s.registry.TLS, s.registry.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{certificate}}, quiet
	s.registry.StartTLS()
	s.t.Cleanup(s.registry.Close)
}

func (s *site) repositories() string { return s.registry.Listener.Addr().String() + "/team" }

func (s *site) image() string { return s.repositories() + "/" + rig.FunctionName + ":" + s.version }

// follow runs a section's commands, and meanwhile does what they wait for.
func (s *site) follow(section string, meanwhile ...func(context.Context) error) {
	s.t.Helper()
	commands := s.manual.All(section)
	user := shell{dir: s.user.dir, env: append([]string{"VERSION=" + s.version}, s.user.env...)}
	ctx, failed := context.WithCancelCause(s.t.Context())
	defer failed(nil)
	done := make(chan error, 1)
	go func() {
		_, err := user.bash(ctx, commands)
		if err != nil {
			failed(err)
		}
		done <- err
	}()
	for _, do := range meanwhile {
		if err := do(ctx); err != nil {
			s.t.Fatalf("%s: %v; the commands: %v", section, err, context.Cause(ctx))
		}
	}
	check(s.t, <-done)
}

// runPackage is the package runtime, which the rig leaves to someone outside
// Crossplane. It serves the program in the image that the package manager resolved.
func (s *site) runPackage(ctx context.Context) error {
	var revision string
	if err := rig.Eventually(ctx, func(ctx context.Context) (err error) {
		revision, err = s.Kubectl(ctx, "get", "functionrevisions", "-o", fmt.Sprintf(`jsonpath={.items[?(@.status.resolvedImage==%q)].metadata.name}`, s.image()))
		if err == nil && revision == "" {
			return fmt.Errorf("no FunctionRevision has resolved %s", s.image())
		}
		return err
	}); err != nil {
		return err
	}
	program, err := s.pullEntrypoint(ctx)
	if err != nil {
		return err
	}
	if err := s.ServeFunction(ctx, program, revision); err != nil {
		return err
	}
	// The package manager waits for the runtime's certificate, and then for its health.
	if err := s.SetSecret(ctx, rig.CrossplaneNamespace, "function-tls", map[string]string{"tls.crt": string(s.CA.PEM)}); err != nil {
		return err
	}
	status := `{apiVersion: pkg.crossplane.io/v1, kind: FunctionRevision, status: {tlsServerSecretName: function-tls,
	  conditions: [{type: RuntimeHealthy, status: "True", reason: Running, lastTransitionTime: "2026-01-01T00:00:00Z"}]}}`
	_, err = s.Dynamic.Resource(rig.FunctionRevisions).Patch(ctx, revision, types.ApplyPatchType, []byte(status), metav1.PatchOptions{FieldManager: "runtime"}, "status")
	return err
}

func (s *site) pullEntrypoint(ctx context.Context) (string, error) {
	reference, err := name.ParseReference(s.image())
	if err != nil {
		return "", err
	}
	image, err := remote.Image(reference, remote.WithContext(ctx), remote.WithTransport(s.registry.Client().Transport), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
	if err != nil {
		return "", err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return "", err
	}
	if config.Config.User != "65532:65532" {
		return "", fmt.Errorf("the image's user is %q, which runAsNonRoot may refuse", config.Config.User)
	}
	files := mutate.Extract(image)
	defer files.Close()
	for archive := tar.NewReader(files); ; {
		file, err := archive.Next()
		if err != nil {
			return "", fmt.Errorf("looking for %v: %w", config.Config.Entrypoint, err)
		}
		if "/"+file.Name != config.Config.Entrypoint[0] {
			continue
		}
		content, err := io.ReadAll(archive)
		if err != nil {
			return "", err
		}
		path := filepath.Join(s.t.TempDir(), rig.FunctionName)
		return path, os.WriteFile(path, content, file.FileInfo().Mode())
	}
}
