package compose

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
)

// PasswordSecrets names the Secret with the generated password, and its copy.
func (in *Instance) PasswordSecrets() (first, second string) {
	first = in.Identity.Name("system-password")
	return first, first + "-copy"
}

// PasswordSecret returns one of the PasswordSecrets. It works with an empty Spec.
func (in *Instance) PasswordSecret(name, password string) *corev1.Secret {
	return &corev1.Secret{
		TypeMeta:   typeMeta("v1", "Secret"),
		ObjectMeta: in.meta(name),
		Immutable:  new(true),
		Data:       map[string][]byte{api.SecretKeyPassword: []byte(password)},
	}
}

// generatesPassword reports whether a new generation would use the generated password.
func (in *Instance) generatesPassword() bool {
	return in.Spec.GenerateSystemPassword && in.authenticator().UsesPassword()
}
