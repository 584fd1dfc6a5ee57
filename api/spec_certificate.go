package api

// CertificateSpec asks cert-manager for a certificate. Each field falls back to
// tls.defaultCertificateSpecs in the settings.
//
// +kubebuilder:validation:XValidation:rule=`!has(self.privateKeySize) || !has(self.privateKeyAlgorithm) || self.privateKeyAlgorithm != 'RSA' || self.privateKeySize >= 2048`,message="must be at least 2048 for RSA",fieldPath=".privateKeySize"
// +kubebuilder:validation:XValidation:rule=`!has(self.privateKeySize) || !has(self.privateKeyAlgorithm) || self.privateKeyAlgorithm != 'ECDSA' || self.privateKeySize in [256, 384, 521]`,message="must be 256, 384 or 521 for ECDSA",fieldPath=".privateKeySize"
type CertificateSpec struct {
	// The names that the certificate is valid for.
	// +kubebuilder:validation:MaxItems=256
	DNSNames []string `json:"dnsNames,omitempty"`
	// The certificate's lifetime, as a Go duration.
	// +kubebuilder:validation:Pattern=`^([0-9.]+(ns|us|µs|ms|s|m|h))*$`
	Duration string `json:"duration,omitempty"`
	// How long before expiry it is renewed, as a Go duration.
	// +kubebuilder:validation:Pattern=`^([0-9.]+(ns|us|µs|ms|s|m|h))*$`
	RenewBefore string `json:"renewBefore,omitempty"`
	// The issuer. Its presence turns TLS on.
	IssuerRef *IssuerReference `json:"issuerRef,omitempty"`
	// Metadata of the Secret that cert-manager writes.
	SecretTemplate *Metadata `json:"secretTemplate,omitempty"`
	// The key's algorithm.
	// +kubebuilder:validation:Enum=RSA;ECDSA;Ed25519
	PrivateKeyAlgorithm string `json:"privateKeyAlgorithm,omitempty"`
	// The key's size: at least 2048 for RSA; 256, 384 or 521 for ECDSA.
	PrivateKeySize *int64 `json:"privateKeySize,omitempty"`
}

// The algorithms of a certificate's key.
const (
	KeyRSA     = "RSA"
	KeyECDSA   = "ECDSA"
	KeyEd25519 = "Ed25519"
)

// IssuerReference names a cert-manager issuer.
type IssuerReference struct {
	// The issuer's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Issuer, the default, or ClusterIssuer.
	Kind string `json:"kind,omitempty"`
	// The API group of an external issuer.
	Group string `json:"group,omitempty"`
}
