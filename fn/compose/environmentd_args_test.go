package compose_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

const (
	parameter = "--system-parameter-default="
	clusterd  = "--orchestrator-kubernetes-"
)

func TestEveryFlagInOrder(t *testing.T) {
	in := accepted(t, image("v26.43.0")+passwords+allTLS+`
enableRbac: false
serviceAccountName: own
systemParameterConfigmapName: parameters
podLabels: {b: "2", a: "1"}
podAnnotations: {d: "4", c: "3"}
environmentdExtraArgs: [--extra, value]`, `
schedulerName: packer
storage: {storageClass: {name: lvm}}
telemetry: {segmentApiKey: key}
clusterd:
  nodeSelector: {z: "1", pool: db}
  affinity: {nodeAffinity: {}}
  tolerations: [{operator: Exists}]
  priorityClassName: high
operator:
  cloudProvider: {type: aws, region: eu-west-1, providers: {aws: {accountID: "011122223333", iam: {roles: {connection: "arn:c"}}}}}
  clusters:
    defaultSizes: {default: 50cc, system: 100cc, support: 200cc, catalogServer: 300cc, analytics: 400cc}
    defaultReplicationFactor: {system: 1, support: 2, analytics: 3}
  args:
    statementLoggingTargetDataRate: 4000000
    environmentdAvailabilityZones: [az1, az2]
    awsSecretsControllerTags: [Team=data]
    opentelemetryEndpoint: https://traces.example.com
    sentryDsn: https://errors.example.com
    sentryEnvironment: prod`)
	same(t, "A later flag wins, so the order is the operator's.", []string{
		"--environment-id=aws-eu-west-1-" + environmentID + "-0",
		"--clusterd-image=materialize/clusterd:v26.43.0",
		"--cluster-replica-sizes=" + in.Settings.ReplicaSizes.JSON,
		"--bootstrap-default-cluster-replica-size=50cc",
		"--bootstrap-builtin-system-cluster-replica-size=100cc",
		"--bootstrap-builtin-probe-cluster-replica-size=mz_probe",
		"--bootstrap-builtin-support-cluster-replica-size=200cc",
		"--bootstrap-builtin-catalog-server-cluster-replica-size=300cc",
		"--bootstrap-builtin-analytics-cluster-replica-size=400cc",
		"--bootstrap-builtin-system-cluster-replication-factor=1",
		"--bootstrap-builtin-probe-cluster-replication-factor=0",
		"--bootstrap-builtin-support-cluster-replication-factor=2",
		"--bootstrap-builtin-analytics-cluster-replication-factor=3",
		"--cors-allowed-origin=http://local.dev.materialize.com:3000",
		"--cors-allowed-origin=http://local.mtrlz.com:3000",
		"--cors-allowed-origin=http://localhost:3000",
		"--cors-allowed-origin=https://staging.console.materialize.com",
		"--secrets-controller=kubernetes",
		parameter + "allowed_cluster_replica_sizes='100cc', '1200cc', '1600cc', '200cc', '25cc', '300cc', '3200cc', '400cc', '50cc', '600cc', '6400cc', '800cc', 'mz_probe'",
		parameter + "enable_internal_statement_logging=true",
		parameter + "statement_logging_max_sample_rate=0.99",
		parameter + "statement_logging_target_data_rate=4000000",
		parameter + "enable_rbac_checks=false",
		"--persist-isolated-runtime-threads=-1",
		"--availability-zone=az1",
		"--availability-zone=az2",
		"--aws-connection-role-arn=arn:c",
		"--aws-account-id=011122223333",
		"--aws-secrets-controller-tags=Environment=main",
		"--aws-secrets-controller-tags=Team=data",
		"--orchestrator=kubernetes",
		clusterd + "service-account=own",
		clusterd + "image-pull-policy=if-not-present",
		clusterd + "service-node-selector=pool=db",
		clusterd + "service-node-selector=z=1",
		clusterd + `service-affinity={"nodeAffinity":{}}`,
		clusterd + `service-tolerations=[{"operator":"Exists"}]`,
		clusterd + "scheduler-name=packer",
		clusterd + "priority-class-name=high",
		clusterd + "service-annotation=c=3",
		clusterd + "service-annotation=d=4",
		clusterd + "service-label=materialize.cloud/mz-resource-id=0123456789",
		clusterd + "service-label=materialize.cloud/organization-name=main",
		clusterd + "service-label=materialize.cloud/organization-namespace=ns",
		clusterd + "service-label=a=1",
		clusterd + "service-label=b=2",
		clusterd + "name-prefix=" + prefix,
		"--log-format=json",
		"--opentelemetry-endpoint=https://traces.example.com",
		"--opentelemetry-resource=organization_id=" + environmentID,
		"--opentelemetry-resource=environment_name=main",
		"--segment-api-key=key",
		"--segment-client-side",
		"--tls-mode=require",
		"--tls-cert=/etc/materialized/tls.crt",
		"--tls-key=/etc/materialized/tls.key",
		clusterd + "ephemeral-volume-class=lvm",
		clusterd + "service-fs-group=999",
		"--config-sync-file-path=/system-params/system-params.json",
		"--config-sync-loop-interval=1s",
		"--sentry-dsn=https://errors.example.com",
		"--sentry-environment=prod",
		"--sentry-tag=region=eu-west-1",
		"--persist-pubsub-url=http://" + prefix + "persist-pubsub-1:6879",
		"--internal-persist-pubsub-listen-addr=0.0.0.0:6879",
		"--deploy-generation=1",
		"--internal-console-redirect-url=https://console.materialize.com",
		clusterd + "disable-pod-metrics-collection",
		clusterd + "enable-prometheus-scrape-annotations",
		"--extra", "value",
		"--listeners-config-path=/listeners/listeners.json",
		parameter + "enable_password_auth=true",
	}, environmentd(in).Args)
}

