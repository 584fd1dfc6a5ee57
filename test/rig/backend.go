package rig

import (
	"context"
	"time"

	"github.com/golang-jwt/jwt/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/function-materialize/function-materialize/api"
)

const (
	// BackendSecret is the name of the Secret that CreateInstance makes.
	BackendSecret = "backend"
	// Password is that of mz_system in Backend.
	Password = "correct-horse-battery"
)

// LicenseKey returns a key for one environment, or for any with api.NilUUID.
// Materialize did not sign it, so only the simulated environmentd takes it.
func LicenseKey(environmentID string) string {
	claims := jwt.RegisteredClaims{Audience: []string{environmentID}, ExpiresAt: jwt.NewNumericDate(time.Now().AddDate(1, 0, 0))}
	key, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte("rig")) // HMAC cannot fail with a byte key.
	return key
}

// Backend returns the keys of a backend Secret. Each name stands for other storage.
func Backend(name string) map[string]string {
	return map[string]string{
		api.SecretKeyMetadataURL: "postgres://materialize:metadata-secret@postgres.example.com:5432/" + name,
		api.SecretKeyPersistURL:  "s3://materialize:persist-secret@bucket/" + name,
		api.SecretKeyLicense:     LicenseKey(api.NilUUID),
		api.SecretKeyPassword:    Password,
	}
}

// SetSecret creates a Secret, or replaces the keys that an earlier call gave it.
func (r *Rig) SetSecret(ctx context.Context, namespace, name string, keys map[string]string) error {
	data := map[string][]byte{}
	for key, value := range keys {
		data[key] = []byte(value)
	}
	secret := applycorev1.Secret(name, namespace).WithData(data)
	_, err := r.Kube.CoreV1().Secrets(namespace).Apply(ctx, secret, metav1.ApplyOptions{FieldManager: fieldManager, Force: true})
	return err
}
