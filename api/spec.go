package api

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
)

// NilUUID is how the operator's manifests spell an unset UUID.
const NilUUID = "00000000-0000-0000-0000-000000000000"

// A UUID in its hyphenated form. The nil UUID means unset.
//
// +kubebuilder:validation:Pattern=`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`
// +kubebuilder:validation:MaxLength=36
type UUID string

// Canonical returns the UUID in lower case, or "" when it is unset.
func (u UUID) Canonical() string {
	if u == NilUUID {
		return ""
	}
	return strings.ToLower(string(u))
}

// Authenticator is how clients prove who they are.
//
// +kubebuilder:validation:Enum=None;Password;Sasl;Oidc;Frontegg
type Authenticator string

// The authenticators.
const (
	AuthenticatorNone     Authenticator = "None"
	AuthenticatorPassword Authenticator = "Password"
	AuthenticatorSasl     Authenticator = "Sasl"
	AuthenticatorOidc     Authenticator = "Oidc"
	AuthenticatorFrontegg Authenticator = "Frontegg"
)

// UsesPassword reports whether mz_system logs in with a password.
func (a Authenticator) UsesPassword() bool {
	return a == AuthenticatorPassword || a == AuthenticatorSasl || a == AuthenticatorOidc
}

// Authenticates reports whether clients must prove who they are.
func (a Authenticator) Authenticates() bool {
	return a != "" && a != AuthenticatorNone
}

// The keys of the backend Secret.
const (
	SecretKeyMetadataURL = "metadata_backend_url"
	SecretKeyPersistURL  = "persist_backend_url"
	SecretKeyLicense     = "license_key"
	SecretKeyPassword    = "external_login_password_mz_system"
)

