package input_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/input"
)

func parse(t *testing.T, values string) (*input.Settings, []string, error) {
	t.Helper()
	text, err := yaml.YAMLToJSON([]byte(values))
	if err != nil {
		t.Fatal(err)
	}
	return input.Parse(text)
}

func settings(t *testing.T, values string) *input.Settings {
	t.Helper()
	s, _, err := parse(t, values)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestMerge(t *testing.T) {
	unchanged := func(*input.Settings) {}
	cases := map[string]struct {
		reason, values string
		change         func(defaults *input.Settings)
	}{
		"EmptyMaps":    {"The chart's own defaults are written so.", "{operator: {image: {}}, console: {tolerations: {}, affinity: {}, nodeSelector: {}}}", unchanged},
		"CommentedOut": {"A section with no keys left removes nothing.", "balancerd:\noperator:\n  args:\n  image:\n  clusters:\n  cloudProvider:\n", unchanged},
		"EmptyTag":     {"Charts spell their default tag so.", "operator: {image: {tag: ''}}", unchanged},
		"Map": {
			"Maps merge key by key.", "environmentd: {defaultResources: {limits: {memory: 8Gi, cpu: 2.5}}}",
			func(s *input.Settings) {
				s.Environmentd.DefaultResources.Limits = corev1.ResourceList{"memory": resource.MustParse("8Gi"), "cpu": resource.MustParse("2500m")}
			},
		},
		"List": {
			"Lists are replaced whole.", "networkPolicies: {ingress: {cidrs: [10.0.0.0/8]}, egress: {cidrs: []}}",
			func(s *input.Settings) {
				s.NetworkPolicies.Ingress.CIDRs, s.NetworkPolicies.Egress.CIDRs = []string{"10.0.0.0/8"}, []string{}
			},
		},
		"Null": {
			"null removes a default.", "{console: {defaultResources: {limits: null}}, operator: {args: {statementLoggingMaxSampleRate: null}}}",
			func(s *input.Settings) {
				s.Console.DefaultResources.Limits, s.Operator.Args.StatementLoggingMaxSampleRate = nil, nil
			},
		},
		"NullPullPolicy": {
			"Without the flag, the operator always pulls.", "operator: {image: {pullPolicy: null}}",
			func(s *input.Settings) { s.Operator.Image.PullPolicy = corev1.PullAlways },
		},
		"False": {"false is a value.", "balancerd: {enabled: false}", func(s *input.Settings) { s.Balancerd.Enabled = false }},
		"Unquoted": {
			"The chart turns these into text.", "{balancerd: {nodeSelector: {a: true, b: 3}}, operator: {cloudProvider: {type: AWS, providers: {aws: {accountID: 111122223333}}}}}",
			func(s *input.Settings) {
				s.Balancerd.NodeSelector = input.Selector{"a": "true", "b": "3"}
				s.Operator.CloudProvider.Type, s.Operator.CloudProvider.Providers.AWS.AccountID = "aws", "111122223333"
			},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			want := settings(t, "")
			tc.change(want)
			if diff := cmp.Diff(want, settings(t, tc.values), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestWarnings(t *testing.T) {
	cases := map[string]struct {
		reason, values string
		want           []string
	}{
		"OperatorsOwn": {reason: "These shape no instance, and are no mistake.", values: `
operator:
  image: {repository: mirror.example/orchestratord}
  replicas: 2
  podDisruptionBudget: {enabled: true, maxUnavailable: 1}
  nodeSelector: {a: b}
  affinity: {}
  tolerations: {}
  resources: {limits: {memory: 512Mi}}
  args: {startupLogFilter: INFO, installV1CRD: true, webhookCertReloadInterval: null}
  certificate: {source: secret, secretName: webhook}
  additionalMaterializeCRDColumns: [{name: a}]
  cloudProvider: {providers: {gcp: {enabled: true, nodeUpgradeRolloutTrigger: {enabled: false, watchedNodePools: []}}}}
rbac: {create: true}
serviceAccount: {create: true, name: orchestratord, annotations: {}}
nameOverride: a
fullnameOverride: b`},
		"ChartsOwn": {reason: "Our chart acts on these.", values: `
function: {package: registry.example/function-materialize:v1}
global: {}
storage: {storageClass: {create: true, name: a, provisioner: b, parameters: {c: d}, allowVolumeExpansion: false, reclaimPolicy: Delete, volumeBindingMode: Immediate}}`},
		"Unknown": {
			reason: "Each is named by its path, in one order.", values: "{namespace: {create: true}, console: {Enabled: false}, operator: {clusters: {sizes: {25cc: {gpus: 1}}}}}",
			want: []string{`setting "console.Enabled" is unknown`, `setting "namespace" is unknown`, `setting "operator.clusters.sizes.25cc.gpus" is unknown`},
		},
		"LostZero": {
			reason: "YAML reads it as a number.", values: "operator: {cloudProvider: {providers: {aws: {accountID: 011122223333}}}}",
			want: []string{"setting operator.cloudProvider.providers.aws.accountID is not 12 digits: quote it if it begins with 0"},
		},
		"NodeUpgrades": {
			reason: "Its owner relies on it.", values: "operator: {cloudProvider: {providers: {gcp: {nodeUpgradeRolloutTrigger: {enabled: true}}}}}",
			want: []string{"setting operator.cloudProvider.providers.gcp.nodeUpgradeRolloutTrigger has no effect: nothing watches for node upgrades"},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			_, got, err := parse(t, tc.values)
			if diff := cmp.Diff(tc.want, got); err != nil || diff != "" {
				t.Errorf("%s\n%v\n-want +got:\n%s", tc.reason, err, diff)
			}
		})
	}
}

func TestRefusalsNameTheKey(t *testing.T) {
	size := func(fields string) string { return "operator: {clusters: {sizes: {25cc: {" + fields + "}}}}" }
	for values, want := range map[string]string{
		"[a]":              "the settings are not a map",
		"kind: Resources":  "kind:",
		"operator: aws":    "operator: must be a map",
		"schedulerName: _": "schedulerName:",
		"nameOverride: " + strings.Repeat("a", input.MaxSize):                "the settings have",
		"operator: {cloudProvider: {type: ibm}}":                             "operator.cloudProvider.type:",
		"operator: {cloudProvider: {region: us_east}}":                       "operator.cloudProvider.region:",
		"operator: {cloudProvider: {type: aws}}":                             "operator.cloudProvider.providers.aws.accountID:",
		"operator: {image: {pullPolicy: always}}":                            "operator.image.pullPolicy:",
		"operator: {image: {tag: 'a b'}}":                                    "operator.image.tag:",
		"operator: {secretsController: vault}":                               "operator.secretsController:",
		"operator: {args: {statementLoggingMaxSampleRate: 1.5}}":             "operator.args.statementLoggingMaxSampleRate:",
		"operator: {args: {statementLoggingMaxSampleRate: all}}":             "operator.args.statementLoggingMaxSampleRate:",
		"operator: {args: {statementLoggingTargetDataRate: 0}}":              "operator.args.statementLoggingTargetDataRate:",
		"operator: {args: {environmentdSqlPort: 6876}}":                      "operator.args.environmentdSqlPort:",
		"operator: {args: {consoleHttpPort: '80; root /'}}":                  "operator.args.consoleHttpPort: must be a whole number",
		"operator: {args: {awsSecretsControllerTags: [--environment-id=a]}}": "operator.args.awsSecretsControllerTags[0]:",
		"operator: {clusters: {sizes: null}}":                                "operator.clusters.sizes:",
		"operator: {clusters: {sizes: {25cc: null}}}":                        "operator.clusters.defaultSizes.default:",
		"operator: {clusters: {sizes: {'a;b=c': {}}}}":                       "operator.clusters.sizes[a;b=c]:",
		"operator: {clusters: {defaultReplicationFactor: {probe: -1}}}":      "operator.clusters.defaultReplicationFactor.probe:",
		size("workers: 0"):                                                        "operator.clusters.sizes[25cc].workers:",
		size("scale: 65536"):                                                      "operator.clusters.sizes[25cc].scale:",
		size("credits_per_hour: 1"):                                               "operator.clusters.sizes.credits_per_hour: must be a string",
		size("memory_limit: lots"):                                                "operator.clusters.sizes[25cc].memory_limit:",
		size("cpu_limit: -1"):                                                     "operator.clusters.sizes[25cc].cpu_limit:",
		size("cpu_limit: 500m"):                                                   "operator.clusters.sizes.cpu_limit: must be a number",
		"console: {enabled: 'no'}":                                                "console.enabled: must be true or false",
		"console: {imageTagMapOverride: {v1: a/b}}":                               "console.imageTagMapOverride[v1]:",
		"environmentd: {nodeSelector: [a]}":                                       "environmentd.nodeSelector: must be a map",
		"clusterd: {nodeSelector: {a: b c}}":                                      "clusterd.nodeSelector[a]:",
		"clusterd: {tolerations: {key: a}}":                                       "clusterd.tolerations: must be a list",
		"clusterd: {tolerations: [{value: a}]}":                                   "clusterd.tolerations[0].key:",
		"balancerd: {defaultResources: {limits: {memory: 1GB}}}":                  "balancerd.defaultResources: must be requests and limits",
		"environmentd: {defaultResources: {limits: {memory: 1Gi}}}":               "environmentd.defaultResources.requests[memory]:",
		"networkPolicies: {egress: {cidrs: [10.0.0.1]}}":                          "networkPolicies.egress.cidrs[0]:",
		"tls: {defaultCertificateSpecs: {internal: {issuerRef: {kind: Issuer}}}}": "tls.defaultCertificateSpecs.internal.issuerRef.name:",
	} {
		if _, _, err := parse(t, values); err == nil || !strings.HasPrefix(strings.TrimPrefix(err.Error(), "["), want) {
			t.Errorf("%.80s\nwant %s\ngot  %v", values, want, err)
		}
	}
}

// Whatever stands at a key, the settings are either refused or usable.
func TestAnyValueAtAnyKey(t *testing.T) {
	defaults, err := json.Marshal(settings(t, ""))
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		var tree map[string]json.RawMessage
		before, after := "", ""
		for node := defaults; json.Unmarshal(node, &tree) == nil && len(tree) > 0; tree = nil {
			key := rapid.SampledFrom(slices.Sorted(maps.Keys(tree))).Draw(t, "key")
			before, after, node = before+`{"`+key+`":`, after+"}", tree[key]
			if rapid.IntRange(0, 3).Draw(t, "depth") == 0 {
				break
			}
		}
		values := before + rapid.SampledFrom([]string{`null`, `{}`, `[]`, `""`, `"a"`, `0`, `-1.5`, `true`, `[null]`, `{"a":null}`}).Draw(t, "value") + after
		s, _, err := input.Parse([]byte(values))
		if err != nil && (strings.Contains(err.Error(), "json:") || strings.Contains(err.Error(), "input.")) {
			t.Fatalf("%s is refused in Go's terms: %v", values, err)
		}
		if err == nil && (!json.Valid([]byte(s.ReplicaSizes.JSON)) || len(s.ReplicaSizes.Names) == 0 || s.Operator.CloudProvider.Region == "") {
			t.Fatalf("%s is accepted, and environmentd could not start", values)
		}
	})
}
