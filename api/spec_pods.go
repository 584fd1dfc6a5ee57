package api

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// PodsSpec shapes the instance's pods.
type PodsSpec struct {
	// environmentd's pod. A change starts a new generation.
	Environmentd *Pod `json:"environmentd,omitempty"`
	// clusterd's pods, which environmentd creates. A change starts a new generation.
	Clusterd *Clusterd `json:"clusterd,omitempty"`
	// balancerd. A change applies in place.
	Balancerd *FrontEnd `json:"balancerd,omitempty"`
	// The console. A change applies in place.
	Console *FrontEnd `json:"console,omitempty"`
	// The handoff, setup and canary Jobs.
	Jobs *Jobs `json:"jobs,omitempty"`
	// Pull secrets for every pod. They reach clusterd through the created ServiceAccount.
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// Labels and annotations for every object. They never enter a selector, nor
	// environmentd's or clusterd's pods: for those, use podLabels and podAnnotations.
	CommonMetadata *Metadata `json:"commonMetadata,omitempty"`
	// Allows a LoadBalancer Service although clients do not authenticate.
	AllowUnauthenticatedExposure bool `json:"allowUnauthenticatedExposure,omitempty"`
}

// PodTemplate is a strategic merge patch for a pod.
type PodTemplate struct {
	// The pod's labels and annotations.
	Metadata *Metadata `json:"metadata,omitempty"`
	// Part of a pod spec. Containers, variables and volumes merge by name.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Spec *runtime.RawExtension `json:"spec,omitempty"`
}

// Pod shapes one component's pod.
type Pod struct {
	// A strategic merge patch for the pod. The main container has the component's name.
	PodTemplate *PodTemplate `json:"podTemplate,omitempty"`
	// Files for the main container, by absolute path.
	Files map[string]string `json:"files,omitempty"`
}

// Clusterd is what environmentd can pass on to clusterd's pods.
type Clusterd struct {
	// Replaces the image derived from environmentd's.
	Image string `json:"image,omitempty"`
	// Added to clusterd.nodeSelector of the settings.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Replaces clusterd.affinity of the settings.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// Added to clusterd.tolerations of the settings.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Replaces clusterd.priorityClassName of the settings.
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// Replaces schedulerName of the settings.
	SchedulerName string `json:"schedulerName,omitempty"`
}

// FrontEnd shapes balancerd or the console.
type FrontEnd struct {
	Pod `json:",inline"`

	// Replaces the image derived from environmentd's.
	Image string `json:"image,omitempty"`
	// How the Deployment replaces its pods.
	Strategy *appsv1.DeploymentStrategy `json:"strategy,omitempty"`
	// Leaves the number of pods to an autoscaler.
	Autoscaled bool `json:"autoscaled,omitempty"`
	// A second Service, with an address of its own, beside the headless one.
	Service *Service `json:"service,omitempty"`
}

// Service exposes a front end.
type Service struct {
	// The Service's type.
	// +kubebuilder:validation:Enum=ClusterIP;LoadBalancer
	// +kubebuilder:default=ClusterIP
	Type corev1.ServiceType `json:"type,omitempty"`
	// The Service's annotations.
	Annotations map[string]string `json:"annotations,omitempty"`
	// The load balancer's implementation.
	LoadBalancerClass string `json:"loadBalancerClass,omitempty"`
	// The CIDRs that the load balancer admits.
	LoadBalancerSourceRanges []string `json:"loadBalancerSourceRanges,omitempty"`
}

// Jobs shapes the Jobs that run the function's own binary.
type Jobs struct {
	// Replaces the function's own image.
	Image string `json:"image,omitempty"`
	// A strategic merge patch for their pods. The container is named "job".
	PodTemplate *PodTemplate `json:"podTemplate,omitempty"`
}
