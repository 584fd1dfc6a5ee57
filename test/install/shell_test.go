// Package install_test installs the project as its users do: from a registry with Helm, and from Git with Go.
package install_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const root = "../.."

// A shell runs commands in one folder, with more variables than the test has.
type shell struct {
	dir string
	env []string
}

// run returns standard output. The error has standard error too.
func (s shell) run(ctx context.Context, program string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, append(os.Environ(), s.env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s%s", program, strings.Join(args, " "), err, out, &stderr)
	}
	return string(out), err
}

func (s shell) must(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := s.run(t.Context(), program, args...)
	check(t, err)
	return out
}

// bash stops at the first command that fails.
func (s shell) bash(ctx context.Context, script string) (string, error) {
	return s.run(ctx, "bash", "-euo", "pipefail", "-c", script)
}

func (s shell) script(t *testing.T, script string) string {
	t.Helper()
	out, err := s.bash(t.Context(), script)
	check(t, err)
	return out
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
