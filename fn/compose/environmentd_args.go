package compose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/release"
	"github.com/function-materialize/function-materialize/input"
)

const parameterFlag = "system-parameter-default"

// environmentdArgs keeps the operator's order, in which a later flag wins.
func (in *Instance) environmentdArgs(n int64, r release.Release) []string {
	f := append(in.generatedArgs(n, r), in.Spec.EnvironmentdExtraArgs...)
	if !r.Has(release.ListenersFile) {
		ports := in.ports()
		f.set("sql-listen-addr", listenAddress(ports.SQL))
		f.set("http-listen-addr", listenAddress(ports.HTTP))
		f.set("internal-sql-listen-addr", listenAddress(ports.InternalSQL))
		f.set("internal-http-listen-addr", listenAddress(ports.InternalHTTP))
		return f
	}
	f.set("listeners-config-path", listenersDir+"/"+api.ListenersKey)
	if in.authenticator().UsesPassword() {
		f.set(parameterFlag, "enable_password_auth=true")
	}
	return f
}

// generatedArgs are those that come before the owner's.
func (in *Instance) generatedArgs(n int64, r release.Release) flags {
	s, id, pubsub := in.Settings, in.Identity, in.ports().PersistPubsub
	args := &s.Operator.Args
	f := make(flags, 0, 64)

	f.set("environment-id", id.Cloud+"-"+id.Region+"-"+id.EnvironmentID+"-0")
	f.set("clusterd-image", cmp.Or(orZero(in.Spec.Clusterd).Image, r.Sibling(clusterd)))
	in.addSizeFlags(&f)
	f.each("cors-allowed-origin", args.EnvironmentdAllowedOrigins)
	f.set("secrets-controller", s.Operator.SecretsController)
	f.each(parameterFlag, in.parameterDefaults())
	f.set("persist-isolated-runtime-threads", "-1")
	in.addAWSFlags(&f)
	in.addClusterdFlags(&f, r)
	f.set("log-format", "json")
	f.optional("opentelemetry-endpoint", args.OpentelemetryEndpoint)
	f.set("opentelemetry-resource", "organization_id="+id.EnvironmentID)
	f.set("opentelemetry-resource", "environment_name="+in.Name)
	if s.Telemetry.Enabled && s.Telemetry.SegmentAPIKey != "" {
		f.set("segment-api-key", s.Telemetry.SegmentAPIKey)
		f.toggle("segment-client-side", s.Telemetry.SegmentClientSide)
	}
	f.tls(in.servesTLS(), certificateDir)
	f.optional("orchestrator-kubernetes-ephemeral-volume-class", s.Storage.StorageClass.Name)
	f.set("orchestrator-kubernetes-service-fs-group", strconv.Itoa(materializeUser))
	if in.parametersName() != "" {
		f.configSync(parametersDir + "/" + parametersKey)
	}
	if args.SentryDSN != "" {
		f.set("sentry-dsn", args.SentryDSN)
		f.optional("sentry-environment", args.SentryEnvironment)
		f.set("sentry-tag", "region="+id.Region)
	}
	f.set("persist-pubsub-url", httpURL(false, in.Identity.PersistPubsub(n), pubsub))
	f.set("internal-persist-pubsub-listen-addr", listenAddress(pubsub))
	f.set("deploy-generation", decimal(n))
	f.optional("internal-console-redirect-url", args.InternalConsoleProxyURL)
	f.toggle("orchestrator-kubernetes-disable-pod-metrics-collection", !s.Observability.CollectsPodMetrics())
	f.toggle("orchestrator-kubernetes-enable-prometheus-scrape-annotations", s.Observability.AnnotatesPods())
	f.toggle("disable-license-key-checks", r.Has(release.LicenseChecksFlag) && !in.mountsLicense(r))
	return f
}

func (in *Instance) addSizeFlags(f *flags) {
	sizes, factors := in.Settings.Operator.Clusters.DefaultSizes, in.Settings.Operator.Clusters.DefaultReplicationFactor
	f.set("cluster-replica-sizes", in.Settings.ReplicaSizes.JSON)
	f.optional("bootstrap-default-cluster-replica-size", sizes.Default)
	f.optional("bootstrap-builtin-system-cluster-replica-size", sizes.System)
	f.optional("bootstrap-builtin-probe-cluster-replica-size", sizes.Probe)
	f.optional("bootstrap-builtin-support-cluster-replica-size", sizes.Support)
	f.optional("bootstrap-builtin-catalog-server-cluster-replica-size", sizes.CatalogServer)
	f.optional("bootstrap-builtin-analytics-cluster-replica-size", sizes.Analytics)
	factor := func(cluster string, replicas *int64) {
		if replicas != nil {
			f.set("bootstrap-builtin-"+cluster+"-cluster-replication-factor", decimal(*replicas))
		}
	}
	factor("system", factors.System)
	factor("probe", factors.Probe)
	factor("support", factors.Support)
	factor("analytics", factors.Analytics)
}

