package cluster

import (
	"strings"
	"testing"
)

// The rig enforces no policy. What these ones let through is tested in fn/compose.
func TestNetworkPolicyAppliesInPlace(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	runs := s.runs(1)
	awaitPolicies := func(names ...string) {
		t.Helper()
		for i, name := range names {
			names[i] = s.id.Name(name)
		}
		s.awaitField("networkpolicies", ".items[*].metadata.name", strings.Join(names, " "))
	}
	awaitPolicies("balancerd-peers", "clusterd-peers", "console-peers", "environmentd-peers")

	s.patch(`spec:
  network:
    policy: DenyByDefault
    sql: [{namespaceSelector: {matchLabels: {team: data}}}]
    apiServer: [{ipBlock: {cidr: 10.0.0.1/32}}]
    publicEgress: true
    egress: [{to: [{ipBlock: {cidr: 10.1.0.0/16}}], ports: [{port: 5432}]}]`)
	awaitPolicies("balancerd-peers", "clusterd-peers", "console-peers", "database-egress", "environmentd-peers", "instance-egress", "jobs-egress")
	s.awaitField("networkpolicy/"+s.id.Name("balancerd-peers"), ".spec.ingress[1].from[*].namespaceSelector.matchLabels.team", "data")

	s.patch("spec: {network: {policy: Open}}")
	awaitPolicies()
	s.same("Containers", runs, s.runs(1))
	s.servedBy(1)
}
