package fn

import (
	"encoding/base64"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/license"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// backend is the backend Secret.
type backend struct {
	secret wire.Object
	// usable means that it is complete and its licence key, if any, was read.
	usable  bool
	license license.Key
}

func (p *pass) secret(name string) wire.Object {
	return p.required.named("v1", "Secret", p.xr.Namespace, name)
}

// secretValue returns a key of a Secret. One in a file, as crossplane render
// passes it, may still have stringData.
func secretValue(secret wire.Object, key string) (value string, present bool) {
	if v := secret.Get("stringData", key); v != nil {
		return v.GetStringValue(), true
	}
	v := secret.Get("data", key)
	decoded, err := base64.StdEncoding.DecodeString(v.GetStringValue())
	return string(decoded), v != nil && err == nil
}

func (p *pass) readBackend() {
	if p.frozen {
		return
	}
	name := p.xr.Spec.BackendSecretName
	p.backend.secret = p.secret(name)
	if !p.providerHasSynced() {
		return
	}
	if !p.backend.secret.Exists() {
		p.refuse(api.ReasonSecretMissing, "Secret %q, named in spec.backendSecretName, does not exist in namespace %q. Create it.", name, p.xr.Namespace)
		return
	}
	for _, key := range p.in.RequiredSecretKeys() {
		if value, present := secretValue(p.backend.secret, key); !present || value == "" && key != api.SecretKeyLicense {
			p.refuse(api.ReasonSecretKeyMissing, "Secret %q has no value for the key %q. Add it.", name, key)
			return
		}
	}
	if text, present := secretValue(p.backend.secret, api.SecretKeyLicense); present {
		var err error
		if p.backend.license, err = license.Read(text); err != nil {
			p.refuse(api.ReasonLicenseUnreadable, "The %s in Secret %q is not a licence key: %v. Put in the key that Materialize issued.", api.SecretKeyLicense, name, err)
			return
		}
		p.noteExpiry(p.backend.license.ExpiresAt)
	}
	p.backend.usable = true
}

func (p *pass) noteExpiry(expiry time.Time) {
	if expiry.IsZero() {
		return
	}
	p.status.LicenseExpiresAt = &metav1.Time{Time: expiry}
	if left := expiry.Sub(p.now); left < license.Notice {
		verb := "expires"
		if left <= 0 {
			verb = "expired"
		}
		p.warn(fmt.Sprintf("The licence key in Secret %q %s on %s. Replace it: an expired key may keep environmentd from booting.",
			p.xr.Spec.BackendSecretName, verb, expiry.Format(time.DateOnly)))
	}
}
