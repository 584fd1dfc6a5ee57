package compose

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/release"
)

// Describe returns what the record keeps about a generation made from this spec.
func (in *Instance) Describe() api.Generation {
	return api.Generation{
		Hash:           digest(in.hashed()),
		Image:          in.Spec.EnvironmentdImageRef,
		Version:        in.release().Version(),
		Authenticator:  in.authenticator(),
		TLS:            in.servesTLS(),
		BackendSecret:  in.Spec.BackendSecretName,
		PasswordSecret: in.passwordSecret(),
		ServiceAccount: in.serviceAccountName(),
		Uses:           in.uses(),
	}
}

// uses lists the shared objects that a generation's pod cannot start without, besides its account.
func (in *Instance) uses() []string {
	var uses []string
	if in.servesTLS() {
		uses = append(uses, "Certificate/"+in.Identity.Name(environmentdCertificate))
	}
	// The spec may name the one that was composed for an earlier generation.
	if name := in.parametersName(); name == in.inlineParametersName() {
		uses = append(uses, "ConfigMap/"+name)
	}
	for _, binding := range in.CloudBindings() {
		uses = append(uses, binding.Use())
	}
	return uses
}

// passwordSecret names the Secret with mz_system's password, if it has one.
func (in *Instance) passwordSecret() string {
	if !in.authenticator().UsesPassword() {
		return ""
	}
	if in.generatesPassword() {
		generated, _ := in.PasswordSecrets()
		return generated
	}
	return in.Spec.BackendSecretName
}

// RequiredSecretKeys returns the keys that environmentd needs in the backend Secret.
func (in *Instance) RequiredSecretKeys() []string {
	keys := []string{api.SecretKeyMetadataURL, api.SecretKeyPersistURL}
	if in.mountsLicense(in.release()) {
		keys = append(keys, api.SecretKeyLicense)
	}
	if secret := in.passwordSecret(); secret != "" && secret == in.Spec.BackendSecretName {
		keys = append(keys, api.SecretKeyPassword)
	}
	return keys
}

// hashedSpec is the part of a spec that shapes a generation. A change to its
// encoding would roll out every instance: only ever add a field, at the end,
// and one that is omitted for every spec that was valid before.
type hashedSpec struct {
	Image             string                        `json:"image,omitempty"`
	Version           string                        `json:"version,omitempty"`
	BackendSecret     string                        `json:"backendSecret,omitempty"`
	Authenticator     api.Authenticator             `json:"authenticator,omitempty"`
	Rbac              bool                          `json:"rbac,omitempty"`
	TLS               bool                          `json:"tls,omitempty"`
	Args              []string                      `json:"args,omitempty"`
	Env               []corev1.EnvVar               `json:"env,omitempty"`
	ConnectionRole    string                        `json:"connectionRole,omitempty"`
	Resources         *corev1.ResourceRequirements  `json:"resources,omitempty"`
	ServiceAccount    string                        `json:"serviceAccount,omitempty"`
	PodLabels         map[string]string             `json:"podLabels,omitempty"`
	PodAnnotations    map[string]string             `json:"podAnnotations,omitempty"`
	Parameters        string                        `json:"parameters,omitempty"`
	InlineParameters  bool                          `json:"inlineParameters,omitempty"`
	ForceRollout      string                        `json:"forceRollout,omitempty"`
	ForceAnnotation   string                        `json:"forceAnnotation,omitempty"`
	PatchLabels       map[string]string             `json:"patchLabels,omitempty"`
	PatchAnnotations  map[string]string             `json:"patchAnnotations,omitempty"`
	Patch             map[string]any                `json:"patch,omitempty"`
	Files             map[string]string             `json:"files,omitempty"`
	PullSecrets       []corev1.LocalObjectReference `json:"pullSecrets,omitempty"`
	ClusterdImage     string                        `json:"clusterdImage,omitempty"`
	ClusterdSelector  map[string]string             `json:"clusterdSelector,omitempty"`
	ClusterdAffinity  *corev1.Affinity              `json:"clusterdAffinity,omitempty"`
	ClusterdTolerates []corev1.Toleration           `json:"clusterdTolerates,omitempty"`
	ClusterdPriority  string                        `json:"clusterdPriority,omitempty"`
	ClusterdScheduler string                        `json:"clusterdScheduler,omitempty"`
	CloudIdentity     string                        `json:"cloudIdentity,omitempty"`
	GeneratedPassword bool                          `json:"generatedPassword,omitempty"`
}

func (in *Instance) hashed() hashedSpec {
	s := in.Spec
	pod, replicas := orZero(s.Environmentd), orZero(s.Clusterd)
	template := orZero(pod.PodTemplate)
	h := hashedSpec{
		Image:             s.EnvironmentdImageRef,
		BackendSecret:     s.BackendSecretName,
		Rbac:              in.checksPrivileges(),
		TLS:               orZero(s.InternalCertificateSpec).IssuerRef != nil,
		Args:              s.EnvironmentdExtraArgs,
		Env:               s.EnvironmentdExtraEnv,
		ConnectionRole:    s.EnvironmentdConnectionRoleArn,
		Resources:         statedResources(s.EnvironmentdResourceRequirements),
		ServiceAccount:    s.ServiceAccountName,
		PodLabels:         s.PodLabels,
		PodAnnotations:    s.PodAnnotations,
		Parameters:        s.SystemParameterConfigmapName,
		InlineParameters:  in.hasInlineParameters(),
		ForceRollout:      s.ForceRollout.Canonical(),
		ForceAnnotation:   in.ForceAnnotation,
		PatchLabels:       orZero(template.Metadata).Labels,
		PatchAnnotations:  orZero(template.Metadata).Annotations,
		Files:             pod.Files,
		PullSecrets:       s.ImagePullSecrets,
		ClusterdImage:     replicas.Image,
		ClusterdSelector:  replicas.NodeSelector,
		ClusterdAffinity:  statedAffinity(orZero(replicas.Affinity)),
		ClusterdTolerates: replicas.Tolerations,
		ClusterdPriority:  replicas.PriorityClassName,
		ClusterdScheduler: replicas.SchedulerName,
		CloudIdentity:     in.cloudDigest(),
		GeneratedPassword: in.generatesPassword(),
	}
	if s.EnvironmentdVersion != "" && release.Of(s.EnvironmentdImageRef).Version() == "" {
		h.Version = in.release().Version()
	}
	if in.authenticator().Authenticates() {
		h.Authenticator = in.authenticator()
	}
	if patch := patchOf(pod.PodTemplate); patch != nil {
		// Decoding forgets key order and spacing. Validate refuses what does not decode.
		_ = json.Unmarshal(patch, &h.Patch)
	}
	return h
}
