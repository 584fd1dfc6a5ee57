package compose

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

const (
	environmentdCertificate = "environmentd-external"
	environmentdTLSSecret   = "environmentd-tls"
)

// certificateSpec is the part of cert-manager's that we set.
type certificateSpec struct {
	SecretName     string               `json:"secretName"`
	SecretTemplate api.Metadata         `json:"secretTemplate"`
	IssuerRef      *api.IssuerReference `json:"issuerRef"`
	DNSNames       []string             `json:"dnsNames"`
	Duration       string               `json:"duration,omitempty"`
	RenewBefore    string               `json:"renewBefore,omitempty"`
	PrivateKey     privateKey           `json:"privateKey"`
}

type privateKey struct {
	Algorithm      string `json:"algorithm"`
	Size           int64  `json:"size,omitempty"`
	Encoding       string `json:"encoding"`
	RotationPolicy string `json:"rotationPolicy"`
}

func (in *Instance) internalCertificate() api.CertificateSpec {
	return withDefaults(in.Spec.InternalCertificateSpec, in.Settings.TLS.DefaultCertificateSpecs.Internal, api.KeyEd25519)
}

// balancerdCertificate, like the console's, defaults to ECDSA, since browsers refuse Ed25519.
func (in *Instance) balancerdCertificate() api.CertificateSpec {
	return withDefaults(in.Spec.BalancerdExternalCertificateSpec, in.Settings.TLS.DefaultCertificateSpecs.BalancerdExternal, api.KeyECDSA)
}

func (in *Instance) consoleCertificate() api.CertificateSpec {
	return withDefaults(in.Spec.ConsoleExternalCertificateSpec, in.Settings.TLS.DefaultCertificateSpecs.ConsoleExternal, api.KeyECDSA)
}

// servesTLS reports whether a new generation would.
func (in *Instance) servesTLS() bool { return in.internalCertificate().IssuerRef != nil }

// withDefaults takes each field whole from the spec, else from the settings.
func withDefaults(spec *api.CertificateSpec, fleet api.CertificateSpec, algorithm string) api.CertificateSpec {
	c := orZero(spec)
	if len(c.DNSNames) == 0 {
		c.DNSNames = fleet.DNSNames
	}
	c.Duration = cmp.Or(c.Duration, fleet.Duration)
	c.RenewBefore = cmp.Or(c.RenewBefore, fleet.RenewBefore)
	c.IssuerRef = cmp.Or(c.IssuerRef, fleet.IssuerRef)
	c.SecretTemplate = cmp.Or(c.SecretTemplate, fleet.SecretTemplate)
	c.PrivateKeyAlgorithm = cmp.Or(c.PrivateKeyAlgorithm, fleet.PrivateKeyAlgorithm, algorithm)
	c.PrivateKeySize = cmp.Or(c.PrivateKeySize, fleet.PrivateKeySize)
	return c
}

func (in *Instance) certificates() []Object {
	var objects []Object
	if c := in.internalCertificate(); c.IssuerRef != nil {
		public := in.Identity.PublicService()
		c.DNSNames = slices.Concat(c.DNSNames, []string{public, in.host(public)})
		objects = append(objects, newCertificate(in.meta(in.Identity.Name(environmentdCertificate)), in.Identity.Name(environmentdTLSSecret), c, in.baseLabels()))
	}
	for _, f := range in.frontEnds() {
		if f.servesTLS() {
			meta := in.componentMeta(f.app, f.name+"-external")
			objects = append(objects, newCertificate(meta, f.tlsSecret(), f.certificate, in.appLabels(f.app)))
		}
	}
	return objects
}

func newCertificate(meta metav1.ObjectMeta, secret string, c api.CertificateSpec, secretLabels map[string]string) *foreign[certificateSpec] {
	key := privateKey{Algorithm: c.PrivateKeyAlgorithm, Encoding: "PKCS8", RotationPolicy: "Always"}
	switch key.Algorithm {
	case api.KeyRSA:
		key.Size = cmp.Or(orZero(c.PrivateKeySize), 4096)
	case api.KeyECDSA:
		key.Size = cmp.Or(orZero(c.PrivateKeySize), 256)
	}
	template := orZero(c.SecretTemplate)
	template.Labels = merged(template.Labels, secretLabels)
	return &foreign[certificateSpec]{
		TypeMeta:   typeMeta("cert-manager.io/v1", "Certificate"),
		ObjectMeta: meta,
		Spec: certificateSpec{
			SecretName:     secret,
			SecretTemplate: template,
			IssuerRef:      c.IssuerRef,
			DNSNames:       c.DNSNames,
			Duration:       c.Duration,
			RenewBefore:    c.RenewBefore,
			PrivateKey:     key,
		},
	}
}
