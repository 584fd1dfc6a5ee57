package input

import (
	"encoding/json"
	"maps"
	"slices"

	kjson "sigs.k8s.io/json"
)

// Size is what one cluster replica gets. Keys not listed here reach environmentd as they are.
//
// +kubebuilder:pruning:PreserveUnknownFields
type Size struct {
	// Worker threads in each pod; at least 1.
	Workers int64 `json:"workers,omitempty"`
	// Pods in each replica, from 1 to 65535.
	Scale int64 `json:"scale,omitempty"`
	// The cost, as a decimal in quotes.
	CreditsPerHour string `json:"credits_per_hour,omitempty"`
	// The limit, in cores.
	CPULimit *Number `json:"cpu_limit,omitempty"`
	// The request, in cores. Defaults to the limit.
	CPURequest *Number `json:"cpu_request,omitempty"`
	// Whether each worker has a core to itself.
	CPUExclusive *bool `json:"cpu_exclusive,omitempty"`
	// The memory, such as 3881MiB.
	MemoryLimit string `json:"memory_limit,omitempty"`
	// The scratch disk, such as 7762MiB. It counts only with a storage class and without swap.
	DiskLimit string `json:"disk_limit,omitempty"`
	// Defaults to operator.clusters.swap_enabled.
	SwapEnabled *bool `json:"swap_enabled,omitempty"`
	// Whether new replicas may not have this size.
	Disabled bool `json:"disabled,omitempty"`
	// Accepted; environmentd is always told true.
	IsCC bool `json:"is_cc,omitempty"`
	// The size's family.
	Family string `json:"family,omitempty"`
	// Node labels for this size, on top of clusterd.nodeSelector.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Selectors Selector `json:"selectors,omitempty"`
}

// ReplicaSizes is the size table as environmentd takes it.
type ReplicaSizes struct {
	// JSON is compact, with sorted keys.
	JSON string
	// Names are in byte order.
	Names []string
}

// replicaSizes adjusts the table as the chart does. It starts from the merged
// values, not from Size, so that a key of a newer environmentd passes through.
func (s *Settings) replicaSizes(merged []byte) (ReplicaSizes, error) {
	var values struct {
		Operator struct {
			Clusters struct {
				Sizes map[string]map[string]any `json:"sizes"`
			} `json:"clusters"`
		} `json:"operator"`
	}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(merged, &values); err != nil {
		return ReplicaSizes{}, err
	}
	table := values.Operator.Clusters.Sizes
	for name, entry := range table {
		s.adjust(entry, s.Operator.Clusters.Sizes[name])
	}
	text, err := json.Marshal(table)
	return ReplicaSizes{JSON: string(text), Names: slices.Sorted(maps.Keys(table))}, err
}

func (s *Settings) adjust(entry map[string]any, size Size) {
	swap, hasClass := s.Operator.Clusters.SwapEnabled, s.Storage.StorageClass.Name != ""
	if swap || !hasClass {
		entry["disk_limit"] = "0"
	}
	if size.SwapEnabled != nil {
		swap = *size.SwapEnabled
	}

	selectors := Selector{}
	if swap {
		maps.Copy(selectors, s.Clusterd.SwapNodeSelector)
	} else if hasClass {
		maps.Copy(selectors, s.Clusterd.ScratchfsNodeSelector)
	}
	for key, value := range size.Selectors {
		if value != "" || selectors[key] == "" {
			selectors[key] = value
		}
	}

	entry["swap_enabled"], entry["selectors"], entry["is_cc"] = swap, selectors, true
	// environmentd wants numbers, even where the values file quotes them.
	for key, cores := range map[string]*Number{"cpu_limit": size.CPULimit, "cpu_request": size.CPURequest} {
		if cores != nil {
			entry[key] = *cores
		}
	}
}
