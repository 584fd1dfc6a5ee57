package compose

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	secretsStoreVolume = "secrets-store"
	secretsStoreDir    = "/mnt/secrets-store"
)

var secretProviderClassType = typeMeta("secrets-store.csi.x-k8s.io/v1", "SecretProviderClass")

type secretProviderClass struct {
	Provider      string            `json:"provider"`
	Parameters    map[string]string `json:"parameters,omitempty"`
	SecretObjects []syncedSecret    `json:"secretObjects"`
}

type syncedSecret struct {
	SecretName string            `json:"secretName"`
	Type       corev1.SecretType `json:"type"`
	Data       []syncedKey       `json:"data"`
}

type syncedKey struct {
	ObjectName string `json:"objectName"`
	Key        string `json:"key"`
}

// SecretSyncName names the SecretProviderClass and the Deployment that keep a backend Secret.
func (in *Instance) SecretSyncName(backendSecret string) string {
	return in.Identity.Name("secret-sync") + "-" + shortDigest(backendSecret)
}

// SecretSync returns spec.backendSecretProvider's class, and a Deployment whose
// one idle pod mounts it, which is what makes the driver write the Secret.
func (in *Instance) SecretSync() []Object {
	provider, name := in.Spec.BackendSecretProvider, in.SecretSyncName(in.Spec.BackendSecretName)
	secret := syncedSecret{SecretName: in.Spec.BackendSecretName, Type: corev1.SecretTypeOpaque}
	for _, key := range slices.Sorted(maps.Keys(provider.Keys)) {
		secret.Data = append(secret.Data, syncedKey{ObjectName: provider.Keys[key], Key: key})
	}
	class := &foreign[secretProviderClass]{
		TypeMeta:   secretProviderClassType,
		ObjectMeta: in.meta(name),
		Spec:       secretProviderClass{Provider: provider.Provider, Parameters: provider.Parameters, SecretObjects: []syncedSecret{secret}},
	}

	pod := in.podAsDatabase("idle")
	pod.Labels = merged(pod.Labels, selectName(name))
	// The driver reads a class as it mounts it, so an edit needs a new pod.
	pod.Annotations = map[string]string{"checksum/class": shortDigest(class.Spec)}
	mount(&pod.Spec, secretsStoreVolume, secretsStoreDir, corev1.VolumeSource{CSI: &corev1.CSIVolumeSource{
		Driver: "secrets-store.csi.k8s.io", ReadOnly: new(true), VolumeAttributes: map[string]string{"secretProviderClass": name},
	}})
	// The Secret is owned by the pods' ReplicaSets, so the default history of old ones keeps it through any update.
	return []Object{class, &appsv1.Deployment{
		TypeMeta:   typeMeta("apps/v1", "Deployment"),
		ObjectMeta: in.meta(name),
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(1)),
			Selector: &metav1.LabelSelector{MatchLabels: selectName(name)},
			Template: patched(pod, orZero(in.Spec.Jobs).PodTemplate),
		},
	}}
}
