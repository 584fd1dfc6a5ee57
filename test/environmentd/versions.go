package environmentd

import (
	"strings"

	"github.com/Masterminds/semver/v3"
)

// ImageVersion returns the version in an image's tag, or nil. An image with none
// behaves as the newest.
func ImageVersion(image string) *semver.Version {
	image, _, _ = strings.Cut(image, "@")
	tag, ok := strings.CutPrefix(image[strings.LastIndex(image, ":")+1:], "v")
	if !ok {
		return nil
	}
	version, err := semver.StrictNewVersion(strings.ReplaceAll(tag, "--", "+"))
	if err != nil {
		return nil
	}
	return version
}

// span is the versions that have a feature. An empty end is open.
type span struct{ since, until string }

func (s span) has(v *semver.Version) bool {
	if v == nil {
		return s.until == ""
	}
	return (s.since == "" || !v.LessThan(semver.MustParse(s.since))) &&
		(s.until == "" || v.LessThan(semver.MustParse(s.until)))
}

var (
	listenersFile  = span{since: "0.147.0-dev.0"}
	listenerFlags  = span{until: "0.147.0-dev.0"}
	rolesPerRoute  = span{since: "26.32.0-dev.0"}
	licenseNeeded  = span{since: "0.153.0"}
	authenticators = map[string]span{
		"None":     {},
		"Frontegg": {},
		"Password": {since: "0.147.0-dev.0"},
		"Sasl":     {since: "0.159.0-dev.0"},
		"Oidc":     {since: "26.12.0-dev.0"},
	}
)

// switches are the flags that take no value.
var switches = map[string]span{
	"all-features":               {},
	"disable-license-key-checks": {since: "0.143.0", until: "0.153.0"},
	"orchestrator-kubernetes-disable-pod-metrics-collection":       {},
	"orchestrator-kubernetes-enable-prometheus-scrape-annotations": {},
	"segment-client-side": {},
	"unsafe-mode":         {},
}

// options are the flags that take a value.
var options = map[string]span{
	"availability-zone":           {},
	"aws-account-id":              {},
	"aws-connection-role-arn":     {},
	"aws-external-id-prefix":      {},
	"aws-secrets-controller-tags": {},

	"bootstrap-builtin-analytics-cluster-replica-size":       {},
	"bootstrap-builtin-analytics-cluster-replication-factor": {},
	"bootstrap-builtin-catalog-server-cluster-replica-size":  {},
	"bootstrap-builtin-probe-cluster-replica-size":           {},
	"bootstrap-builtin-probe-cluster-replication-factor":     {},
	"bootstrap-builtin-support-cluster-replica-size":         {},
	"bootstrap-builtin-support-cluster-replication-factor":   {},
	"bootstrap-builtin-system-cluster-replica-size":          {},
	"bootstrap-builtin-system-cluster-replication-factor":    {},
	"bootstrap-default-cluster-replica-size":                 {},

	"cluster-replica-sizes":     {},
	"clusterd-image":            {},
	"config-sync-file-path":     {since: "26.1.0-dev.0"},
	"config-sync-loop-interval": {},
	"cors-allowed-origin":       {},
	"deploy-generation":         {},
	"environment-id":            {},
	"frontegg-admin-role":       {},
	"frontegg-api-token-url":    {},
	"frontegg-jwk":              {},
	"frontegg-jwk-file":         {},
	"frontegg-tenant":           {},
	"helm-chart-version":        {},

	"http-listen-addr":          listenerFlags,
	"internal-http-listen-addr": listenerFlags,
	"internal-sql-listen-addr":  listenerFlags,
	"sql-listen-addr":           listenerFlags,
	"listeners-config-path":     listenersFile,

	"internal-console-redirect-url":       {},
	"internal-persist-pubsub-listen-addr": {},
	"log-filter":                          {},
	"log-format":                          {},
	"opentelemetry-endpoint":              {},
	"opentelemetry-resource":              {},

	"orchestrator": {},
	"orchestrator-kubernetes-ephemeral-volume-class": {},
	"orchestrator-kubernetes-image-pull-policy":      {},
	"orchestrator-kubernetes-name-prefix":            {},
	"orchestrator-kubernetes-priority-class-name":    {since: "26.42.0-dev.0"},
	"orchestrator-kubernetes-scheduler-name":         {},
	"orchestrator-kubernetes-service-account":        {},
	"orchestrator-kubernetes-service-affinity":       {since: "0.144.0"},
	"orchestrator-kubernetes-service-annotation":     {since: "0.154.0"},
	"orchestrator-kubernetes-service-fs-group":       {},
	"orchestrator-kubernetes-service-label":          {},
	"orchestrator-kubernetes-service-node-selector":  {},
	"orchestrator-kubernetes-service-tolerations":    {since: "0.144.0"},

	"persist-isolated-runtime-threads": {},
	"persist-pubsub-url":               {},
	"secrets-controller":               {},
	"segment-api-key":                  {},
	"sentry-dsn":                       {},
	"sentry-environment":               {},
	"sentry-tag":                       {},
	"startup-log-filter":               {},
	"system-parameter-default":         {},
	"tls-cert":                         {},
	"tls-key":                          {},
	"tls-mode":                         {},
}
