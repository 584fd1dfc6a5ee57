package compose_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"text/tabwriter"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/function-materialize/function-materialize/api"
)

const (
	everyJob   = "rolloutChecks: [{name: a, image: b}]\nsetup: [{name: a, sql: b}]\n"
	namedPeers = `
  sql: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: apps}}}]
  http: [{ipBlock: {cidr: 203.0.113.0/24}}]
  console: [{ipBlock: {cidr: 192.168.0.0/16}}]
  metrics: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]`
	namedEgress = `
  apiServer: [{ipBlock: {cidr: 10.0.0.1/32}}]
  publicEgress: true
  egress: [{to: [{ipBlock: {cidr: 10.1.0.0/16}}], ports: [{port: 5432}]}]`
)

type target struct {
	host string
	port int32
}

func (w *world) whoReaches(to target, among ...string) string {
	var admitted []string
	for _, from := range among {
		if w.reaches(from, to.host, corev1.ProtocolTCP, to.port) {
			admitted = append(admitted, from)
		}
	}
	if len(admitted) == len(among) {
		return "all"
	}
	return cmp.Or(strings.Join(admitted, " "), "none")
}

func TestWhoCanReachEachPort(t *testing.T) {
	const operators = "networkPolicies: {enabled: true, internal: {enabled: true}"
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	outsiders := []string{"neighbour", "app", "prometheus", "stranger", "office", "internet"}
	own := []string{"environmentd", "clusterd", "balancerd", "console", "check", "handoff"}
	fmt.Fprintf(table, "Inward, from: %s\nOutward, from: %s\nA neighbour is a pod of the same namespace. A stranger has our Job's labels, in another.\n", strings.Join(outsiders, " "), strings.Join(own, " "))

	for _, tc := range []struct{ title, spec, values string }{
		{"By default", "", ""},
		{"With passwords", passwords, ""},
		{"With named peers", "network:" + namedPeers, ""},
		{"With balancerd exposed on its owner's word", "allowUnauthenticatedExposure: true\nbalancerd: {service: {type: LoadBalancer}}", ""},
		{"Open", "network: {policy: Open}", ""},
		{"With the operator's internal policy", passwords, operators + "}"},
		{"With all of the operator's policies", passwords, operators + ", ingress: {enabled: true}, egress: {enabled: true}}"},
		{"With those narrowed", passwords, operators + ", ingress: {enabled: true, cidrs: [192.168.0.0/16]}, egress: {enabled: true, cidrs: [10.1.0.0/16]}}"},
		{"DenyByDefault, over all of the operator's policies", passwords + "network: {policy: DenyByDefault}", operators + ", ingress: {enabled: true}, egress: {enabled: true}}"},
		{"DenyByDefault, with named peers and egress", passwords + "network:\n  policy: DenyByDefault" + namedPeers + namedEgress, ""},
	} {
		w := worldOf(t, accepted(t, everyJob+tc.spec, tc.values))
		fmt.Fprintf(table, "\n# %s\n", tc.title)
		for _, to := range []target{
			{"environmentd", 6875}, {"environmentd", 6876}, {"environmentd", 6877}, {"environmentd", 6878}, {"environmentd", 6879},
			{"clusterd", 2100}, {"clusterd", 6878}, {"balancerd", 6875}, {"balancerd", 6876}, {"balancerd", 8080}, {"console", 8080},
		} {
			fmt.Fprintf(table, "in\t%s:%d\t%s\n", to.host, to.port, w.whoReaches(to, outsiders...))
		}
		for _, to := range []target{{"dns", 53}, {"api-server", 6443}, {"database", 5432}, {"office", 443}, {"link-local", 80}, {"internet", 9092}} {
			fmt.Fprintf(table, "out\t%s:%d\t%s\n", to.host, to.port, w.whoReaches(to, own...))
		}
	}
	must(t, table.Flush())
	golden(t, "reach.txt", text.String())
}

