package input

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/function-materialize/function-materialize/api"
)

const (
	defaultConsoleTag        = "v26.43.0"
	defaultSecretsController = "kubernetes"
)

// defaults are the chart's, except that there is no telemetry key.
func defaults() *Settings {
	const smallest = "25cc"
	var none int64
	ports := api.Ports{}.OrStandard()
	frontEnd := FrontEnd{Enabled: true, DefaultResources: resources("500m", "256Mi", "256Mi")}
	anywhere := CIDRPolicy{CIDRs: []string{"0.0.0.0/0"}}

	return &Settings{
		Operator: Operator{
			Image: Image{Tag: defaultConsoleTag, PullPolicy: corev1.PullIfNotPresent},
			Args: Args{
				EnableInternalStatementLogging:        true,
				StatementLoggingMaxSampleRate:         new(Number(0.99)),
				EnvironmentdSQLPort:                   ports.SQL,
				EnvironmentdHTTPPort:                  ports.HTTP,
				EnvironmentdInternalSQLPort:           ports.InternalSQL,
				EnvironmentdInternalHTTPPort:          ports.InternalHTTP,
				EnvironmentdInternalPersistPubsubPort: ports.PersistPubsub,
				BalancerdSQLPort:                      ports.SQL,
				BalancerdHTTPPort:                     ports.HTTP,
				BalancerdInternalHTTPPort:             8080,
				ConsoleHTTPPort:                       8080,
				EnvironmentdAllowedOrigins: []string{
					"http://local.dev.materialize.com:3000",
					"http://local.mtrlz.com:3000",
					"http://localhost:3000",
					"https://staging.console.materialize.com",
				},
				InternalConsoleProxyURL: "https://console.materialize.com",
			},
			CloudProvider: CloudProvider{Type: "local", Region: "kind"},
			Clusters: Clusters{
				SwapEnabled: true,
				Sizes:       defaultSizes(),
				DefaultSizes: DefaultSizes{
					Default: smallest, System: smallest, Probe: "mz_probe",
					Support: smallest, CatalogServer: smallest, Analytics: smallest,
				},
				DefaultReplicationFactor: ReplicationFactors{System: &none, Probe: &none, Support: &none, Analytics: &none},
			},
			SecretsController: defaultSecretsController,
		},
		// The request is just under the limit, since a Guaranteed pod may not swap.
		Environmentd: Environmentd{DefaultResources: resources("1", "4095Mi", "4Gi")},
		Clusterd: Clusterd{
			SwapNodeSelector:      Selector{"materialize.cloud/swap": "true"},
			ScratchfsNodeSelector: Selector{"materialize.cloud/scratch-fs": "true"},
		},
		Balancerd:       frontEnd,
		Console:         Console{FrontEnd: frontEnd},
		Observability:   Observability{Enabled: true, Prometheus: Prometheus{ScrapeAnnotations: Switch{Enabled: true}}},
		Telemetry:       Telemetry{Enabled: true, SegmentClientSide: true},
		NetworkPolicies: NetworkPolicies{Ingress: anywhere, Egress: anywhere},
	}
}

func resources(cpu, memory, memoryLimit string) Resources {
	return Resources{corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(memoryLimit)},
	}}
}

func defaultSizes() map[string]Size {
	sizes := map[string]Size{}
	for _, row := range []struct {
		name               string
		workers, scale     int64
		exclusive          bool
		cpu                Number
		credits            string
		memoryMiB, diskMiB int
	}{
		{"mz_probe", 1, 1, false, 0.1, "0.00", 776, 1552},
		{"25cc", 1, 1, false, 0.5, "0.25", 3881, 7762},
		{"50cc", 1, 1, true, 1, "0.5", 7762, 15525},
		{"100cc", 2, 1, true, 2, "1", 15525, 31050},
		{"200cc", 4, 1, true, 4, "2", 31050, 62100},
		{"300cc", 6, 1, true, 6, "3", 46575, 93150},
		{"400cc", 8, 1, true, 8, "4", 62100, 124201},
		{"600cc", 12, 1, true, 12, "6", 93150, 186301},
		{"800cc", 16, 1, true, 16, "8", 124201, 248402},
		{"1200cc", 24, 1, true, 24, "12", 186301, 372603},
		{"1600cc", 31, 1, true, 31, "16", 240640, 481280},
		{"3200cc", 62, 1, true, 62, "32", 481280, 962560},
		{"6400cc", 62, 2, true, 62, "64", 481280, 962560},
	} {
		sizes[row.name] = Size{
			Workers:        row.workers,
			Scale:          row.scale,
			CPUExclusive:   &row.exclusive,
			CPULimit:       &row.cpu,
			CreditsPerHour: row.credits,
			MemoryLimit:    fmt.Sprintf("%dMiB", row.memoryMiB),
			DiskLimit:      fmt.Sprintf("%dMiB", row.diskMiB),
		}
	}
	return sizes
}
