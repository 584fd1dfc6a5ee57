package api

// Metadata is labels and annotations.
type Metadata struct {
	// Labels to add.
	// +kubebuilder:validation:MaxProperties=256
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations to add.
	// +kubebuilder:validation:MaxProperties=256
	Annotations map[string]string `json:"annotations,omitempty"`
}

// PodMetadata is what a pod template adds to a pod's metadata.
type PodMetadata struct {
	// Labels to add.
	Labels Labels `json:"labels,omitempty"`
	// Annotations to add.
	Annotations PodAnnotations `json:"annotations,omitempty"`
}

// Labels have no key that a Service, a policy or a controller selects on.
//
// +kubebuilder:validation:MaxProperties=256
// +kubebuilder:validation:XValidation:rule=`self.all(key, !key.matches('^(materialize[.]cloud/(name|app|mz-resource-id|organization-name|organization-namespace|environment-id|cloud-identity)|[^/]*environmentd[.]materialize[.]cloud/.*|batch[.]kubernetes[.]io/.*|statefulset[.]kubernetes[.]io/pod-name|controller-revision-hash|pod-template-hash|job-name|controller-uid)$'))`,message="cannot set a label that identifies or selects the instance's objects, such as materialize.cloud/name",reason=FieldValueForbidden
type Labels map[string]string

// PodAnnotations leave the generation's number alone.
//
// +kubebuilder:validation:MaxProperties=256
// +kubebuilder:validation:XValidation:rule=`!('materialize.cloud/generation' in self)`,message="cannot set materialize.cloud/generation",reason=FieldValueForbidden
type PodAnnotations map[string]string