// eachCombination tries every switch of the operator's with every policy of ours. No CIDR leads anywhere useful.
func eachCombination(t *testing.T, try func(name string, w *world, open bool)) {
	t.Helper()
	for switches := range 16 {
		on := func(bit int) bool { return switches>>bit&1 == 1 }
		values := fmt.Sprintf("networkPolicies: {enabled: %t, internal: {enabled: %t}, ingress: {enabled: %t, cidrs: [192.0.2.0/24]}, egress: {enabled: %t, cidrs: [192.0.2.0/24]}}", on(0), on(1), on(2), on(3))
		for _, policy := range []api.NetworkPolicy{api.NetworkRestricted, api.NetworkDenyByDefault, api.NetworkOpen} {
			for _, login := range []string{"", passwords} {
				spec := login + "network: {policy: " + string(policy) + "}"
				try(spec+" under "+values, worldOf(t, accepted(t, everyJob+eksRoleA+vaultKeys+spec, values)), policy == api.NetworkOpen && (!on(0) || !on(1)))
			}
		}
	}
}

const vaultKeys = "backendSecretProvider: {provider: vault, keys: {metadata_backend_url: m, persist_backend_url: p, license_key: l, external_login_password_mz_system: s}}\n"

func TestEveryCombinationOfPolicies(t *testing.T) {
	needs := map[string][]target{
		"handoff":      {{"environmentd", 6876}, {"environmentd", 6878}, {"api-server", 443}, {"api-server", 8443}},
		"setup":        {{"environmentd", 6875}, {"environmentd", 6877}, {"api-server", 6443}},
		"check":        {{"environmentd", 6875}, {"environmentd", 6876}},
		"canary":       {{"pod-identity", 80}},
		"environmentd": {{"clusterd", 2100}, {"api-server", 443}, {"api-server", 6443}, {"pod-identity", 80}},
		"clusterd":     {{"clusterd", 2102}, {"environmentd", 6879}, {"api-server", 6443}, {"pod-identity", 80}},
		"balancerd":    {{"environmentd", 6875}, {"environmentd", 6876}},
		"console":      {{"balancerd", 6876}},
	}
	eachCombination(t, func(name string, w *world, open bool) {
		w.hosts["pod-identity"] = host{address: "169.254.170.23"}
		for from, targets := range needs {
			for _, to := range append(targets, target{"dns", 53}, target{"node-dns", 53}) {
				if !w.reaches(from, to.host, corev1.ProtocolTCP, to.port) || to.port == 53 && !w.reaches(from, to.host, corev1.ProtocolUDP, 53) {
					t.Errorf("%s cannot reach %v with %s", from, to, name)
				}
			}
		}
		for _, admin := range []target{{"environmentd", 6877}, {"environmentd", 6878}, {"environmentd", 6879}, {"clusterd", 2100}} {
			if who := w.whoReaches(admin, "neighbour", "stranger", "internet"); who != "none" && !open {
				t.Errorf("%v is open to %s with %s", admin, who, name)
			}
		}
	})
}

func TestFrontEndsStayClosedWhileAGenerationHasNoLogins(t *testing.T) {
	in := accepted(t, passwords, "")
	closed := func(serving api.Authenticator) bool {
		return find[*networkingv1.NetworkPolicy](in.Shared([]api.Generation{{Authenticator: serving}}), "balancerd-peers") != nil
	}
	same(t, "Before and after the promotion", []bool{true, false}, []bool{closed(api.AuthenticatorNone), closed(api.AuthenticatorPassword)})
}

func TestDefaultPoliciesPierceNoDenyRule(t *testing.T) {
	w := worldOf(t, accepted(t, passwords, ""))
	denyAll := decode[*networkingv1.NetworkPolicy](t, "{metadata: {namespace: ns}, spec: {podSelector: {}, policyTypes: [Ingress]}}")
	w.policies = append(w.policies, denyAll)
	for _, to := range []target{{"environmentd", 6875}, {"balancerd", 6875}, {"console", 8080}} {
		same(t, to.host, "none", w.whoReaches(to, "app", "internet"))
	}
}
