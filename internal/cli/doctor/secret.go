package doctor

import (
	"context"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/fn/license"
)

// checkSecret names keys, and never a value.
func (e *exam) checkSecret(ctx context.Context, in *compose.Instance, environmentID string) {
	name, required := in.Spec.BackendSecretName, in.RequiredSecretKeys()
	subject := in.Namespace + "/" + name
	t := e.about("Secret", subject)
	create := fmt.Sprintf("Create it with the keys %s, or correct spec.backendSecretName of %s.", strings.Join(required, ", "), in.Name)
	if in.Spec.BackendSecretProvider != nil {
		create = "The Secrets Store CSI driver writes it. Check that the driver has syncSecret.enabled=true, and see kubectl materialize status."
	}
	secret, err := e.Kube.CoreV1().Secrets(in.Namespace).Get(ctx, name, metav1.GetOptions{})
	if !t.found(err, create) {
		return
	}
	var missing []string
	for _, key := range required {
		if len(secret.Data[key]) == 0 {
			missing = append(missing, key)
		}
	}
	if len(missing) > 0 {
		t.fail("Add each to the Secret, or to the source that it is written from.", "It has no value for %s.", strings.Join(missing, ", "))
	} else {
		t.pass("It has %s.", strings.Join(required, ", "))
	}
	// The function reads a key that is there, even if the release needs none.
	if text, present := secret.Data[api.SecretKeyLicense]; present {
		checkLicense(e.about("Licence", subject), string(text), environmentID)
	}
}

func checkLicense(t topic, text, environmentID string) {
	const replace = "Put a new key from Materialize in " + api.SecretKeyLicense + "."
	key, err := license.Read(text)
	expiry, left := key.ExpiresAt.Format(time.DateOnly), time.Until(key.ExpiresAt)
	switch {
	case err != nil:
		t.fail("Put in the key that Materialize issued.", "%s is not a licence key: %v.", api.SecretKeyLicense, err)
	case key.EnvironmentID != "" && environmentID != "" && key.EnvironmentID != environmentID:
		t.fail("Use a key for the environment "+environmentID+".", "The key is for another environment.")
	case key.ExpiresAt.IsZero():
		t.pass("The key states no expiry. Only environmentd verifies its signature.")
	case left <= 0:
		t.fail(replace, "The key expired on %s, which may keep environmentd from booting.", expiry)
	case left < license.Notice:
		t.warn(replace, "The key expires on %s.", expiry)
	default:
		t.pass("The key expires on %s. Only environmentd verifies its signature.", expiry)
	}
}