// valuesOf returns what follows start in each argument that begins so.
func valuesOf(start string, args []string) []string {
	var values []string
	for _, arg := range args {
		if value, ok := strings.CutPrefix(arg, start); ok {
			values = append(values, value)
		}
	}
	return values
}

func TestFlagsThatDepend(t *testing.T) {
	const (
		aws  = "operator: {cloudProvider: {type: aws, providers: {aws: {accountID: '1', iam: {roles: {connection: fleet}}}}}}"
		rbac = parameter + "enable_rbac_checks="
		rate = parameter + "statement_logging_max_sample_rate="
	)
	present := []string{""}
	cases := map[string]struct {
		spec, values, flag string
		want               []string
	}{
		"LocalHasNoZones":        {flag: parameter + "cluster_enable_topology_spread=", want: []string{"false"}},
		"GenericHasZones":        {values: "operator: {cloudProvider: {type: generic}}", flag: parameter + "cluster_enable_topology_spread="},
		"AWSOnlyOnAWS":           {spec: "environmentdConnectionRoleArn: own", values: "operator: {args: {awsSecretsControllerTags: [a=b]}}", flag: "--aws-"},
		"OwnConnectionRoleWins":  {spec: "environmentdConnectionRoleArn: own", values: aws, flag: "--aws-connection-role-arn=", want: []string{"own"}},
		"NoRbacWithoutLogins":    {flag: rbac, want: []string{"false"}},
		"RbacWithLogins":         {spec: "authenticatorKind: Frontegg", flag: rbac},
		"RbacAskedFor":           {spec: "enableRbac: true", flag: rbac},
		"FronteggHasNoPasswords": {spec: "authenticatorKind: Frontegg", flag: parameter + "enable_password_auth"},
		"ZeroRateIsPassedOn":     {values: "operator: {args: {statementLoggingMaxSampleRate: 0}}", flag: rate, want: []string{"0"}},
		"SmallRateIsADecimal":    {values: "operator: {args: {statementLoggingMaxSampleRate: 0.0000001}}", flag: rate, want: []string{"0.0000001"}},
		"NullRate":               {values: "operator: {args: {statementLoggingMaxSampleRate: null}}", flag: rate},
		"NoInternalLogging":      {values: "operator: {args: {enableInternalStatementLogging: false}}", flag: parameter + "enable_internal_statement_logging"},
		"NullFactor":             {values: "operator: {clusters: {defaultReplicationFactor: {probe: null}}}", flag: "--bootstrap-builtin-probe-cluster-replication-factor"},
		"EmptySize":              {values: "operator: {clusters: {defaultSizes: {default: ''}}}", flag: "--bootstrap-default-"},
		"NoTelemetry":            {flag: "--segment-"},
		"TelemetryOff":           {values: "telemetry: {enabled: false, segmentApiKey: key}", flag: "--segment-"},
		"ServerSideKey":          {values: "telemetry: {segmentClientSide: false, segmentApiKey: key}", flag: "--segment-", want: []string{"api-key=key"}},
		"SentryNeedsItsDSN":      {values: "operator: {args: {sentryEnvironment: prod}}", flag: "--sentry-"},
		"NoTLS":                  {spec: "internalCertificateSpec: {dnsNames: [a]}", flag: "--tls-", want: []string{"mode=disable"}},
		"FleetTLS":               {values: "tls: {defaultCertificateSpecs: {internal: {issuerRef: {name: ca}}}}", flag: "--tls-mode=", want: []string{"require"}},
		"PullPolicy":             {values: "operator: {image: {pullPolicy: Never}}", flag: clusterd + "image-pull-policy=", want: []string{"never"}},
		"PodMetrics":             {values: "observability: {podMetrics: {enabled: true}}", flag: clusterd + "disable-pod-metrics-collection"},
		"UnobservedPodMetrics":   {values: "observability: {enabled: false, podMetrics: {enabled: true}}", flag: clusterd + "disable-pod-metrics-collection", want: present},
		"UnobservedScraping":     {values: "observability: {enabled: false}", flag: clusterd + "enable-prometheus-scrape-annotations"},
		"ChecksEnabled":          {spec: image("v0.150.0"), values: "operator: {args: {enableLicenseKeyChecks: true}}", flag: "--disable-license-key-checks"},
		"OwnPort":                {spec: image("v0.130.0"), values: "operator: {args: {environmentdSqlPort: 5432}}", flag: "--sql-listen-addr=", want: []string{"0.0.0.0:5432"}},
		"ClusterdImage":          {spec: "clusterd: {image: own@sha256:ab}", flag: "--clusterd-image=", want: []string{"own@sha256:ab"}},
		"ClusterdSelectorsAdd": {
			spec: "clusterd: {nodeSelector: {b: own, c: own}}", values: "clusterd: {nodeSelector: {a: fleet, b: fleet}}",
			flag: clusterd + "service-node-selector=", want: []string{"a=fleet", "b=own", "c=own"},
		},
		"ClusterdTolerationsAdd": {
			spec: "clusterd: {tolerations: [{key: own}]}", values: "clusterd: {tolerations: [{key: fleet}]}",
			flag: clusterd + "service-tolerations=", want: []string{`[{"key":"fleet"},{"key":"own"}]`},
		},
		"ClusterdAffinityReplaces": {
			spec: "clusterd: {affinity: {podAffinity: {}}}", values: "clusterd: {affinity: {nodeAffinity: {}}}",
			flag: clusterd + "service-affinity=", want: []string{`{"podAffinity":{}}`},
		},
		"ClusterdScheduler": {spec: "clusterd: {schedulerName: own}", values: "schedulerName: fleet", flag: clusterd + "scheduler-name=", want: []string{"own"}},
		"ClusterdPriority": {
			spec: image("v26.42.0") + "clusterd: {priorityClassName: own}", values: "clusterd: {priorityClassName: fleet}",
			flag: clusterd + "priority-class-name=", want: []string{"own"},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			same(t, tc.flag, tc.want, valuesOf(tc.flag, environmentd(accepted(t, tc.spec, tc.values)).Args))
		})
	}
}

