package api

// Limits on setup scripts, as the markers below state them.
const (
	MaxScripts = 64
	// MaxScriptName leaves room for a script's progress in one SQL identifier.
	MaxScriptName = 40
	// MaxInlineSQL bounds the bytes of all inline scripts together.
	MaxInlineSQL = 256 << 10
)

// SetupSpec prepares a new instance for its applications.
type SetupSpec struct {
	// Generates mz_system's password once, into the Secret named in
	// status.systemPasswordSecretName, and uses it in place of the backend
	// Secret's. The Secret stays when this is unset again.
	GenerateSystemPassword bool `json:"generateSystemPassword,omitempty"`
	// SQL scripts, each run once as mz_system, in order, when the instance serves.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=64
	Setup []Script `json:"setup,omitempty"`
	// A Secret to write for applications, with host, ports, TLS mode and CA.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	// +kubebuilder:validation:MaxLength=253
	ConnectionSecretName string `json:"connectionSecretName,omitempty"`
}

// Script is SQL from exactly one source.
//
// +kubebuilder:validation:XValidation:rule="[has(self.sql), has(self.configMapKeyRef), has(self.secretKeyRef)].exists_one(given, given)",message="set exactly one of sql, configMapKeyRef and secretKeyRef"
type Script struct {
	// The name under which the database records that it ran. Under a new name it runs again.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=40
	Name string `json:"name"`
	// The statements themselves. Put those that hold a secret in a Secret.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=262144
	SQL string `json:"sql,omitempty"`
	// A ConfigMap key that holds them.
	ConfigMapKeyRef *KeyReference `json:"configMapKeyRef,omitempty"`
	// A Secret key that holds them.
	SecretKeyRef *KeyReference `json:"secretKeyRef,omitempty"`
}

// KeyReference names a key of an object in this namespace.
type KeyReference struct {
	// The object's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// The key.
	// +kubebuilder:validation:Pattern=`^[-._a-zA-Z0-9]+$`
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
}
