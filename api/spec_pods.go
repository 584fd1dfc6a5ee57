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
	// +kubebuilder:validation:MaxItems=64
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// Labels and annotations for every object. They enter no selector and no pod:
	// for pods, use podLabels, podAnnotations or a pod template.
	// +kubebuilder:validation:XValidation:rule=`!has(self.labels) || self.labels.all(key, !key.startsWith('materialize.cloud/') && !key.startsWith('crossplane.io/'))`,message="cannot have keys under materialize.cloud/ or crossplane.io/",fieldPath=".labels",reason=FieldValueForbidden
	// +kubebuilder:validation:XValidation:rule=`!has(self.annotations) || self.annotations.all(key, !key.startsWith('materialize.cloud/') && !key.startsWith('crossplane.io/'))`,message="cannot have keys under materialize.cloud/ or crossplane.io/",fieldPath=".annotations",reason=FieldValueForbidden
	CommonMetadata *Metadata `json:"commonMetadata,omitempty"`
	// Allows a LoadBalancer Service although clients do not authenticate.
	AllowUnauthenticatedExposure bool `json:"allowUnauthenticatedExposure,omitempty"`
}

// PodTemplate is a strategic merge patch for a pod.
type PodTemplate struct {
	// The pod's labels and annotations.
	Metadata *PodMetadata `json:"metadata,omitempty"`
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
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule=`self.all(path, path.startsWith('/'))`,message="every path must be absolute"
	Files map[string]string `json:"files,omitempty"`
}

// Clusterd is what environmentd can pass on to clusterd's pods.
type Clusterd struct {
	// Replaces the image derived from environmentd's.
	// +kubebuilder:validation:Pattern=`^\S*$`
	// +kubebuilder:validation:MaxLength=1024
	Image string `json:"image,omitempty"`
	// Added to clusterd.nodeSelector of the settings.
	// +kubebuilder:validation:MaxProperties=64
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Replaces clusterd.affinity of the settings.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// Added to clusterd.tolerations of the settings.
	// +kubebuilder:validation:MaxItems=64
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Replaces clusterd.priorityClassName of the settings.
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$`
	// +kubebuilder:validation:MaxLength=253
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// Replaces schedulerName of the settings.
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$`
	// +kubebuilder:validation:MaxLength=253
	SchedulerName string `json:"schedulerName,omitempty"`
}

// FrontEnd shapes balancerd or the console.
type FrontEnd struct {
	Pod `json:",inline"`

	// Replaces the image derived from environmentd's.
	// +kubebuilder:validation:Pattern=`^\S*$`
	// +kubebuilder:validation:MaxLength=1024
	Image string `json:"image,omitempty"`
	// How the Deployment replaces its pods.
	// +kubebuilder:validation:XValidation:rule=`!has(self.type) || self.type in ['RollingUpdate', 'Recreate']`,message="must be RollingUpdate or Recreate",fieldPath=".type"
	// +kubebuilder:validation:XValidation:rule=`!has(self.type) || self.type != 'Recreate' || !has(self.rollingUpdate)`,message="the type is Recreate",fieldPath=".rollingUpdate",reason=FieldValueForbidden
	Strategy *appsv1.DeploymentStrategy `json:"strategy,omitempty"`
	// Leaves the number of pods to an autoscaler.
	Autoscaled bool `json:"autoscaled,omitempty"`
	// A second Service, with an address of its own, beside the headless one.
	Service *Service `json:"service,omitempty"`
}

// Service exposes a front end.
//
// +kubebuilder:validation:XValidation:rule=`(has(self.type) && self.type == 'LoadBalancer') || ((!has(self.loadBalancerClass) || self.loadBalancerClass.size() == 0) && (!has(self.loadBalancerSourceRanges) || self.loadBalancerSourceRanges.size() == 0))`,message="loadBalancerClass and loadBalancerSourceRanges need the type LoadBalancer",reason=FieldValueForbidden
type Service struct {
	// The Service's type.
	// +kubebuilder:validation:Enum=ClusterIP;LoadBalancer
	// +kubebuilder:default=ClusterIP
	Type corev1.ServiceType `json:"type,omitempty"`
	// The Service's annotations.
	// +kubebuilder:validation:MaxProperties=256
	Annotations map[string]string `json:"annotations,omitempty"`
	// The load balancer's implementation. A change replaces the Service, and so its address.
	LoadBalancerClass string `json:"loadBalancerClass,omitempty"`
	// The CIDRs that the load balancer admits.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:Pattern=`^[0-9a-fA-F:.]+/[0-9]{1,3}$`
	LoadBalancerSourceRanges []string `json:"loadBalancerSourceRanges,omitempty"`
}

// Jobs shapes the Jobs that run the function's own binary.
type Jobs struct {
	// Replaces the function's own image.
	// +kubebuilder:validation:Pattern=`^\S*$`
	// +kubebuilder:validation:MaxLength=1024
	Image string `json:"image,omitempty"`
	// A strategic merge patch for their pods. The container is named "job".
	PodTemplate *PodTemplate `json:"podTemplate,omitempty"`
}
