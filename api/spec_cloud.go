package api

// CloudSpec ties the instance to its cloud.
type CloudSpec struct {
	// How environmentd and clusterd get cloud credentials. A change starts a new generation.
	CloudIdentity *CloudIdentity `json:"cloudIdentity,omitempty"`
	// Fills the backend Secret from a Secrets Store CSI provider. A change applies in place.
	BackendSecretProvider *SecretProvider `json:"backendSecretProvider,omitempty"`
}

// CloudIdentity binds the instance's ServiceAccount and pods to the cloud.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.gke) && (has(self.eks) || has(self.securityGroupIds)))",message="gke cannot be combined with eks or securityGroupIds"
type CloudIdentity struct {
	// EKS Pod Identity, through the ACK EKS controller.
	EKS *EKSPodIdentity `json:"eks,omitempty"`
	// GKE Workload Identity, through Config Connector.
	GKE *GKEWorkloadIdentity `json:"gke,omitempty"`
	// AWS security groups for environmentd's and clusterd's pods.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Pattern=`^sg-[0-9a-f]{8,17}$`
	// +kubebuilder:validation:items:MaxLength=20
	SecurityGroupIDs []string `json:"securityGroupIds,omitempty"`
}

// EKSPodIdentity associates the ServiceAccount with an IAM role.
type EKSPodIdentity struct {
	// The EKS cluster's name.
	// +kubebuilder:validation:Pattern=`^[0-9A-Za-z][-\w]{0,99}$`
	ClusterName string `json:"clusterName"`
	// The IAM role, as arn:aws:iam::ACCOUNT:role/NAME.
	// +kubebuilder:validation:Pattern=`^arn:aws[-a-z]*:iam::[0-9]{12}:role/[!-~]{1,576}$`
	RoleArn string `json:"roleArn"`
}

// GKEWorkloadIdentity lets the ServiceAccount act as a Google service account.
type GKEWorkloadIdentity struct {
	// The address, as NAME@PROJECT.iam.gserviceaccount.com.
	// +kubebuilder:validation:Pattern=`^[a-z][-a-z0-9]{0,62}@[a-z][-a-z0-9]{0,62}\.iam\.gserviceaccount\.com$`
	ServiceAccount string `json:"serviceAccount"`
	// The project of the GKE cluster. Defaults to that of the service account.
	// +kubebuilder:validation:Pattern=`^[a-z][-a-z0-9]{0,62}$`
	ClusterProject string `json:"clusterProject,omitempty"`
}

// SecretProvider describes a SecretProviderClass.
type SecretProvider struct {
	// The provider, such as aws, azure, gcp or vault.
	// +kubebuilder:validation:Pattern=`^[-\w]{1,30}$`
	Provider string `json:"provider"`
	// The provider's parameters.
	// +kubebuilder:validation:MaxProperties=64
	Parameters map[string]string `json:"parameters,omitempty"`
	// For each key of the backend Secret, the name of the provider's object that holds it.
	// +kubebuilder:validation:MaxProperties=16
	// +kubebuilder:validation:XValidation:rule="'metadata_backend_url' in self && 'persist_backend_url' in self",message="must have metadata_backend_url and persist_backend_url"
	Keys map[string]string `json:"keys"`
}
