package compose_test

import (
	"strings"
	"testing"

	"github.com/function-materialize/function-materialize/api"
)

func TestWarnings(t *testing.T) {
	const (
		unscraped = "observability: {enabled: false}\n"
		anyPod    = "[{namespaceSelector: {}}]"
		toAll     = "egress: [{}], apiServer: " + anyPod
	)
	cases := map[string]struct{ spec, values, want string }{
		"Quiet":             {"", unscraped, ""},
		"NoScraper":         {"", "", "name one in spec.network.metrics"},
		"Scraper":           {passwords + "network: {metrics: " + anyPod + "}", "", ""},
		"ScraperIsAdmin":    {"network: {metrics: " + anyPod + "}", "", "are administrators"},
		"OpenWithPeers":     {"network: {policy: Open, sql: " + anyPod + "}", "", "everyone is admitted"},
		"PeersOfOpenPort":   {passwords + "network: {console: " + anyPod + "}", unscraped, "console admits everyone"},
		"UnusedEgress":      {"network: {publicEgress: true}", unscraped, "egress is open"},
		"NoBackend":         {"network: {policy: DenyByDefault, apiServer: " + anyPod + "}", unscraped, "no rule leads to the metadata database"},
		"NoAPIServer":       {"network: {policy: DenyByDefault, publicEgress: true}", unscraped, "name it in spec.network.apiServer"},
		"NarrowedEgress":    {"", unscraped + "networkPolicies: {enabled: true, egress: {enabled: true, cidrs: [10.0.0.0/8]}}", "name it in spec.network.apiServer"},
		"WideEgress":        {"", unscraped + "networkPolicies: {enabled: true, egress: {enabled: true}}", ""},
		"ShutLoadBalancer":  {passwords + "console: {service: {type: LoadBalancer}}\nnetwork: {policy: DenyByDefault, " + toAll + "}", unscraped, "admits no client"},
		"ExistingAccount":   {"{serviceAccountName: a, serviceAccountLabels: {a: b}}", unscraped, "are ignored beside spec.serviceAccountName"},
		"PullSecrets":       {"{serviceAccountName: a, imagePullSecrets: [{name: a}]}", unscraped, "do not reach clusterd"},
		"TooOld":            {"clusterd: {priorityClassName: a}", unscraped, "needs v26.42 or later"},
		"BalancerdTooOld":   {"balancerdConfigmapName: a", unscraped, "needs v26.44 or later"},
		"Latest":            {image("latest"), unscraped, "counts as the newest"},
		"HalfPinned":        {image("v26.30.0@sha256:ab"), unscraped, "set spec.clusterd.image"},
		"Override":          {"environmentdExtraArgs: [--log-format=text]", unscraped, "[0] overrides the generated --log-format"},
		"NothingOverridden": {"environmentdExtraArgs: [" + parameter + "cluster_enable_topology_spread=true]", unscraped + "operator: {cloudProvider: {type: gcp}}", ""},
		"LicenseVariable":   {"environmentdExtraEnv: [{name: MZ_LICENSE_KEY}]", unscraped, "is ignored"},
		"ConsoleAlone":      {"", unscraped + "balancerd: {enabled: false}", "through balancerd"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := instance(t, tc.spec, tc.values)
			in.Identity = api.Identity{} // A spec is validated before that is known.
			errs, got := in.Validate()
			must(t, errs.ToAggregate())
			if len(got) != min(len(tc.want), 1) || !strings.Contains(strings.Join(got, ""), tc.want) {
				t.Errorf("Want just %q, got %q", tc.want, got)
			}
		})
	}
}
