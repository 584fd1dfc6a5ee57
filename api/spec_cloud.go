package api

// CloudSpec ties the instance to its cloud.
type CloudSpec struct {
	// How environmentd and clusterd get cloud credentials. A change starts a new generation.
	CloudIdentity *CloudIdentity `json:"cloudIdentity,omitempty"`
	// Fills the backend Secret from a Secrets Store CSI provider.
	BackendSecretProvider *SecretProvider `json:"backendSecretProvider,omitempty"`
}

// CloudIdentity binds the instance's ServiceAccount and pods to the cloud.
type CloudIdentity struct {
	// EKS Pod Identity, through the ACK EKS controller.
	EKS *EKSPodIdentity `json:"eks,omitempty"`
	// GKE Workload Identity, through Config Connector.
	GKE *GKEWorkloadIdentity `json:"gke,omitempty"`
	// AWS security groups for environmentd's and clusterd's pods.
	SecurityGroupIDs []string `json:"securityGroupIds,omitempty"`
}

// EKSPodIdentity associates the ServiceAccount with an IAM role.
type EKSPodIdentity struct {
	// The EKS cluster's name.
	ClusterName string `json:"clusterName"`
	// The IAM role.
	RoleArn string `json:"roleArn"`
}

// GKEWorkloadIdentity lets the ServiceAccount act as a Google service account.
type GKEWorkloadIdentity struct {
	// The address, as NAME@PROJECT.iam.gserviceaccount.com.
	ServiceAccount string `json:"serviceAccount"`
}

// SecretProvider describes a SecretProviderClass.
type SecretProvider struct {
	// The provider, such as aws, azure, gcp or vault.
	Provider string `json:"provider"`
	// The provider's parameters.
	Parameters map[string]string `json:"parameters,omitempty"`
	// For each key of the backend Secret, the name of the provider's object that holds it.
	Keys map[string]string `json:"keys"`
}
