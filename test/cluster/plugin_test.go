package cluster

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

// plugin runs the real program in the subject's namespace, and returns its standard output and error.
func (s *subject) plugin(wantStatus int, args ...string) (stdout, stderr string) {
	s.t.Helper()
	rig.RequirePrograms(s.t, "kubectl-materialize")
	var out, errOut strings.Builder
	cmd := exec.CommandContext(s.t.Context(), "kubectl-materialize", append([]string{args[0], "--kubeconfig", s.rig.Kubeconfig, "-n", s.Namespace}, args[1:]...)...)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	err := cmd.Run()
	if cmd.ProcessState.ExitCode() != wantStatus {
		s.t.Fatalf("%q: want exit status %d, got %v\n%s%s", args, wantStatus, err, &out, &errOut)
	}
	return out.String(), errOut.String()
}

// watch returns the status as it is when the plugin has ended, with no wait of the test's own.
func (s *subject) watch(wantStatus int) api.Status {
	s.t.Helper()
	s.plugin(wantStatus, "status", s.Name, "--watch", "--timeout=3m")
	mz, err := s.Get(s.t.Context())
	s.must(err)
	return mz.Status
}

func TestPluginSteersRollouts(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	s.apply(firstVersion, manually)
	s.same("Generation after the install", int64(1), s.watch(0).ActiveGeneration)
	s.startWriter()
	s.plugin(1, "promote", s.Name)

	s.setVersion(secondVersion)
	dropped := s.watch(3).CandidateID
	s.plugin(0, "cancel", s.Name)
	s.same("Reason after cancel", api.ReasonCancelled, s.watch(1).Reason)
	s.plugin(0, "cancel", s.Name)

	s.plugin(0, "restart", s.Name)
	s.plugin(0, "restart", s.Name)
	s.same("Highest generation after two restarts", int64(3), s.watch(3).Record.Highest)
	s.plugin(1, "promote", s.Name, "--candidate", dropped)
	s.plugin(0, "promote", s.Name)
	s.same("Version after promote", secondVersion, s.watch(0).Version)
	s.plugin(0, "promote", s.Name)
	s.plugin(1, "cancel", s.Name)
	s.servedBy(1, 3)

	if owned := s.kubectl("get", "mzs", s.Name, "-o", `jsonpath={.metadata.managedFields[?(@.manager=="kubectl-materialize")].fieldsV1}`); !strings.Contains(owned, "f:annotations") || strings.Contains(owned, "f:spec") {
		t.Errorf("The plugin must own annotations and nothing of the spec, and owns %s", owned)
	}
}

// With Crossplane frozen, status is as stale as it can be.
func TestPluginDistrustsStaleStatus(t *testing.T) {
	s := installed(t, "")
	for i, ask := range []func(){
		func() { s.plugin(0, "restart", s.Name) },
		func() { s.annotate(api.AnnotationForceRollout, "once") },
	} {
		s.awaitOnly(int64(i + 1))
		s.watch(0)
		func() {
			defer s.rig.Crossplane.Freeze()()
			ask()
			out, _ := s.plugin(2, "status", s.Name, "--watch", "--timeout=5s")
			s.mentions(out, "NotObserved")
		}()
		// Each watch is dropped after two seconds.
		s.plugin(0, "status", s.Name, "--watch", "--timeout=3m", "--request-timeout=2s")
		s.same("Generation", int64(i+2), s.status().ActiveGeneration)
	}
}

func TestPluginCannotCancelACommit(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	release := s.holdUpgrade(api.PhasePromoting)
	_, refusal := s.plugin(1, "cancel", s.Name)
	s.mentions(refusal, "too late")
	release()
	s.watch(0)

	s.neverCatchUp(3)
	s.setVersion(thirdVersion)
	s.await(func(status api.Status) bool { return status.CandidateID != "" })
	s.plugin(0, "promote", s.Name, "--force")
	s.same("Version after a force", thirdVersion, s.watch(0).Version)

	names, _ := s.plugin(0, "__complete", "promote", "ma")
	s.same("Completions", s.Name+"\n:4\n", names)
}

func TestPluginDoctor(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	faults := func(wantStatus int, args ...string) map[string]string {
		t.Helper()
		out, _ := s.plugin(wantStatus, append([]string{"doctor", "-o", "json"}, args...)...)
		var report struct {
			Findings []struct{ Check, Result string }
		}
		s.must(json.Unmarshal([]byte(out), &report))
		results := map[string]string{}
		for _, f := range report.Findings {
			if f.Result == "failed" || f.Result == "unknown" {
				results[f.Check] = f.Result
			}
		}
		return results
	}
	const tls = "internalCertificateSpec: {issuerRef: {name: ca, kind: Issuer}}\nsuspend: true\n"
	s.apply(firstVersion, tls)
	s.same("Faults of a sound cluster", map[string]string{}, faults(0))

	s.setBackend(map[string]string{api.SecretKeyPersistURL: "", api.SecretKeyLicense: "not-a-key"})
	s.apply(firstVersion, tls+"clusterd: {nodeSelector: {pool: none}}")
	s.same("Faults", map[string]string{"Secret": "failed", "Licence": "failed", "Nodes": "failed"}, faults(1, s.Name))

	s.same("Faults without rights", map[string]string{
		"Crossplane": "unknown", "Rights": "unknown", "XRD": "unknown", "Composition": "unknown", "Function": "unknown", "Instances": "unknown",
	}, faults(2, "--as", "nobody"))
}
