package compose_test

import (
	"encoding/json"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
)

func jsonFile(t tester, in *compose.Instance, configMap, key string) any {
	t.Helper()
	var content any
	must(t, json.Unmarshal([]byte(find[*corev1.ConfigMap](everything(in), configMap).Data[key]), &content))
	return content
}

func TestEnvironmentdPod(t *testing.T) {
	cases := map[string]struct{ reason, spec, values, want string }{
		"Variables": {
			reason: "The owner's come after the backends, which they may refer to, and replace the region.",
			spec:   passwords + "environmentdExtraEnv: [{name: A, value: b}, {name: AWS_REGION, value: own}, {name: A, value: b}]",
			want: `spec: {containers: [{env: [{name: MZ_METADATA_BACKEND_URL}, {name: MZ_PERSIST_BLOB_URL}, {name: AWS_REGION, value: own}, {name: A},
  {name: MZ_LICENSE_KEY, value: /license_key/license_key}, {name: MZ_EXTERNAL_LOGIN_PASSWORD_MZ_SYSTEM, valueFrom: {secretKeyRef: {name: backend}}}]}]}`,
		},
		"OldImage": {
			reason: "It takes neither licence key nor listeners file.", spec: image("v0.126.0"),
			want: "spec: {volumes: null, containers: [{env: [{}, {}, {name: AWS_REGION, value: kind}]}]}",
		},
		"OwnResources": {
			reason: "They replace the default whole.", spec: "environmentdResourceRequirements: {limits: {cpu: 2}}",
			want: "spec: {containers: [{resources: {requests: null, limits: {cpu: '2', memory: null}}}]}",
		},
		"EmptyResources": {reason: "{} is unset.", spec: "environmentdResourceRequirements: {}", want: "spec: {containers: [{resources: {limits: {memory: 4Gi}}}]}"},
		"Placement": {
			reason: "The fleet's tolerations follow those that leave a lost node.",
			values: "{schedulerName: s, environmentd: {nodeSelector: {a: b}, affinity: {podAffinity: {}}, tolerations: [{key: db}], priorityClassName: high}}",
			want: `spec: {schedulerName: s, nodeSelector: {a: b}, affinity: {podAffinity: {}}, priorityClassName: high,
  tolerations: [{key: node.kubernetes.io/not-ready, tolerationSeconds: 30}, {key: node.kubernetes.io/unreachable}, {key: db}]}`,
		},
		"Metadata": {
			reason: "The owner's entries win.", spec: "{podLabels: {app: own}, podAnnotations: {karpenter.sh/do-not-disrupt: 'false'}}", values: "observability: {enabled: false}",
			want: "metadata: {labels: {app: own}, annotations: {karpenter.sh/do-not-disrupt: 'false', prometheus.io/scrape: null}}",
		},
		"Parameters": {
			reason: "The owner's ConfigMap need not exist yet.", spec: "systemParameterConfigmapName: own",
			want: "spec: {volumes: [{name: system-params, configMap: {name: own, optional: true, defaultMode: 256}}, {name: license-key}, {name: listeners-configmap}]}",
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			holds(t, tc.reason, tc.want, pods(accepted(t, tc.spec, tc.values))["environmentd"])
		})
	}
}

func TestForceAnnotation(t *testing.T) {
	in := accepted(t, "forceRollout: AAAAAAAA-0000-0000-0000-000000000001", "")
	in.ForceAnnotation = "nodes"
	same(t, "Both ways to force a rollout show.", "aaaaaaaa-0000-0000-0000-000000000001/nodes", in.Generation(1)[0].GetAnnotations()["materialize.cloud/force"])
}