func (in *Instance) parameterDefaults() []string {
	args := &in.Settings.Operator.Args
	defaults := []string{"allowed_cluster_replica_sizes='" + strings.Join(in.Settings.ReplicaSizes.Names, "', '") + "'"}
	if !slices.Contains([]string{input.CloudAWS, "gcp", "azure", "generic"}, in.Identity.Cloud) {
		defaults = append(defaults, "cluster_enable_topology_spread=false")
	}
	if args.EnableInternalStatementLogging {
		defaults = append(defaults, "enable_internal_statement_logging=true")
	}
	if rate := args.StatementLoggingMaxSampleRate; rate != nil {
		defaults = append(defaults, "statement_logging_max_sample_rate="+strconv.FormatFloat(float64(*rate), 'f', -1, 64))
	}
	if rate := args.StatementLoggingTargetDataRate; rate != nil {
		defaults = append(defaults, "statement_logging_target_data_rate="+decimal(*rate))
	}
	if !in.checksPrivileges() {
		defaults = append(defaults, "enable_rbac_checks=false")
	}
	return defaults
}

func (in *Instance) checksPrivileges() bool {
	if in.Spec.EnableRbac != nil {
		return *in.Spec.EnableRbac
	}
	return in.authenticator().Authenticates()
}

func (in *Instance) addAWSFlags(f *flags) {
	if in.Identity.Cloud != input.CloudAWS {
		return
	}
	args, aws := &in.Settings.Operator.Args, in.Settings.Operator.CloudProvider.Providers.AWS
	f.each("availability-zone", args.EnvironmentdAvailabilityZones)
	f.optional("aws-connection-role-arn", cmp.Or(in.Spec.EnvironmentdConnectionRoleArn, aws.IAM.Roles.Connection))
	f.optional("aws-account-id", string(aws.AccountID))
	f.set("aws-secrets-controller-tags", "Environment="+in.Name)
	f.each("aws-secrets-controller-tags", args.AWSSecretsControllerTags)
}

// addClusterdFlags shapes the pods that environmentd creates.
func (in *Instance) addClusterdFlags(f *flags, r release.Release) {
	const prefix = "orchestrator-kubernetes-"
	own, fleet := orZero(in.Spec.Clusterd), &in.Settings.Clusterd

	f.set("orchestrator", "kubernetes")
	f.set(prefix+"service-account", in.serviceAccountName())
	f.set(prefix+"image-pull-policy", strings.ToLower(strings.Replace(string(in.Settings.Operator.Image.PullPolicy), "IfNotPresent", "if-not-present", 1)))
	f.pairs(prefix+"service-node-selector", merged(fleet.NodeSelector, own.NodeSelector))
	if r.Has(release.ClusterdPlacement) {
		if affinity := cmp.Or(statedAffinity(orZero(own.Affinity)), statedAffinity(fleet.Affinity)); affinity != nil {
			f.set(prefix+"service-affinity", string(toJSON(affinity)))
		}
		if tolerations := slices.Concat(fleet.Tolerations, own.Tolerations); len(tolerations) > 0 {
			f.set(prefix+"service-tolerations", string(toJSON(tolerations)))
		}
	}
	f.optional(prefix+"scheduler-name", cmp.Or(own.SchedulerName, in.Settings.SchedulerName))
	if r.Has(release.ClusterdPriority) {
		f.optional(prefix+"priority-class-name", cmp.Or(own.PriorityClassName, fleet.PriorityClassName))
	}
	if r.Has(release.ClusterdAnnotations) {
		f.pairs(prefix+"service-annotation", in.Spec.PodAnnotations)
	}
	f.pairs(prefix+"service-label", in.baseLabels())
	f.pairs(prefix+"service-label", in.Spec.PodLabels)
	f.pairs(prefix+"service-label", in.cloudLabels())
	f.set(prefix+"name-prefix", in.Identity.Name(""))
}
