package compose

import corev1 "k8s.io/api/core/v1"

// BackendPin returns the Secret that holds where each generation's backends are.
func (in *Instance) BackendPin(locations map[string][]byte) *corev1.Secret {
	return &corev1.Secret{TypeMeta: typeMeta("v1", "Secret"), ObjectMeta: in.meta(in.Identity.BackendPin()), Data: locations}
}
