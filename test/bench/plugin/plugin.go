// Package plugin times the kubectl plugin as a user runs it: a new process each time.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/function-materialize/function-materialize/test/bench/figures"
	"github.com/function-materialize/function-materialize/test/rig"
)

// A command is run this often, or until it has taken this long.
const (
	runs   = 9
	budget = 2 * time.Second
)

// Time returns the median time of a command that must succeed, and print a text.
func Time(ctx context.Context, prints string, args ...string) (time.Duration, error) {
	var times []time.Duration
	for end := time.Now().Add(budget); len(times) < runs && time.Now().Before(end); {
		began := time.Now()
		out, err := exec.CommandContext(ctx, "kubectl-materialize", args...).CombinedOutput()
		times = append(times, time.Since(began))
		if !strings.Contains(string(out), prints) {
			err = errors.Join(err, fmt.Errorf("it does not print %q", prints))
		}
		if err != nil {
			return 0, fmt.Errorf("kubectl materialize %s: %w\n%.1000s", args[0], err, out)
		}
	}
	return figures.Percentile(times, 50), nil
}

// Offline times render, and plan for an upgrade, on 1, 10 and 100 manifests with this spec.
func Offline(ctx context.Context, spec func() string) (figures.Set, error) {
	dir, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	old, upgraded := filepath.Join(dir, "old.yaml"), filepath.Join(dir, "new.yaml")
	verbs := [][]string{{"render", "-f", upgraded}, {"plan", "--from", old, "-f", upgraded}}

	set, each := figures.Set{}, map[string]time.Duration{}
	for _, count := range []int{1, 10, 100} {
		var before, after []byte
		var name string
		for i := range count {
			fields := spec()
			name = fmt.Sprint("instance-", i)
			before = fmt.Appendln(before, rig.Manifest(name, "v26.40.0", fields)+"---")
			after = fmt.Appendln(after, rig.Manifest(name, "v26.41.0", fields)+"---")
		}
		if err := errors.Join(os.WriteFile(old, before, 0o600), os.WriteFile(upgraded, after, 0o600)); err != nil {
			return nil, err
		}
		for _, args := range verbs {
			took, err := Time(ctx, name, args...)
			if err != nil {
				return nil, err
			}
			verb, share := args[0], took/time.Duration(count)
			if count == 1 {
				set[verb+"_one"] = figures.Times(took, figures.CommandLimit)
			} else {
				set[fmt.Sprint(verb, "_each_of_", count)] = figures.Times(share, each[verb])
			}
			each[verb] = share
		}
	}
	return set, nil
}