func TestVersionGates(t *testing.T) {
	const (
		spec    = "podAnnotations: {a: b}\nsystemParameterConfigmapName: own\nclusterd: {affinity: {podAffinity: {}}, tolerations: [{key: a}], priorityClassName: a}"
		checked = "operator: {args: {enableLicenseKeyChecks: true}}"
	)
	for _, tc := range []struct{ text, values, without, with string }{
		{"MZ_LICENSE_KEY", checked, "v0.139.9", "v0.140.0-dev.0"},
		{`"mountPath":"/license_key"`, checked, "v0.139.9", "v0.140.0-dev.0"},
		{"MZ_LICENSE_KEY", "", "v0.153.0-rc.1", "v0.153.0"},
		{"--disable-license-key-checks", "", "v0.143.0-rc.1", "v0.143.0"},
		{"--disable-license-key-checks", "", "v0.153.0", "v0.153.0-rc.1"},
		{"service-affinity", "", "v0.144.0-rc.1", "v0.144.0"},
		{"service-tolerations", "", "v0.144.0-rc.1", "v0.144.0"},
		{"--listeners-config-path", "", "v0.146.9", "v0.147.0-dev.0"},
		{`"mountPath":"/listeners"`, "", "v0.146.9", "v0.147.0-dev.0"},
		{
			`"--sql-listen-addr=0.0.0.0:6875","--http-listen-addr=0.0.0.0:6876","--internal-sql-listen-addr=0.0.0.0:6877","--internal-http-listen-addr=0.0.0.0:6878"]`,
			"", "v0.147.0-dev.0", "v0.146.9",
		},
		{"service-annotation", "", "v0.154.0-rc.1", "v0.154.0"},
		{"--config-sync-", "", "v26.0.9", "v26.1.0-dev.0"},
		{`"mountPath":"/system-params"`, "", "v26.0.9", "v26.1.0-dev.0"},
		{`\"version\":\"26.32.0\"`, "", "v26.31.9", "v26.32.0-dev.0"},
		{"priority-class-name", "", "v26.41.9", "v26.42.0-dev.0"},
		{"priority-class-name", "", "v26.41.9", "latest"},
	} {
		has := func(tag string) bool {
			return strings.Contains(asJSON(t, accepted(t, image(tag)+spec, tc.values).Generation(1)), tc.text)
		}
		same(t, tc.text+" in "+tc.without+" and "+tc.with, []bool{false, true}, []bool{has(tc.without), has(tc.with)})
	}
}

