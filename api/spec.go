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
//
// +kubebuilder:validation:XValidation:rule=`(has(self.environmentdVersion) && self.environmentdVersion.size() > 0) || !self.environmentdImageRef.matches('^([^@]*/)?[^/:@]*@')`,message="an image with a digest and no tag needs its version",fieldPath=".environmentdVersion",reason=FieldValueRequired
// +kubebuilder:validation:XValidation:rule=`!has(self.systemParameters) || !has(self.systemParameterConfigmapName) || self.systemParameterConfigmapName.size() == 0`,message="cannot be set beside spec.systemParameterConfigmapName",fieldPath=".systemParameters",reason=FieldValueForbidden
// +kubebuilder:validation:XValidation:rule=`!has(self.balancerd) || !has(self.balancerd.service) || !has(self.balancerd.service.type) || self.balancerd.service.type != 'LoadBalancer' || (has(self.authenticatorKind) && self.authenticatorKind != 'None') || (has(self.allowUnauthenticatedExposure) && self.allowUnauthenticatedExposure)`,message="anyone who reaches the load balancer could use the database: set spec.authenticatorKind, or spec.allowUnauthenticatedExposure",fieldPath=".balancerd.service.type",reason=FieldValueForbidden
// +kubebuilder:validation:XValidation:rule=`!has(self.console) || !has(self.console.service) || !has(self.console.service.type) || self.console.service.type != 'LoadBalancer' || (has(self.authenticatorKind) && self.authenticatorKind != 'None') || (has(self.allowUnauthenticatedExposure) && self.allowUnauthenticatedExposure)`,message="anyone who reaches the load balancer could use the database: set spec.authenticatorKind, or spec.allowUnauthenticatedExposure",fieldPath=".console.service.type",reason=FieldValueForbidden
type Spec struct {
	// The environmentd image. Its tag decides the version, and the default
	// images of clusterd and balancerd.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:Pattern=`^\S*$`
	// +kubebuilder:validation:MaxLength=1024
	EnvironmentdImageRef string `json:"environmentdImageRef"`

	// The version of an image whose tag does not give it, such as v26.30.1.
	// Required for an image that has a digest and no tag.
	// +kubebuilder:validation:Pattern=`^(v?[0-9]+\.[0-9]+\.[0-9]+([-+][-+.0-9A-Za-z]+)?)?$`
	// +kubebuilder:validation:MaxLength=128
	EnvironmentdVersion string `json:"environmentdVersion,omitempty"`

	// The Secret in this namespace with metadata_backend_url,
	// persist_backend_url, license_key and, with passwords,
	// external_login_password_mz_system.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$`
	// +kubebuilder:validation:MaxLength=253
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
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=16384
	// +kubebuilder:validation:items:XValidation:rule=`!(self.split('=', 2)[0] in ['--deploy-generation', '--environment-id', '--metadata-backend-url', '--persist-blob-url', '--persist-consensus-url', '--timestamp-oracle-url', '--external-login-password-mz-system', '--orchestrator-kubernetes-name-prefix', '--persist-pubsub-url', '--internal-persist-pubsub-listen-addr', '--listeners-config-path', '--tls-mode'])`,message="rollouts rely on this flag, so the function alone sets it",reason=FieldValueForbidden
	// +kubebuilder:validation:items:XValidation:rule=`!self.startsWith('--orchestrator-kubernetes-service-label=') || !(self.split('=', 3)[1] in ['materialize.cloud/name', 'materialize.cloud/app', 'materialize.cloud/mz-resource-id', 'materialize.cloud/organization-name', 'materialize.cloud/organization-namespace', 'materialize.cloud/environment-id', 'materialize.cloud/cloud-identity'])`,message="this label identifies or selects the instance's objects",reason=FieldValueForbidden
	EnvironmentdExtraArgs []string `json:"environmentdExtraArgs,omitempty"`

	// Added to environmentd's environment.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:XValidation:rule=`!(self.name in ['HOSTNAME', 'MZ_DEPLOY_GENERATION', 'MZ_ENVIRONMENT_ID', 'MZ_METADATA_BACKEND_URL', 'MZ_PERSIST_BLOB_URL', 'MZ_PERSIST_CONSENSUS_URL', 'MZ_TIMESTAMP_ORACLE_URL', 'MZ_EXTERNAL_LOGIN_PASSWORD_MZ_SYSTEM', 'MZ_ORCHESTRATOR_KUBERNETES_NAME_PREFIX', 'MZ_PERSIST_PUBSUB_URL', 'MZ_INTERNAL_PERSIST_PUBSUB_LISTEN_ADDR', 'MZ_LISTENERS_CONFIG_PATH', 'MZ_TLS_MODE'])`,message="rollouts rely on this variable, so the function alone sets it",fieldPath=".name",reason=FieldValueForbidden
	EnvironmentdExtraEnv []corev1.EnvVar `json:"environmentdExtraEnv,omitempty"`

	// On AWS, the role behind CREATE CONNECTION.
	EnvironmentdConnectionRoleArn string `json:"environmentdConnectionRoleArn,omitempty"`

	// On AWS, the created account's role. The operator deprecates it for eks.amazonaws.com/role-arn in serviceAccountAnnotations.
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
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$`
	// +kubebuilder:validation:MaxLength=253
	BalancerdConfigmapName string `json:"balancerdConfigmapName,omitempty"`

	// An existing account for environmentd and clusterd. Without it, one is
	// created with this resource's name.
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$`
	// +kubebuilder:validation:MaxLength=253
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// Annotations of the created account.
	// +kubebuilder:validation:MaxProperties=256
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`

	// Labels of the created account.
	ServiceAccountLabels Labels `json:"serviceAccountLabels,omitempty"`

	// Annotations of environmentd's and clusterd's pods.
	PodAnnotations PodAnnotations `json:"podAnnotations,omitempty"`

	// Labels of environmentd's and clusterd's pods.
	PodLabels Labels `json:"podLabels,omitempty"`

	// A ConfigMap whose system-params.json holds system parameters. Edits to its
	// contents apply live.
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$`
	// +kubebuilder:validation:MaxLength=253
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