func TestListeners(t *testing.T) {
	const normal, internal, all, closed = "Normal", "Internal", "NormalAndInternal", ""
	groups := []string{"base", "webhook", "internal", "metrics", "profiling", "mcp_agent", "mcp_developer", "console_config"}
	type listener struct {
		port          int
		kind, roles   string
		tls           bool
		rolesByGroups []string
	}
	withoutPasswords := func(kind string) map[string]map[string]listener {
		return map[string]map[string]listener{
			"sql": {"external": {6875, kind, normal, true, nil}, "internal": {6877, "None", all, false, nil}},
			"http": {
				"external": {6876, kind, normal, true, []string{normal, normal, closed, closed, closed, normal, normal, normal}},
				"internal": {6878, "None", all, false, []string{all, all, all, all, all, all, all, closed}},
			},
		}
	}
	withPasswords := func(sqlKind, httpKind string) map[string]map[string]listener {
		return map[string]map[string]listener{
			"sql": {"external": {6875, sqlKind, all, true, nil}},
			"http": {
				"external": {6876, httpKind, all, true, []string{all, all, internal, closed, internal, all, all, all}},
				"metrics":  {6878, "None", all, false, []string{closed, closed, closed, all, closed, closed, closed, closed}},
			},
		}
	}
	encode := func(l listener, rolesPerRoute bool) map[string]any {
		encoded := map[string]any{"addr": fmt.Sprint("0.0.0.0:", l.port), "authenticator_kind": l.kind, "enable_tls": l.tls, "allowed_roles": l.roles}
		routes := map[string]any{}
		for i, roles := range l.rolesByGroups {
			encoded["routes"], routes[groups[i]] = routes, roles != closed
			if rolesPerRoute {
				delete(encoded, "allowed_roles")
				routes[groups[i]] = map[string]any{"enabled": true, "allowed_roles": roles}
			}
			if rolesPerRoute && roles == closed {
				routes[groups[i]] = map[string]any{"enabled": false}
			}
		}
		return encoded
	}

	for kind, protocols := range map[string]map[string]map[string]listener{
		"None": withoutPasswords("None"), "Frontegg": withoutPasswords("Frontegg"),
		"Password": withPasswords("Password", "Password"), "Sasl": withPasswords("Sasl", "Password"), "Oidc": withPasswords("Oidc", "Oidc"),
	} {
		for tag, schema := range map[string]string{"v26.31.0": "0.147.0", "v26.32.0": "26.32.0"} {
			want := map[string]any{"version": schema}
			for protocol, listeners := range protocols {
				encoded := map[string]any{}
				for name, l := range listeners {
					encoded[name] = encode(l, schema == "26.32.0")
				}
				want[protocol] = encoded
			}
			same(t, kind+" at "+tag, any(want), jsonFile(t, accepted(t, image(tag)+allTLS+"authenticatorKind: "+kind, ""), "listeners", "listeners.json"))
		}
	}
}

func TestInlineParametersKeepTheirSpelling(t *testing.T) {
	in := accepted(t, "systemParameters: {max_result_size: 9007199254740993, rate: 0.5, flag: true, unset: null}", "")
	same(t, "A number is not rounded, and null is unset.", `{"flag":true,"max_result_size":9007199254740993,"rate":0.5}`,
		find[*corev1.ConfigMap](everything(in), "system-params").Data["system-params.json"])
}

func TestServiceAccount(t *testing.T) {
	const (
		aws     = "operator: {cloudProvider: {type: aws, providers: {aws: {accountID: '1', iam: {roles: {environment: fleet}}}}}}"
		ownRole = "serviceAccountAnnotations: {eks.amazonaws.com/role-arn: annotated}\n"
	)
	role := func(arn string) string { return "metadata: {annotations: {eks.amazonaws.com/role-arn: " + arn + "}}" }
	cases := map[string]struct{ reason, spec, values, want string }{
		"Annotated":   {"Off AWS, nothing overwrites it.", ownRole + "environmentdIamRoleArn: field", "", role("annotated")},
		"FleetRole":   {"As with the operator, the fleet's role wins.", ownRole, aws, role("fleet")},
		"OwnRole":     {"And the deprecated field wins over that.", ownRole + "environmentdIamRoleArn: field", aws, role("field")},
		"Labels":      {"It has no standard labels.", "serviceAccountLabels: {a: b}", "", "metadata: {labels: {a: b, app: null, materialize.cloud/organization-name: main}}"},
		"PullSecrets": {"They reach clusterd only so.", "imagePullSecrets: [{name: a}, {name: a}]", "", "imagePullSecrets: [{name: a}]"},
		"Existing":    {"None is created.", "serviceAccountName: own", "", "null"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			holds(t, tc.reason, tc.want, find[*corev1.ServiceAccount](everything(accepted(t, tc.spec, tc.values)), "main"))
		})
	}
}

func TestServingAccountStaysBound(t *testing.T) {
	shared := accepted(t, "serviceAccountName: next", "").Shared([]api.Generation{{ServiceAccount: "main"}})
	holds(t, "The serving generation still runs its clusters.", "subjects: [{name: main}, {name: next}]", find[*rbacv1.RoleBinding](shared, "main"))
}
