package plan

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
)

const (
	base    = `{apiVersion: materialize.cloud/v1, kind: Materialize, metadata: {name: main}, spec: {environmentdImageRef: "materialize/environmentd:v26.42.0", backendSecretName: backend}}`
	upgrade = `environmentdImageRef: "materialize/environmentd:v26.43.0"`
	uuid1   = "11111111-1111-1111-1111-111111111111"
	uuid2   = "22222222-2222-2222-2222-222222222222"
	peers   = "[{ipBlock: {cidr: 10.0.0.0/8}}]"
	sidecar = "{podTemplate: {spec: {containers: [{name: agent, image: agent}]}}}"
	secured = "authenticatorKind: Password"
	denying = "network: {policy: DenyByDefault, apiServer: " + peers + "}"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.checks", "40"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type fataler interface {
	Helper()
	Fatal(...any)
}

// instance returns the base manifest with each edit, the inside of a YAML flow map, merged into its spec.
func instance(t fataler, edits ...string) string {
	t.Helper()
	text, err := yaml.YAMLToJSON([]byte(base))
	for _, edit := range edits {
		var patch []byte
		if err == nil {
			patch, err = yaml.YAMLToJSON([]byte("{spec: {" + edit + "}}"))
		}
		if err == nil {
			text, err = jsonpatch.MergePatch(text, patch)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// planned returns the plan for the one instance of two files.
func planned(t fataler, dir, old, next string) Instance {
	t.Helper()
	from := filepath.Join(dir, "old.yaml")
	if err := os.WriteFile(from, []byte(old), 0o600); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	cmd := Command(nil)
	cmd.SilenceUsage = true
	cmd.SetArgs([]string{"--from", from, "-f", "-", "--values", "testdata/values.yaml", "-o", "json"})
	cmd.SetIn(strings.NewReader(next))
	cmd.SetOut(&stdout)
	cmd.SetErr(&stderr)
	err := cmd.Execute()
	var report Report
	if json.Unmarshal([]byte(stdout.String()), &report) != nil || len(report.Instances) != 1 || report.Instances[0].Action != "" {
		t.Fatal("Want a plan for one instance that exists, got: ", err, "\n", stdout.String(), stderr.String())
	}
	return report.Instances[0]
}

// An edit is laid over the base manifest, once that has what the edit needs.
type edit struct {
	needs, edit string
	want        Verdict
}

// fieldEdits has an edit for each field of the spec, and for each field of those that group others.
var fieldEdits = map[string]edit{
	"environmentdImageRef":             {"", upgrade, NewGeneration},
	"environmentdVersion":              {`environmentdImageRef: "materialize/environmentd:custom"`, "environmentdVersion: v26.20.0", NewGeneration},
	"backendSecretName":                {"", "backendSecretName: other", NewGeneration},
	"environmentId":                    {"", "environmentId: " + uuid1, Refused},
	"resourceId":                       {"", "resourceId: abcdefghij", Refused},
	"authenticatorKind":                {"", secured, NewGeneration},
	"enableRbac":                       {"", "enableRbac: true", NewGeneration},
	"environmentdExtraArgs":            {"", "environmentdExtraArgs: [--log-filter=debug]", NewGeneration},
	"environmentdExtraEnv":             {"", "environmentdExtraEnv: [{name: A, value: b}]", NewGeneration},
	"environmentdConnectionRoleArn":    {"", "environmentdConnectionRoleArn: 'arn:aws:iam::123456789012:role/connect'", NewGeneration},
	"environmentdIamRoleArn":           {"", "environmentdIamRoleArn: 'arn:aws:iam::123456789012:role/data'", InPlace},
	"environmentdResourceRequirements": {"", "environmentdResourceRequirements: {limits: {memory: 9Gi}}", NewGeneration},

	"environmentdScratchVolumeStorageRequirement": {"", "environmentdScratchVolumeStorageRequirement: 9Gi", NoChange},

	"balancerdResourceRequirements":    {"", "balancerdResourceRequirements: {limits: {memory: 9Gi}}", InPlace},
	"consoleResourceRequirements":      {"", "consoleResourceRequirements: {limits: {memory: 9Gi}}", InPlace},
	"balancerdReplicas":                {"", "balancerdReplicas: 5", InPlace},
	"consoleReplicas":                  {"", "consoleReplicas: 5", InPlace},
	"balancerdConfigmapName":           {`environmentdImageRef: "materialize/environmentd:v26.44.0"`, "balancerdConfigmapName: flags", InPlace},
	"serviceAccountName":               {"", "serviceAccountName: mine", NewGeneration},
	"serviceAccountAnnotations":        {"", "serviceAccountAnnotations: {a: b}", InPlace},
	"serviceAccountLabels":             {"", "serviceAccountLabels: {a: b}", InPlace},
	"podAnnotations":                   {"", "podAnnotations: {a: b}", NewGeneration},
	"podLabels":                        {"", "podLabels: {a: b}", NewGeneration},
	"systemParameterConfigmapName":     {"", "systemParameterConfigmapName: parameters", NewGeneration},
	"systemParameters":                 {"systemParameters: {max_tables: 1}", "systemParameters: {max_tables: 2}", InPlace},
	"balancerdExternalCertificateSpec": {"", "balancerdExternalCertificateSpec: {dnsNames: [sql.example.com], issuerRef: {name: ca}}", InPlace},
	"consoleExternalCertificateSpec":   {"", "consoleExternalCertificateSpec: {dnsNames: [console.example.com], issuerRef: {name: ca}}", InPlace},
	"internalCertificateSpec":          {"", "internalCertificateSpec: {issuerRef: {name: ca}}", NewGeneration},
	"deletionProtection":               {"", "deletionProtection: true", NoChange},

	"requestRollout":        {"requestRollout: " + uuid1, upgrade + ", requestRollout: " + uuid2, NewGeneration},
	"forceRollout":          {"", "forceRollout: " + uuid1, NewGeneration},
	"forcePromote":          {"rolloutStrategy: ManuallyPromote", upgrade + ", requestRollout: " + uuid1 + ", forcePromote: " + uuid1, NewGeneration},
	"rolloutStrategy":       {"", upgrade + ", rolloutStrategy: ImmediatelyPromoteCausingDowntime", Downtime},
	"rolloutRequestTimeout": {"", "rolloutRequestTimeout: 48h", NoChange},
	"inPlaceRollout":        {"", "inPlaceRollout: true", NoChange},
	"rolloutWindow":         {"", upgrade + ", rolloutWindow: {schedule: '0 2 29 2 *', duration: 1h}", NewGeneration},
	"rolloutSoak":           {"", upgrade + ", rolloutSoak: 2h", NewGeneration},
	"rolloutChecks":         {"", "rolloutChecks: [{name: smoke, image: smoke}]", NoChange},
	"suspend":               {"", upgrade + ", suspend: true", WaitsForApproval},
	"hibernate":             {"", "hibernate: true", Downtime},

	"environmentd.podTemplate":     {"", "environmentd: " + sidecar, NewGeneration},
	"environmentd.files":           {"", "environmentd: {files: {/etc/extra/a.txt: b}}", NewGeneration},
	"clusterd.image":               {"", "clusterd: {image: 'mirror.example.com/clusterd:v26.42.0'}", NewGeneration},
	"clusterd.nodeSelector":        {"", "clusterd: {nodeSelector: {pool: data}}", NewGeneration},
	"clusterd.affinity":            {"", "clusterd: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}}", NewGeneration},
	"clusterd.tolerations":         {"", "clusterd: {tolerations: [{key: a, operator: Exists}]}", NewGeneration},
	"clusterd.priorityClassName":   {"", "clusterd: {priorityClassName: high}", NewGeneration},
	"clusterd.schedulerName":       {"", "clusterd: {schedulerName: mine}", NewGeneration},
	"balancerd.podTemplate":        {"", "balancerd: " + sidecar, InPlace},
	"balancerd.files":              {"", "balancerd: {files: {/etc/extra/a.txt: b}}", InPlace},
	"balancerd.image":              {"", "balancerd: {image: mirror.example.com/balancerd}", InPlace},
	"balancerd.strategy":           {"", "balancerd: {strategy: {rollingUpdate: {maxSurge: 3}}}", InPlace},
	"balancerd.autoscaled":         {"", "balancerd: {autoscaled: true}", NoChange},
	"balancerd.service":            {secured, "balancerd: {service: {type: LoadBalancer}}", InPlace},
	"console.podTemplate":          {"", "console: " + sidecar, InPlace},
	"console.files":                {"", "console: {files: {/etc/extra/a.txt: b}}", InPlace},
	"console.image":                {"", "console: {image: mirror.example.com/console}", InPlace},
	"console.strategy":             {"", "console: {strategy: {type: Recreate}}", InPlace},
	"console.autoscaled":           {"", "console: {autoscaled: true}", NoChange},
	"console.service":              {"", "console: {service: {type: LoadBalancer}}", Refused},
	"jobs.image":                   {"", "jobs: {image: mirror.example.com/function}", NoChange},
	"jobs.podTemplate":             {"", "jobs: {podTemplate: {spec: {priorityClassName: high}}}", NoChange},
	"imagePullSecrets":             {"", "imagePullSecrets: [{name: registry}]", NewGeneration},
	"commonMetadata":               {"", "commonMetadata: {labels: {team: data}}", InPlace},
	"allowUnauthenticatedExposure": {"", "allowUnauthenticatedExposure: true, console: {service: {type: LoadBalancer}}", InPlace},

	"cloudIdentity.eks":              {"", "cloudIdentity: {eks: {clusterName: prod, roleArn: 'arn:aws:iam::123456789012:role/data'}}", NewGeneration},
	"cloudIdentity.gke":              {"", "cloudIdentity: {gke: {serviceAccount: materialize@example-project.iam.gserviceaccount.com}}", NewGeneration},
	"cloudIdentity.securityGroupIds": {"", "cloudIdentity: {securityGroupIds: [sg-0123456789abcdef0]}", NewGeneration},
	"backendSecretProvider":          {"", "backendSecretName: synced, backendSecretProvider: {provider: aws, keys: {metadata_backend_url: a, persist_backend_url: b, license_key: c}}", NewGeneration},

	"generateSystemPassword": {secured, "generateSystemPassword: true", NewGeneration},
	"setup":                  {"", "setup: [{name: roles, sql: CREATE ROLE a}]", InPlace},
	"connectionSecretName":   {"", "connectionSecretName: connection", InPlace},

	"network.policy":       {"", "network: {policy: Open}", InPlace},
	"network.sql":          {"", "network: {sql: " + peers + "}", InPlace},
	"network.http":         {"", "network: {http: " + peers + "}", InPlace},
	"network.console":      {"", "network: {console: " + peers + "}", InPlace},
	"network.metrics":      {"", "network: {metrics: " + peers + "}", InPlace},
	"network.apiServer":    {denying, "network: {apiServer: [{ipBlock: {cidr: 172.16.0.1/32}}]}", InPlace},
	"network.publicEgress": {denying, "network: {publicEgress: true}", InPlace},
	"network.egress":       {denying, "network: {egress: [{to: " + peers + "}]}", InPlace},
}

// specFields returns the path of each field of a struct, and descends into those that group others.
func specFields(t reflect.Type, prefix string) []string {
	groups := []string{"environmentd", "clusterd", "balancerd", "console", "jobs", "cloudIdentity", "network"}
	var paths []string
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "":
			paths = append(paths, specFields(field.Type, prefix)...)
		case slices.Contains(groups, prefix+name):
			paths = append(paths, specFields(field.Type.Elem(), name+".")...)
		default:
			paths = append(paths, prefix+name)
		}
	}
	return paths
}

func TestEveryFieldHasAVerdict(t *testing.T) {
	fields := slices.Sorted(slices.Values(specFields(reflect.TypeFor[api.Spec](), "")))
	if diff := cmp.Diff(fields, slices.Sorted(maps.Keys(fieldEdits))); diff != "" {
		t.Errorf("Each field of api.Spec needs a case in fieldEdits: -fields +cases\n%s", diff)
	}
	for field, tc := range fieldEdits {
		t.Run(field, func(t *testing.T) {
			if name := field[strings.LastIndex(field, ".")+1:]; !strings.Contains(tc.edit, name+":") {
				t.Fatalf("The case does not edit %s", name)
			}
			if got := planned(t, t.TempDir(), instance(t, tc.needs), instance(t, tc.needs, tc.edit)); got.Verdict != tc.want {
				t.Errorf("Want %q, got %q: %s", tc.want, got.Verdict, got.Reason)
			}
		})
	}
}

func TestRolloutControls(t *testing.T) {
	const gated = "requestRollout: " + uuid1
	cases := map[string]struct {
		edit
		says string
	}{
		"Gated":              {edit{gated, upgrade, WaitsForApproval}, "spec.requestRollout"},
		"GatedFrontEnd":      {edit{gated, "balancerdReplicas: 5", InPlace}, "not restarted"},
		"RequestAlone":       {edit{gated, "requestRollout: " + uuid2, NoChange}, "No object"},
		"GatedDowntime":      {edit{gated + ", rolloutStrategy: ImmediatelyPromoteCausingDowntime", upgrade, WaitsForApproval}, "Then: ImmediatelyPromoteCausingDowntime stops"},
		"StrategyAlone":      {edit{"", "rolloutStrategy: ImmediatelyPromoteCausingDowntime", NoChange}, "No object"},
		"Manual":             {edit{"rolloutStrategy: ManuallyPromote", upgrade, WaitsForApproval}, "kubectl materialize promote"},
		"Forced":             {edit{"", upgrade + ", " + gated + ", forcePromote: " + uuid1, NewGeneration}, "does not catch up"},
		"Window":             {edit{"", upgrade + ", rolloutWindow: {schedule: '0 2 29 2 *', duration: 1h}", NewGeneration}, "-02-29T02:00:00Z"},
		"Soak":               {edit{"", upgrade + ", rolloutSoak: 2h", NewGeneration}, "soaks for 2h"},
		"SoakOutlastsWindow": {edit{"", upgrade + ", rolloutSoak: 2h, rolloutWindow: {schedule: '0 2 29 2 *', duration: 1h}", Refused}, "rolloutRequestTimeout"},
		"Downgrade":          {edit{"", `environmentdImageRef: "materialize/environmentd:v26.41.0"`, Refused}, "spec.environmentdImageRef"},
		"Wake":               {edit{"hibernate: true", "hibernate: false", InPlace}, "wakes"},
		"EditAsleep":         {edit{"hibernate: true", upgrade, WaitsForApproval}, "spec.hibernate"},
		"StillSuspended":     {edit{"suspend: true", "", NoChange}, "No object"},
		"FirstParameters":    {edit{"", "systemParameters: {max_tables: 1}", NewGeneration}, "takes over"},
		"UnknownField":       {edit{"", "balancerdReplica: 3", Refused}, `unknown field "spec.balancerdReplica"`},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got := planned(t, t.TempDir(), instance(t, tc.needs), instance(t, tc.needs, tc.edit.edit))
			if got.Verdict != tc.want || !strings.Contains(got.Reason, tc.says) {
				t.Errorf("Want %q because of %q, got %q: %s", tc.want, tc.says, got.Verdict, got.Reason)
			}
		})
	}
}

