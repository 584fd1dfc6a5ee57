// Package input holds the function's settings. Their keys are the values of the
// Helm chart of Materialize's operator, so a values file works unchanged.
//
// +groupName=materialize.fn.crossplane.io
// +versionName=v1beta1
// +kubebuilder:validation:Optional
package input

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

// The input's type.
const (
	APIVersion = "materialize.fn.crossplane.io/v1beta1"
	Kind       = "Settings"
)

// Settings apply to every instance of a Composition. Maps merge into the
// defaults key by key, lists replace them, and null removes one, unless it
// stands for a whole section at the top or under operator.
//
// +kubebuilder:resource:path=settings,categories=crossplane
// +kubebuilder:pruning:PreserveUnknownFields
type Settings struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// The cloud, cluster sizes and environmentd's behaviour.
	Operator Operator `json:"operator,omitzero"`
	// environmentd's pod. A change waits for a rollout.
	Environmentd Environmentd `json:"environmentd,omitzero"`
	// clusterd's pods. A change waits for a rollout.
	Clusterd Clusterd `json:"clusterd,omitzero"`
	// balancerd. A change applies at once.
	Balancerd FrontEnd `json:"balancerd,omitzero"`
	// The console. A change applies at once.
	Console Console `json:"console,omitzero"`
	// The Jobs that run the function's own binary.
	Job Job `json:"job,omitzero"`
	// The scheduler of environmentd, clusterd, balancerd and the console.
	SchedulerName string `json:"schedulerName,omitempty"`
	// clusterd's scratch volumes.
	Storage Storage `json:"storage,omitzero"`
	// Metrics.
	Observability Observability `json:"observability,omitzero"`
	// Usage reports to Segment.
	Telemetry Telemetry `json:"telemetry,omitzero"`
	// The operator's network policies. See also spec.network of an instance.
	NetworkPolicies NetworkPolicies `json:"networkPolicies,omitzero"`
	// Certificates.
	TLS TLS `json:"tls,omitzero"`

	// For the Helm chart: the spec of Crossplane's Function.
	Function *Unread `json:"function,omitempty"`
	// Accepted and unused: Helm shares it among charts.
	Global *Unread `json:"global,omitempty"`
	// Accepted and unused: it concerns the operator's own pods.
	RBAC *Unread `json:"rbac,omitempty"`
	// Accepted and unused: it concerns the operator's own pods.
	ServiceAccount *Unread `json:"serviceAccount,omitempty"`
	// Accepted and unused: it concerns the operator's own pods.
	NameOverride string `json:"nameOverride,omitempty"`
	// Accepted and unused: it concerns the operator's own pods.
	FullnameOverride string `json:"fullnameOverride,omitempty"`

	// ReplicaSizes is derived by Parse.
	ReplicaSizes ReplicaSizes `json:"-"`
}

// Placement says where pods run.
type Placement struct {
	// Labels that a node must have. An unquoted value is read as text.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	NodeSelector Selector `json:"nodeSelector,omitempty"`
	// A pod's affinity.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Affinity corev1.Affinity `json:"affinity,omitzero"`
	// A list of tolerations. {} means none.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Tolerations Tolerations `json:"tolerations,omitempty"`
}

// Environmentd holds the defaults of environmentd's pod.
type Environmentd struct {
	Placement `json:",inline"`

	// The pod's priority class.
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// Used when an instance sets none.
	DefaultResources Resources `json:"defaultResources,omitzero"`
}

// Clusterd holds the defaults of clusterd's pods.
type Clusterd struct {
	Placement `json:",inline"`

	// The pods' priority class. Needs v26.42.
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// Added to the selectors of sizes that swap.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	SwapNodeSelector Selector `json:"swapNodeSelector,omitempty"`
	// Added to the selectors of other sizes when there is a storage class.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	ScratchfsNodeSelector Selector `json:"scratchfsNodeSelector,omitempty"`
}

// FrontEnd holds the defaults of balancerd or the console.
type FrontEnd struct {
	Placement `json:",inline"`

	// Whether instances get it.
	Enabled bool `json:"enabled,omitempty"`
	// Used when an instance sets none.
	DefaultResources Resources `json:"defaultResources,omitzero"`
}

// Console holds the defaults of the console.
type Console struct {
	FrontEnd `json:",inline"`

	// The console's tag for an exact environmentd tag, in place of operator.image.tag.
	ImageTagMapOverride map[string]string `json:"imageTagMapOverride,omitempty"`
}