// asTheKubeletExpands replaces $(NAME) with a secret, and $$ with $.
var asTheKubeletExpands = strings.NewReplacer("$$", "$", "$(MZ_PERSIST_BLOB_URL)", "a secret")

func TestUsersTextStaysText(t *testing.T) {
	pieces := []string{"$", "$(MZ_PERSIST_BLOB_URL)", " --deploy-generation=9", "\n", `"`, `\`, "'", ";", "}", "=", "<é>"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), "")
		quoted := asJSON(t, text)
		in := instance(t, allTLS+"podAnnotations: {a: "+quoted+"}\nsystemParameters: {a: "+quoted+"}\nclusterd: {tolerations: [{key: a, value: "+quoted+"}]}",
			"telemetry: {segmentApiKey: "+quoted+"}")
		console := pods(in)["console"]
		in.Spec.BalancerdExternalCertificateSpec.DNSNames, in.Spec.ConsoleExternalCertificateSpec.DNSNames = []string{text}, []string{text}

		args := slices.Clone(environmentd(in).Args)
		for i := range args {
			args[i] = asTheKubeletExpands.Replace(args[i])
		}
		same(t, "An annotation", []string{text}, valuesOf(clusterd+"service-annotation=a=", args))
		same(t, "A setting", []string{text}, valuesOf("--segment-api-key=", args))
		same(t, "The generation", []string{"1"}, valuesOf("--deploy-generation=", args))
		holds(t, "JSON in an argument", "[{value: "+quoted+"}]", decode[any](t, valuesOf(clusterd+"service-tolerations=", args)[0]))
		holds(t, "A system parameter", "{a: "+quoted+"}", jsonFile(t, in, "system-params", "system-params.json"))
		holds(t, "The console's settings", "{balancerd_dns_names: ["+quoted+"]}", jsonFile(t, in, "console", "app-config.json"))
		same(t, "nginx's settings", console, pods(in)["console"], cmpopts.EquateEmpty())
	})
}
