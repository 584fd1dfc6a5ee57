package api

// SetupSpec prepares a new instance for its applications.
type SetupSpec struct {
	// Generates mz_system's password once, into the Secret named in
	// status.systemPasswordSecretName, in place of the backend Secret's.
	GenerateSystemPassword bool `json:"generateSystemPassword,omitempty"`
	// SQL scripts, each run once as mz_system, in order, when the instance serves.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=64
	Setup []Script `json:"setup,omitempty"`
	// A Secret to write for applications, with host, ports, TLS mode and CA.
	ConnectionSecretName string `json:"connectionSecretName,omitempty"`
}

// Script is SQL from exactly one source.
type Script struct {
	// The name under which the database records that it ran.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=50
	Name string `json:"name"`
	// The statements themselves.
	SQL string `json:"sql,omitempty"`
	// A ConfigMap key that holds them.
	ConfigMapKeyRef *KeyReference `json:"configMapKeyRef,omitempty"`
	// A Secret key that holds them.
	SecretKeyRef *KeyReference `json:"secretKeyRef,omitempty"`
}

// KeyReference names a key of an object in this namespace.
type KeyReference struct {
	// The object's name.
	Name string `json:"name"`
	// The key.
	Key string `json:"key"`
}
