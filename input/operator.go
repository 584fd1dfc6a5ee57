package input

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
)

// Operator holds what the chart keeps under that key.
type Operator struct {
	// The pull policy, and the console's tag.
	Image Image `json:"image,omitzero"`
	// environmentd's behaviour, and ports.
	Args Args `json:"args,omitzero"`
	// Where instances run.
	CloudProvider CloudProvider `json:"cloudProvider,omitzero"`
	// Replica sizes, and the built-in clusters.
	Clusters Clusters `json:"clusters,omitzero"`
	// Where SQL secrets are stored: kubernetes, aws-secrets-manager or local-file.
	SecretsController string `json:"secretsController,omitempty"`

	// Accepted and unused: it concerns the operator's own pods.
	Replicas *Unread `json:"replicas,omitempty"`
	// Accepted and unused: it concerns the operator's own pods.
	PodDisruptionBudget *Unread `json:"podDisruptionBudget,omitempty"`
	// Accepted and unused: it concerns the operator's own pods.
	NodeSelector *Unread `json:"nodeSelector,omitempty"`
	// Accepted and unused: it concerns the operator's own pods.
	Affinity *Unread `json:"affinity,omitempty"`
	// Accepted and unused: it concerns the operator's own pods.
	Tolerations *Unread `json:"tolerations,omitempty"`
	// Accepted and unused: it concerns the operator's own pods.
	Resources *Unread `json:"resources,omitempty"`
	// Accepted and unused: there is no webhook.
	Certificate *Unread `json:"certificate,omitempty"`
	// Accepted and unused.
	AdditionalMaterializeCRDColumns *Unread `json:"additionalMaterializeCRDColumns,omitempty"`
}

// Image is the operator's image, from which instances take two things.
type Image struct {
	// The console's default tag.
	Tag string `json:"tag,omitempty"`
	// The pull policy of environmentd, clusterd, balancerd and the console.
	// +kubebuilder:validation:Enum=Always;IfNotPresent;Never
	PullPolicy corev1.PullPolicy `json:"pullPolicy,omitempty"`
	// Accepted and unused.
	Repository string `json:"repository,omitempty"`
}

// Args are the operator's flags. Those that its chart cannot set have their flag's name, in camel case.
type Args struct {
	// Logs the statements of built-in users too.
	EnableInternalStatementLogging bool `json:"enableInternalStatementLogging,omitempty"`
	// The highest share of statements that is logged, from 0 to 1.
	StatementLoggingMaxSampleRate *Number `json:"statementLoggingMaxSampleRate,omitempty"`
	// The rate of the statement log, in bytes per second.
	StatementLoggingTargetDataRate *int64 `json:"statementLoggingTargetDataRate,omitempty"`
	// Gives the licence key to images below v0.153. Later ones always get it.
	EnableLicenseKeyChecks bool `json:"enableLicenseKeyChecks,omitempty"`

	// environmentd's port for SQL clients. An instance keeps the environmentd ports that it was created with.
	EnvironmentdSQLPort int32 `json:"environmentdSqlPort,omitempty"`
	// environmentd's port for HTTP clients.
	EnvironmentdHTTPPort int32 `json:"environmentdHttpPort,omitempty"`
	// environmentd's admin port for SQL.
	EnvironmentdInternalSQLPort int32 `json:"environmentdInternalSqlPort,omitempty"`
	// environmentd's admin port for HTTP, which also serves metrics.
	EnvironmentdInternalHTTPPort int32 `json:"environmentdInternalHttpPort,omitempty"`
	// environmentd's port for persist's notifications to and from clusterd.
	EnvironmentdInternalPersistPubsubPort int32 `json:"environmentdInternalPersistPubsubPort,omitempty"`
	// balancerd's port for SQL clients.
	BalancerdSQLPort int32 `json:"balancerdSqlPort,omitempty"`
	// balancerd's port for HTTP clients.
	BalancerdHTTPPort int32 `json:"balancerdHttpPort,omitempty"`
	// balancerd's port for metrics and probes.
	BalancerdInternalHTTPPort int32 `json:"balancerdInternalHttpPort,omitempty"`
	// The console's port.
	ConsoleHTTPPort int32 `json:"consoleHttpPort,omitempty"`
	// The origins that may call environmentd from a browser.
	EnvironmentdAllowedOrigins []string `json:"environmentdAllowedOrigins,omitempty"`
	// Where environmentd's internal console route leads.
	InternalConsoleProxyURL string `json:"internalConsoleProxyUrl,omitempty"`
	// On AWS, the zones that replicas may use.
	EnvironmentdAvailabilityZones []string `json:"environmentdAvailabilityZones,omitempty"`
	// On AWS, more tags for SQL secrets, each as KEY=VALUE.
	AWSSecretsControllerTags []string `json:"awsSecretsControllerTags,omitempty"`
	// Where environmentd sends traces.
	OpentelemetryEndpoint string `json:"opentelemetryEndpoint,omitempty"`
	// Where environmentd reports errors.
	SentryDSN string `json:"sentryDsn,omitempty"`
	// The environment in those reports.
	SentryEnvironment string `json:"sentryEnvironment,omitempty"`

	// Accepted and unused, as by the operator.
	DisableAuthentication bool `json:"disableAuthentication,omitempty"`
	// Accepted and unused: it concerns the operator's own pods.
	StartupLogFilter string `json:"startupLogFilter,omitempty"`
	// Accepted and unused: v1 is always served.
	InstallV1CRD bool `json:"installV1CRD,omitempty"`
	// Accepted and unused: there is no webhook.
	WebhookCertReloadInterval string `json:"webhookCertReloadInterval,omitempty"`
}

