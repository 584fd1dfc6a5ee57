package cluster

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/plan"
	"github.com/function-materialize/function-materialize/test/rig"
)

// plans expects a verdict of the plugin, for a manifest and any further arguments.
func (s *subject) plans(want plan.Verdict, manifest string, args ...string) plan.Instance {
	s.t.Helper()
	status := 0
	if want == plan.Refused {
		status = 1
	}
	stdout, stderr := s.plugin(status, append([]string{"plan", "-o", "json", "-f", s.file(manifest)}, args...)...)
	var report plan.Report
	s.must(json.Unmarshal([]byte(stdout), &report))
	if len(report.Instances) != 1 || report.Verdict != want {
		s.t.Fatalf("Want %q for\n%s\ngot\n%s%s", want, manifest, stdout, stderr)
	}
	for key, value := range rig.Backend(s.Namespace) {
		if strings.Contains(stdout+stderr, value) {
			s.t.Errorf("The plan holds the Secret's %s", key)
		}
	}
	return report.Instances[0]
}

func changed(changes []plan.Change) []string {
	var names []string
	for _, c := range changes {
		names = append(names, string(c.Action)+" "+c.Kind+" "+c.Name)
	}
	return names
}

func TestPlanAgreesWithTheCluster(t *testing.T) {
	t.Parallel()
	const spec = "authenticatorKind: Password\ngenerateSystemPassword: true\nconnectionSecretName: connection\nrolloutStrategy: ManuallyPromote\n"
	s := newSubject(t, shared(t))
	first := rig.Manifest(s.Name, firstVersion, spec+"balancerdReplicas: 1")
	s.same("Action", plan.Create, s.plans(plan.NewGeneration, first).Action)
	s.kubectl("apply", "-f", s.file(first))
	s.awaitApplied(firstVersion)
	s.plans(plan.NoChange, first)
	s.plans(plan.NoChange, s.kubectl("get", "mzs", "-o", "yaml"))

	// An annotation that is not the file's stays.
	s.kubectl("annotate", "mzs", s.Name, "crossplane.io/paused=true")
	s.plans(plan.WaitsForApproval, strings.Replace(first, "balancerdReplicas: 1", "balancerdReplicas: 3", 1))
	s.kubectl("annotate", "mzs", s.Name, "crossplane.io/paused-")

	// A field that the file has lost goes, whether it was applied on the client or on the server.
	fewer := rig.Manifest(s.Name, firstVersion, spec)
	scaled := []plan.Change{{Action: plan.Update, Kind: "Deployment", Name: s.id.Name("balancerd"), Diff: "- spec.replicas: 1\n+ spec.replicas: 2\n"}}
	s.same("Changes after kubectl apply", scaled, s.plans(plan.InPlace, fewer).Changes[:1])
	s.kubectl("apply", "--server-side", "-f", s.file(first))
	s.same("Changes after a server-side apply", scaled, s.plans(plan.InPlace, fewer).Changes[:1])

	s.same("Reason", api.ReasonUpgradeRefused, s.plans(plan.Refused, rig.Manifest(s.Name, "v26.28.0", spec)).StatusReason)
	s.same("Reason", api.ReasonSecretMissing, s.plans(plan.Refused, strings.Replace(first, ": "+rig.BackendSecret, ": absent", 1)).StatusReason)
	s.plans(plan.Downtime, rig.Manifest(s.Name, firstVersion, spec+"hibernate: true"))
	settings := s.plans(plan.WaitsForApproval, "environmentd: {nodeSelector: {pool: data}}")
	s.same("Pending for a setting", []string{"replace StatefulSet " + s.id.Environmentd(2)}, changed(settings.Pending))

	second := rig.Manifest(s.Name, secondVersion, spec+"balancerdReplicas: 1")
	s.plans(plan.WaitsForApproval, second)
	s.same("Generations that plans have started", int64(1), s.status().Record.Highest)
	s.kubectl("apply", "--server-side", "-f", s.file(second))
	s.awaitPhase(api.PhaseReadyToPromote, api.ReasonReadyToPromote)

	// The waiting rollout is not put down to the next edit.
	s.plans(plan.NoChange, second)
	s.mentions(s.plans(plan.InPlace, first).Reason, "dropped")
	released := strings.Replace(second, "ManuallyPromote", "WaitUntilReady", 1)
	promised := changed(s.plans(plan.NewGeneration, released).Changes)
	s.kubectl("apply", "--server-side", "-f", s.file(released))
	s.mentions(strings.Join(promised, "\n"), "replace StatefulSet "+s.id.Environmentd(s.awaitApplied(secondVersion).ActiveGeneration))
	s.plans(plan.NoChange, released)

	// What was applied during a pause happens when that ends.
	s.awaitOnly(s.status().ActiveGeneration)
	third := strings.Replace(released, secondVersion, thirdVersion, 1)
	paused := func(manifest string) string {
		return strings.Replace(manifest, "metadata:", "metadata:\n  annotations: {crossplane.io/paused: 'true'}", 1)
	}
	s.plans(plan.WaitsForApproval, paused(third))
	unpaused := s.plans(plan.NewGeneration, third).Changes
	s.kubectl("apply", "--server-side", "-f", s.file(paused(released)))
	s.plans(plan.NoChange, released)
	s.kubectl("apply", "--server-side", "-f", s.file(paused(third)))
	s.same("Changes after a pause", unpaused, s.plans(plan.NewGeneration, third).Changes)
	s.kubectl("apply", "--server-side", "-f", s.file(third))
	s.awaitApplied(thirdVersion)
}