// Edits that do not touch one another add up to the gravest of their verdicts. Gated,
// a new generation waits instead. No edit is a change to itself.
func TestVerdictsCompose(t *testing.T) {
	independent := []string{
		"environmentdImageRef", "authenticatorKind", "environmentdExtraEnv", "balancerdReplicas", "podLabels", "internalCertificateSpec",
		"rolloutChecks", "deletionProtection", "clusterd.nodeSelector", "console.files", "commonMetadata", "cloudIdentity.eks", "setup",
		"connectionSecretName", "network.sql", "resourceId",
	}
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		want, edits := NoChange, []string(nil)
		for _, field := range rapid.SliceOfNDistinct(rapid.SampledFrom(independent), 1, 5, rapid.ID).Draw(t, "fields") {
			tc := fieldEdits[field]
			edits = append(edits, tc.edit)
			want = newReport([]Instance{{Verdict: want}, {Verdict: tc.want}}).Verdict
		}
		gate := rapid.SampledFrom([]string{"", "requestRollout: " + uuid1}).Draw(t, "gate")
		if gate != "" && want == NewGeneration {
			want = WaitsForApproval
		}
		old, next := instance(t, gate), instance(t, append(edits, gate)...)
		if rapid.Bool().Draw(t, "already applied") {
			old, want = next, NoChange
		}
		got := planned(t, dir, old, next)
		if got.Verdict != want || (len(got.Changes)+len(got.Pending) == 0) != (want == NoChange || want == Refused) {
			t.Fatalf("Want %q, got %+v", want, got)
		}
	})
}
