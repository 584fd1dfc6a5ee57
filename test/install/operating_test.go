package install_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/manual"
	"github.com/function-materialize/function-materialize/test/rig"
)

// An operator is a user with one instance, main, in the namespace of their context.
type operator struct {
	*rig.Instance

	t    *testing.T
	rig  *rig.Rig
	user shell
}

// TestOperating runs every command of the pages about a running instance, and checks that it does what they say.
func TestOperating(t *testing.T) {
	o := newOperator(t)
	plugin, rollouts, recovery := manual.Open(t, "plugin.md"), manual.Open(t, "rollouts.md"), manual.Open(t, "recovery.md")
	gitops, troubleshooting := manual.Open(t, "gitops.md"), manual.Open(t, "troubleshooting.md")

	checkout := shell{dir: root, env: o.user.env}
	checkout.script(t, plugin.All("Installing"))
	var mentions []string
	for _, p := range []*manual.Page{plugin, rollouts, recovery, gitops, troubleshooting} {
		mentions = append(mentions, p.Mentions()...)
	}
	for _, span := range slices.Compact(slices.Sorted(slices.Values(mentions))) {
		o.run(span+" --help", "Usage:")
	}

	o.run(plugin.All("status"), `"name": "main"`, "Applied: Generation 1")
	o.run(plugin.All("doctor"), " 0 failed, 0 not checked", "result: ok")
	o.run("kubectl wait --for=condition=UpToDate mzs/main")
	o.run("kubectl __complete materialize pl", "plan\t")
	for name, text := range map[string]string{
		"materialize.yaml": rig.Manifest("main", "v26.30.0", ""), "old.yaml": rig.Manifest("main", "v26.30.0", ""), "new.yaml": rig.Manifest("main", "v26.31.0", ""),
		"old-values.yaml": "{}", "values.yaml": "console: {nodeSelector: {pool: web}}",
	} {
		write(t, filepath.Join(o.user.dir, name), text)
	}
	o.run(plugin.All("render"), "kind: StatefulSet", "pool: web")
	o.run(plugin.All("plan"), "materialize/main: no change", "materialize/main: in place", "default/main: new generation", "default/main: in place")
	o.run("kubectl create namespace argocd && kubectl create configmap argocd-cm --namespace argocd")
	o.run(gitops.All("Argo CD")+"kubectl get configmap argocd-cm --namespace argocd --output yaml", "health.materialize.cloud_Materialize")

	o.run(recovery.All("Fenced"))
	o.settles(0, "Applied: Generation 8")

	check(t, o.Patch(t.Context(), "spec: {rolloutStrategy: ManuallyPromote}"))
	o.run(plugin.Next("promote, cancel and restart"), "Applied: Generation 9")
	o.upgrade("v26.31.0")
	o.run(plugin.Next("promote, cancel and restart"))
	o.settles(1, "generation 10 was cancelled")

	const table = "Approve, force, cancel"
	promote, force, cancel, restart := rollouts.Next(table), rollouts.Next(table), rollouts.Next(table), rollouts.Next(table)
	o.run(restart)
	o.settles(3, "Generation 11 has caught up")
	o.run(promote)
	o.settles(0, "Generation 11 runs v26.31.0")

	o.rig.Tune(namespace, func(_ context.Context, _ int64, c *environmentd.Container) { c.Faults.NeverCatchUp = true })
	o.upgrade("v26.32.0")
	o.run(cancel)
	o.settles(1, "generation 12 was cancelled")
	o.run(restart)
	o.run(force)
	o.settles(0, "Generation 13 runs v26.32.0")
}

func newOperator(t *testing.T) *operator {
	t.Helper()
	r, home := rig.New(t, rig.Options{}), t.TempDir()
	in, err := r.CreateInstance(t.Context(), namespace, "v26.30.0", "")
	check(t, err)
	check(t, in.Patch(t.Context(), "metadata: {labels: {team: data}}"))
	for _, folder := range []string{"examples", "package/gitops"} {
		check(t, os.CopyFS(filepath.Join(home, folder), os.DirFS(filepath.Join(root, folder))))
	}
	bin := filepath.Join(home, "bin")
	o := &operator{Instance: in, t: t, rig: r, user: shell{dir: home, env: []string{
		"KUBECONFIG=" + write(t, filepath.Join(home, "kubeconfig"), read(t, r.Kubeconfig)), "KUBECACHEDIR=" + filepath.Join(home, "cache"),
		"GOBIN=" + bin, "PATH=" + bin + string(filepath.ListSeparator) + os.Getenv("PATH"),
	}}}
	o.run("kubectl config set-context --current --namespace " + namespace)
	return o
}

// run expects a script to succeed, and to print some things.
func (o *operator) run(script string, wants ...string) {
	o.t.Helper()
	out := o.user.script(o.t, strings.ReplaceAll(script, " NAME", " "+o.Name))
	for _, want := range wants {
		if !strings.Contains(out, want) {
			o.t.Fatalf("Want %q from:\n%s\nGot:\n%s", want, script, out)
		}
	}
}

func (o *operator) settles(status int, want string) {
	o.t.Helper()
	o.run(`kubectl materialize status main --watch --timeout 3m && echo "exit 0" || echo "exit $?"`, want, fmt.Sprintf("\nexit %d\n", status))
}

// upgrade returns once there is a candidate.
func (o *operator) upgrade(version string) {
	o.t.Helper()
	check(o.t, o.SetVersion(o.t.Context(), version))
	_, err := o.Await(o.t.Context(), func(mz *api.Materialize) bool { return mz.Status.CandidateID != "" })
	check(o.t, err)
}
