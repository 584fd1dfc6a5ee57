package valid

import (
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/api"
)

// Certificate checks the fields that a certificate spec sets.
func Certificate(path *field.Path, c *api.CertificateSpec) field.ErrorList {
	errs := OneOf(path.Child("privateKeyAlgorithm"), c.PrivateKeyAlgorithm, "", api.KeyRSA, api.KeyECDSA, api.KeyEd25519)
	errs = append(errs, duration(path.Child("duration"), c.Duration)...)
	errs = append(errs, duration(path.Child("renewBefore"), c.RenewBefore)...)
	if c.IssuerRef != nil && c.IssuerRef.Name == "" {
		errs = append(errs, field.Required(path.Child("issuerRef", "name"), ""))
	}
	if t := c.SecretTemplate; t != nil {
		errs = append(errs, Labels(path.Child("secretTemplate", "labels"), t.Labels)...)
		errs = append(errs, Annotations(path.Child("secretTemplate", "annotations"), t.Annotations)...)
	}
	if c.PrivateKeySize == nil {
		return errs
	}
	switch size := *c.PrivateKeySize; {
	case c.PrivateKeyAlgorithm == api.KeyRSA && size < 2048:
		errs = append(errs, field.Invalid(path.Child("privateKeySize"), size, "must be at least 2048 for RSA"))
	case c.PrivateKeyAlgorithm == api.KeyECDSA && size != 256 && size != 384 && size != 521:
		errs = append(errs, field.Invalid(path.Child("privateKeySize"), size, "must be 256, 384 or 521 for ECDSA"))
	}
	return errs
}

func duration(path *field.Path, text string) field.ErrorList {
	if d, err := time.ParseDuration(text); text != "" && (err != nil || d <= 0) {
		return field.ErrorList{field.Invalid(path, text, "must be a Go duration such as 2160h")}
	}
	return nil
}