// Job holds the defaults of the handoff, setup and canary Jobs.
type Job struct {
	// Replaces the function's own image, as for a mirror.
	Image string `json:"image,omitempty"`
	// Pull secrets for that image, which must exist in each instance's namespace.
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
}

// Storage is clusterd's scratch space.
type Storage struct {
	// The class of the scratch volumes.
	StorageClass StorageClass `json:"storageClass,omitzero"`
}

// StorageClass names a StorageClass. The function uses only the name.
type StorageClass struct {
	// The class's name. Without one, clusterd has no scratch disk.
	Name string `json:"name,omitempty"`
	// Has the Helm chart create the class. The function itself creates none.
	Create bool `json:"create,omitempty"`
	// The provisioner of the class that the Helm chart creates, which needs one.
	Provisioner string `json:"provisioner,omitempty"`
	// That class's parameters. Helm merges the defaults, which are for LVM, into
	// those of any provisioner: set each to null for another.
	Parameters *Unread `json:"parameters,omitempty"`
	// Whether that class's volumes can grow.
	AllowVolumeExpansion bool `json:"allowVolumeExpansion,omitempty"`
	// What becomes of that class's volumes once they are released.
	ReclaimPolicy string `json:"reclaimPolicy,omitempty"`
	// When that class's volumes are bound.
	VolumeBindingMode string `json:"volumeBindingMode,omitempty"`
}

// Switch turns one feature on.
type Switch struct {
	// Whether it is on.
	Enabled bool `json:"enabled,omitempty"`
}

// Observability is how metrics are gathered.
type Observability struct {
	// Must be true for the others to count.
	Enabled bool `json:"enabled,omitempty"`
	// Lets environmentd read its replicas' usage from metrics-server.
	PodMetrics Switch `json:"podMetrics,omitzero"`
	// Scraping by Prometheus.
	Prometheus Prometheus `json:"prometheus,omitzero"`
}

// Prometheus is how pods are scraped.
type Prometheus struct {
	// Puts prometheus.io annotations on environmentd, clusterd and balancerd.
	ScrapeAnnotations Switch `json:"scrapeAnnotations,omitzero"`
}

// CollectsPodMetrics reports whether environmentd asks metrics-server.
func (o Observability) CollectsPodMetrics() bool { return o.Enabled && o.PodMetrics.Enabled }

// AnnotatesPods reports whether pods get scrape annotations.
func (o Observability) AnnotatesPods() bool {
	return o.Enabled && o.Prometheus.ScrapeAnnotations.Enabled
}

// Telemetry is sent only when a key is given.
type Telemetry struct {
	// Must be true for the others to count.
	Enabled bool `json:"enabled,omitempty"`
	// The Segment write key.
	SegmentAPIKey string `json:"segmentApiKey,omitempty"`
	// Whether the key is a client-side one.
	SegmentClientSide bool `json:"segmentClientSide,omitempty"`
}

// NetworkPolicies are the operator's policies. All are off by default.
type NetworkPolicies struct {
	// Must be true for the others to count.
	Enabled bool `json:"enabled,omitempty"`
	// Confines an instance's pods to each other, in both directions.
	Internal Switch `json:"internal,omitzero"`
	// Admits these CIDRs to balancerd and the console.
	Ingress CIDRPolicy `json:"ingress,omitzero"`
	// Lets an instance's pods reach these CIDRs.
	Egress CIDRPolicy `json:"egress,omitzero"`
}

// CIDRPolicy allows traffic by address.
type CIDRPolicy struct {
	// Whether the policy is composed.
	Enabled bool `json:"enabled,omitempty"`
	// The address ranges that it allows. An empty list allows everything.
	CIDRs []string `json:"cidrs,omitempty"`
}

// TLS holds the defaults of certificates.
type TLS struct {
	// Each field applies where an instance does not set it.
	DefaultCertificateSpecs CertificateSpecs `json:"defaultCertificateSpecs,omitzero"`
}

// CertificateSpecs has a default for each of an instance's certificates.
type CertificateSpecs struct {
	// The default of spec.balancerdExternalCertificateSpec.
	BalancerdExternal api.CertificateSpec `json:"balancerdExternal,omitzero"`
	// The default of spec.consoleExternalCertificateSpec.
	ConsoleExternal api.CertificateSpec `json:"consoleExternal,omitzero"`
	// The default of spec.internalCertificateSpec.
	Internal api.CertificateSpec `json:"internal,omitzero"`
}
