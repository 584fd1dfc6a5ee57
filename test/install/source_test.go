package install_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/function-materialize/function-materialize/test/rig"
)

const module = "github.com/function-materialize/function-materialize"

// TestFromGit finds what works only in a checkout: a replace directive, an ignored file, a path that is read at run time.
func TestFromGit(t *testing.T) {
	rig.RequirePrograms(t, "git", "crossplane", "crossplane-core")
	repository, commit := snapshot(t)
	home := t.TempDir()
	check(t, os.CopyFS(home, os.DirFS(root+"/examples")))
	user := shell{dir: home, env: []string{
		"GOBIN=" + home, "GONOPROXY=" + module, "GONOSUMDB=" + module, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}}
	user.must(t, "go", "install", module+"/cmd/...@"+commit)
	function, plugin := filepath.Join(home, "function-materialize"), filepath.Join(home, "kubectl-materialize")

	core, err := exec.LookPath("crossplane-core")
	check(t, err)
	write(t, filepath.Join(home, "edited.yaml"), read(t, filepath.Join(home, "basic/xr.yaml"))+"  environmentdExtraArgs: [--log-filter=debug]\n")
	for _, job := range []struct{ want, got string }{
		{commit[:12], user.must(t, function, "--version")},
		{"\nkind: StatefulSet\n", user.must(t, "crossplane", "render", "basic/xr.yaml", "basic/composition.yaml", "functions.yaml",
			"--required-resources", "basic/required.yaml", "--crossplane-binary", core,
			"--function-annotations", "render.crossplane.io/runtime-development-target="+serve(t, function))},
		{commit[:12], user.must(t, plugin, "version")},
		{"\nkind: Deployment\n", user.must(t, plugin, "render", "-f", "basic/xr.yaml", "-f", "basic/required.yaml")},
		{"materialize/main: new generation", user.must(t, plugin, "plan", "--from", "basic/xr.yaml", "-f", "edited.yaml")},
	} {
		if !strings.Contains(job.got, job.want) {
			t.Errorf("Want %q in:\n%s", job.want, job.got)
		}
	}
}

// snapshot commits the working tree to a new repository. The same files give the
// same commit, so that repeated runs add nothing to the module cache.
func snapshot(t *testing.T) (repository, commit string) {
	t.Helper()
	repository = t.TempDir()
	git := shell{dir: root, env: []string{"GIT_DIR=" + repository, "GIT_CONFIG_GLOBAL=" + os.DevNull}}
	for _, role := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		git.env = append(git.env, role+"NAME=test", role+"EMAIL=test@example.com", role+"DATE=2026-01-01T00:00:00Z")
	}
	git.must(t, "git", "init", "--bare")
	git.must(t, "git", "--work-tree=.", "add", "--all")
	git.must(t, "git", "--work-tree=.", "commit", "--message=Snapshot")
	return repository, strings.TrimSpace(git.must(t, "git", "rev-parse", "HEAD"))
}

// serve runs the function until the test ends, when SIGTERM must stop it cleanly.
func serve(t *testing.T, program string) (address string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, "--insecure", "--address=127.0.0.1:0", "--metrics-address=")
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	log, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() {
		if err := cmd.Wait(); !cmd.ProcessState.Success() {
			t.Errorf("After SIGTERM: %v", err)
		}
	})
	line, err := bufio.NewReader(log).ReadBytes('\n')
	check(t, err)
	var serving struct{ Address string }
	if err := json.Unmarshal(line, &serving); err != nil {
		t.Fatalf("The function said %q", line)
	}
	return serving.Address
}