// Spec is what the owner asks for.
type Spec struct {
	// The environmentd image. Its tag decides the version, and the default
	// images of clusterd and balancerd.
	// +kubebuilder:validation:MinLength=1
	EnvironmentdImageRef string `json:"environmentdImageRef"`

	// The version of an image whose tag does not give it, such as v26.30.1.
	// Required for an image that has a digest and no tag.
	EnvironmentdVersion string `json:"environmentdVersion,omitempty"`

	// The Secret in this namespace with metadata_backend_url,
	// persist_backend_url, license_key and, with passwords,
	// external_login_password_mz_system.
	// +kubebuilder:validation:MinLength=1
	BackendSecretName string `json:"backendSecretName"`

	// The identity of the stored data. Defaults to the licence key's audience,
	// else to a value derived from namespace and name. It cannot change.
	EnvironmentID UUID `json:"environmentId,omitempty"`

	// The ten characters after "mz" in every object's name. Defaults to a value
	// derived from namespace and name. It cannot change.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]{10}$`
	ResourceID string `json:"resourceId,omitempty"`

	// How clients authenticate.
	// +kubebuilder:default=None
	AuthenticatorKind Authenticator `json:"authenticatorKind,omitempty"`

	// Whether SQL privileges are checked. Defaults to true when clients authenticate.
	EnableRbac *bool `json:"enableRbac,omitempty"`

	// Added to environmentd's arguments.
	EnvironmentdExtraArgs []string `json:"environmentdExtraArgs,omitempty"`

	// Added to environmentd's environment.
	EnvironmentdExtraEnv []corev1.EnvVar `json:"environmentdExtraEnv,omitempty"`

	// On AWS, the role behind CREATE CONNECTION.
	EnvironmentdConnectionRoleArn string `json:"environmentdConnectionRoleArn,omitempty"`

	// Deprecated: set eks.amazonaws.com/role-arn in serviceAccountAnnotations.
	EnvironmentdIamRoleArn string `json:"environmentdIamRoleArn,omitempty"`

	// Replaces environmentd's default resources, whole.
	EnvironmentdResourceRequirements *corev1.ResourceRequirements `json:"environmentdResourceRequirements,omitempty"`

	// Accepted and unused, as by the operator.
	EnvironmentdScratchVolumeStorageRequirement *resource.Quantity `json:"environmentdScratchVolumeStorageRequirement,omitempty"`

	// Replaces balancerd's default resources, whole.
	BalancerdResourceRequirements *corev1.ResourceRequirements `json:"balancerdResourceRequirements,omitempty"`

	// Replaces the console's default resources, whole.
	ConsoleResourceRequirements *corev1.ResourceRequirements `json:"consoleResourceRequirements,omitempty"`

	// The number of balancerd pods. Defaults to 2.
	// +kubebuilder:validation:Minimum=0
	BalancerdReplicas *int32 `json:"balancerdReplicas,omitempty"`

	// The number of console pods. Defaults to 2.
	// +kubebuilder:validation:Minimum=0
	ConsoleReplicas *int32 `json:"consoleReplicas,omitempty"`

	// A ConfigMap whose config.json holds balancerd's settings. Needs v26.44.
	BalancerdConfigmapName string `json:"balancerdConfigmapName,omitempty"`

	// An existing account for environmentd and clusterd. Without it, one is
	// created with this resource's name.
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// Annotations of the created account.
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`

	// Labels of the created account.
	ServiceAccountLabels map[string]string `json:"serviceAccountLabels,omitempty"`

	// Annotations of environmentd's and clusterd's pods.
	PodAnnotations map[string]string `json:"podAnnotations,omitempty"`

	// Labels of environmentd's and clusterd's pods.
	PodLabels map[string]string `json:"podLabels,omitempty"`

	// A ConfigMap whose system-params.json holds system parameters. Edits to its
	// contents apply live.
	SystemParameterConfigmapName string `json:"systemParameterConfigmapName,omitempty"`

	// System parameters, in place of systemParameterConfigmapName. Edits apply
	// live; only adding or removing the whole field starts a new generation.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	SystemParameters *runtime.RawExtension `json:"systemParameters,omitempty"`

	// The certificate that balancerd shows to clients.
	BalancerdExternalCertificateSpec *CertificateSpec `json:"balancerdExternalCertificateSpec,omitempty"`

	// The certificate that the console shows to browsers.
	ConsoleExternalCertificateSpec *CertificateSpec `json:"consoleExternalCertificateSpec,omitempty"`

	// environmentd's certificate.
	InternalCertificateSpec *CertificateSpec `json:"internalCertificateSpec,omitempty"`

	RolloutSpec `json:",inline"`
	PodsSpec    `json:",inline"`
	CloudSpec   `json:",inline"`
	SetupSpec   `json:",inline"`

	// Who may reach this instance, and what it may reach.
	Network *Network `json:"network,omitempty"`

	// Has the API server refuse to delete this resource or its namespace.
	DeletionProtection bool `json:"deletionProtection,omitempty"`
}

// CertificateSpec asks cert-manager for a certificate. Each field falls back to
// tls.defaultCertificateSpecs in the settings.
type CertificateSpec struct {
	// The names that the certificate is valid for.
	DNSNames []string `json:"dnsNames,omitempty"`
	// The certificate's lifetime, as a Go duration.
	Duration string `json:"duration,omitempty"`
	// How long before expiry it is renewed, as a Go duration.
	RenewBefore string `json:"renewBefore,omitempty"`
	// The issuer. Its presence turns TLS on.
	IssuerRef *IssuerReference `json:"issuerRef,omitempty"`
	// Metadata of the Secret that cert-manager writes.
	SecretTemplate *Metadata `json:"secretTemplate,omitempty"`
	// The key's algorithm.
	// +kubebuilder:validation:Enum=RSA;ECDSA;Ed25519
	PrivateKeyAlgorithm string `json:"privateKeyAlgorithm,omitempty"`
	// The key's size: at least 2048 for RSA; 256, 384 or 521 for ECDSA.
	PrivateKeySize *int64 `json:"privateKeySize,omitempty"`
}

// The algorithms of a certificate's key.
const (
	KeyRSA     = "RSA"
	KeyECDSA   = "ECDSA"
	KeyEd25519 = "Ed25519"
)

// IssuerReference names a cert-manager issuer.
type IssuerReference struct {
	// The issuer's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Issuer, the default, or ClusterIssuer.
	Kind string `json:"kind,omitempty"`
	// The API group of an external issuer.
	Group string `json:"group,omitempty"`
}

// Metadata is labels and annotations.
type Metadata struct {
	// Labels to add.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations to add.
	Annotations map[string]string `json:"annotations,omitempty"`
}
