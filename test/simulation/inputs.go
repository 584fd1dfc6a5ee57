package simulation

import (
	"encoding/base64"
	"encoding/json"
	"maps"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// images are in rising order, and the last has another listeners schema.
var images = []string{
	"materialize/environmentd:v26.29.0", "materialize/environmentd:v26.30.1",
	"materialize/environmentd:v26.31.0", "materialize/environmentd:v26.33.0",
}

// manifest is the Materialize as its owner wrote it. It never changes.
type manifest struct {
	spec        api.Spec
	annotations map[string]string
	wire        wire.Object
}

func newManifest(spec api.Spec, annotations map[string]string) *manifest {
	return &manifest{spec: spec, annotations: annotations, wire: mustWire(struct {
		Spec        api.Spec          `json:"spec"`
		Annotations map[string]string `json:"annotations"`
	}{spec, annotations})}
}

func (m *manifest) changed(change func(*manifest)) *manifest {
	next := manifest{spec: m.spec, annotations: maps.Clone(m.annotations)}
	change(&next)
	return newManifest(next.spec, next.annotations)
}

func (m *manifest) invalid() bool {
	return len(m.spec.EnvironmentdExtraArgs) > 0 || m.spec.RolloutRequestTimeout == "soon" || m.spec.ResourceID != ""
}

// setMark sets a variable that tells one edit from another.
func (m *manifest) setMark(mark string) {
	if m.spec.EnvironmentdExtraEnv = nil; mark != "" {
		m.spec.EnvironmentdExtraEnv = []corev1.EnvVar{{Name: "MARK", Value: mark}}
	}
}

// settings are the Composition's Input.
type settings struct{ wire wire.Object }

// Front ends take no part in a rollout and make a pass slower, so they are mostly off.
const noFrontEnds = `"balancerd":{"enabled":false},"console":{"enabled":false}`

var (
	plainSettings   = newSettings(noFrontEnds)
	invalidSettings = newSettings(noFrontEnds + `,"environmentd":{"nodeSelector":7}`)
	otherSettings   = []*settings{
		plainSettings,
		newSettings(noFrontEnds + `,"environmentd":{"nodeSelector":{"pool":"other"}}`),
		newSettings(noFrontEnds + `,"job":{"image":"function-materialize:next"}`),
		newSettings(`"console":{"enabled":true}`),
	}
)

func newSettings(values string) *settings {
	return &settings{mustWire(json.RawMessage(`{"apiVersion":"materialize.fn.crossplane.io/v1beta1","kind":"Settings",` + values + `}`))}
}

const (
	secretName = "backend"
	// The backends. Only home has the instance's data.
	home      = "home"
	elsewhere = "elsewhere"
	// confidential is in every secret value.
	confidential = "c0nf1dential"
)

// secret is the backend Secret.
type secret struct {
	backend string
	// flaw is the reason for which it is refused.
	flaw      api.Reason
	resources []*fnv1.Resource
}

var (
	homeSecret      = newSecret(home, "", func(map[string]string) {})
	elsewhereSecret = newSecret(elsewhere, "", func(map[string]string) {})
	rotatedSecret   = newSecret(home, "", func(data map[string]string) {
		data[api.SecretKeyMetadataURL] = "postgres://new:" + confidential + "@home/mz"
	})
	missingSecret = &secret{backend: home, flaw: api.ReasonSecretMissing}
	flawedSecrets = []*secret{
		missingSecret,
		newSecret(home, api.ReasonSecretKeyMissing, func(data map[string]string) { delete(data, api.SecretKeyPersistURL) }),
		newSecret(home, api.ReasonLicenseUnreadable, func(data map[string]string) { data[api.SecretKeyLicense] = confidential }),
	}
)

func metadataURL(backend string) string {
	return "postgres://mz:" + confidential + "@" + backend + "/mz"
}

func secretData(backend string) map[string]string {
	encode := func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) }
	return map[string]string{
		api.SecretKeyMetadataURL: metadataURL(backend),
		api.SecretKeyPersistURL:  "s3://key:" + confidential + "@bucket/mz",
		api.SecretKeyPassword:    confidential,
		api.SecretKeyLicense:     encode(`{"alg":"PS256"}`) + "." + encode(`{"aud":"`+api.NilUUID+`"}`) + "." + confidential,
	}
}

func newSecret(backend string, flaw api.Reason, change func(map[string]string)) *secret {
	data := secretData(backend)
	change(data)
	typed := corev1.Secret{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, ObjectMeta: metav1.ObjectMeta{Name: secretName}, Data: map[string][]byte{}}
	for key, value := range data {
		typed.Data[key] = []byte(value)
	}
	return &secret{backend: backend, flaw: flaw, resources: []*fnv1.Resource{{Resource: mustWire(typed).Struct}}}
}