// EnvironmentdPorts returns the ports for a new instance's identity: none when they are the standard ones.
func (a *Args) EnvironmentdPorts() api.Ports {
	ports := api.Ports{
		SQL:           a.EnvironmentdSQLPort,
		HTTP:          a.EnvironmentdHTTPPort,
		InternalSQL:   a.EnvironmentdInternalSQLPort,
		InternalHTTP:  a.EnvironmentdInternalHTTPPort,
		PersistPubsub: a.EnvironmentdInternalPersistPubsubPort,
	}
	if ports == (api.Ports{}).OrStandard() {
		return api.Ports{}
	}
	return ports
}

// CloudAWS is the cloud type under which the AWS settings count.
const CloudAWS = "aws"

// CloudProvider is part of every environment id, so it cannot change for an existing instance.
type CloudProvider struct {
	// The cloud: aws, gcp, azure, generic or local.
	Type string `json:"type,omitempty"`
	// The region, in letters, digits and hyphens.
	Region string `json:"region,omitempty"`
	// Each cloud's own settings.
	Providers Providers `json:"providers,omitzero"`
}

// Providers holds each cloud's own settings.
type Providers struct {
	// Counts when the type is aws.
	AWS AWS `json:"aws,omitzero"`
	// Accepted and unused.
	GCP GCP `json:"gcp,omitzero"`
}

// AWS is the account and its roles.
type AWS struct {
	// Accepted and unused: only the type counts.
	Enabled bool `json:"enabled,omitempty"`
	// The account's number. Required on AWS.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:XIntOrString
	AccountID Text `json:"accountID,omitempty"`
	// IAM.
	IAM IAM `json:"iam,omitzero"`
}

// IAM holds roles.
type IAM struct {
	// The default roles of instances.
	Roles IAMRoles `json:"roles,omitzero"`
}

// IAMRoles are role ARNs.
type IAMRoles struct {
	// The role of each created ServiceAccount.
	Environment string `json:"environment,omitempty"`
	// The role behind CREATE CONNECTION.
	Connection string `json:"connection,omitempty"`
}

// GCP holds nothing that shapes an instance.
type GCP struct {
	// Accepted and unused: only the type counts.
	Enabled bool `json:"enabled,omitempty"`
	// Gives a warning when enabled: nothing watches for node upgrades.
	NodeUpgradeRolloutTrigger NodeUpgradeTrigger `json:"nodeUpgradeRolloutTrigger,omitzero"`
}

// NodeUpgradeTrigger is the operator's watcher of GKE node upgrades.
type NodeUpgradeTrigger struct {
	// Gives a warning when true.
	Enabled bool `json:"enabled,omitempty"`
	// Accepted and unused.
	NotificationSubscription string `json:"notificationSubscription,omitempty"`
	// Accepted and unused.
	ClusterName string `json:"clusterName,omitempty"`
	// Accepted and unused.
	ClusterLocation string `json:"clusterLocation,omitempty"`
	// Accepted and unused.
	WatchedNodePools []string `json:"watchedNodePools,omitempty"`
}

// Clusters are the sizes on offer, and the clusters of a new catalog.
type Clusters struct {
	// Whether replicas swap in place of using a scratch disk.
	SwapEnabled bool `json:"swap_enabled,omitempty"`
	// The sizes by name.
	Sizes map[string]Size `json:"sizes,omitempty"`
	// The sizes of the clusters of a new catalog.
	DefaultSizes DefaultSizes `json:"defaultSizes,omitzero"`
	// The number of replicas of the built-in clusters of a new catalog.
	DefaultReplicationFactor ReplicationFactors `json:"defaultReplicationFactor,omitzero"`
}

// DefaultSizes names a size for each cluster of a new catalog.
type DefaultSizes struct {
	// The size of the default cluster for users.
	Default string `json:"default,omitempty"`
	// The size of mz_system.
	System string `json:"system,omitempty"`
	// The size of mz_probe.
	Probe string `json:"probe,omitempty"`
	// The size of mz_support.
	Support string `json:"support,omitempty"`
	// The size of mz_catalog_server.
	CatalogServer string `json:"catalogServer,omitempty"`
	// The size of mz_analytics.
	Analytics string `json:"analytics,omitempty"`
}

// ReplicationFactors counts the replicas of each built-in cluster.
type ReplicationFactors struct {
	// The replicas of mz_system.
	System *int64 `json:"system,omitempty"`
	// The replicas of mz_probe.
	Probe *int64 `json:"probe,omitempty"`
	// The replicas of mz_support.
	Support *int64 `json:"support,omitempty"`
	// The replicas of mz_analytics.
	Analytics *int64 `json:"analytics,omitempty"`
}
