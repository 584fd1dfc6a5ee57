package compose

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/release"
	"github.com/function-materialize/function-materialize/internal/valid"
)

var specPath = field.NewPath("spec")

// Validate returns what is wrong with the spec under these settings, and what
// only deserves attention. It needs no Identity. No error quotes the value of
// an argument, a variable or a file, any of which may be a secret.
func (in *Instance) Validate() (errs field.ErrorList, warnings []string) {
	s := in.Spec
	errs = slices.Concat(
		valid.Problems(field.NewPath("metadata", "name"), in.Name, validation.IsValidLabelValue(in.Name)),
		in.validateImage(),
		in.validateAuthenticator(),
		in.validateReferences(),
		in.validateMetadata(),
		in.validateParameters(),
		validateExtraArgs(specPath.Child("environmentdExtraArgs"), s.EnvironmentdExtraArgs),
		validateEnv(specPath.Child("environmentdExtraEnv"), s.EnvironmentdExtraEnv, reservedEnv),
		valid.Resources(specPath.Child("environmentdResourceRequirements"), s.EnvironmentdResourceRequirements),
		valid.Certificate(specPath.Child("internalCertificateSpec"), new(in.internalCertificate())),
		validateClusterd(specPath.Child(clusterd), orZero(s.Clusterd)),
		in.validatePods(),
		in.validateJobs(),
		in.validateCloudIdentity(),
		in.validateSecretProvider(),
		in.validateSetup(),
		in.validateConnection(),
		validateNetwork(specPath.Child("network"), orZero(s.Network)),
	)
	for _, f := range in.frontEnds() {
		errs = append(errs, in.validateFrontEnd(f)...)
	}
	return errs, in.warnings()
}

var authenticatorGates = map[api.Authenticator]release.Gate{
	api.AuthenticatorPassword: release.PasswordLogin,
	api.AuthenticatorSasl:     release.SaslLogin,
	api.AuthenticatorOidc:     release.OidcLogin,
}

func (in *Instance) validateImage() field.ErrorList {
	if _, err := release.Parse(in.Spec.EnvironmentdImageRef, in.Spec.EnvironmentdVersion); err != nil {
		return field.ErrorList{field.Invalid(specPath.Child("environmentdImageRef"), in.Spec.EnvironmentdImageRef, err.Error())}
	}
	return nil
}

func (in *Instance) validateAuthenticator() field.ErrorList {
	path, kind, r := specPath.Child("authenticatorKind"), in.authenticator(), in.release()
	if gate, gated := authenticatorGates[kind]; gated && !r.Has(gate) {
		return field.ErrorList{field.Invalid(path, string(kind), fmt.Sprintf("needs %s or later, and the image is %s", gate, r.Version()))}
	}
	return valid.OneOf(path, kind, api.AuthenticatorNone, api.AuthenticatorPassword, api.AuthenticatorSasl, api.AuthenticatorOidc, api.AuthenticatorFrontegg)
}

func (in *Instance) validateReferences() field.ErrorList {
	s := in.Spec
	errs := slices.Concat(
		valid.Name(specPath.Child("backendSecretName"), s.BackendSecretName),
		valid.Name(specPath.Child("balancerdConfigmapName"), s.BalancerdConfigmapName),
		valid.Name(specPath.Child("systemParameterConfigmapName"), s.SystemParameterConfigmapName),
		valid.Name(specPath.Child("serviceAccountName"), s.ServiceAccountName),
	)
	if s.BackendSecretName == "" {
		errs = append(errs, field.Required(specPath.Child("backendSecretName"), ""))
	}
	return errs
}

func (in *Instance) validateParameters() field.ErrorList {
	if !in.hasInlineParameters() {
		return nil
	}
	path := specPath.Child("systemParameters")
	if len(in.Spec.SystemParameters.Raw) > MaxParametersSize {
		return field.ErrorList{field.TooLong(path, nil, MaxParametersSize)}
	}
	var errs field.ErrorList
	if _, err := in.inlineParameters(); err != nil {
		errs = append(errs, field.TypeInvalid(path, field.OmitValueType{}, "must be a map of parameters"))
	}
	if in.Spec.SystemParameterConfigmapName != "" {
		errs = append(errs, field.Forbidden(path, "cannot be set beside spec.systemParameterConfigmapName"))
	}
	if r := in.release(); !r.Has(release.SystemParameterFile) {
		errs = append(errs, field.Forbidden(path, fmt.Sprintf("needs %s or later, and the image is %s", release.SystemParameterFile, r.Version())))
	}
	return errs
}

func validateClusterd(path *field.Path, c api.Clusterd) field.ErrorList {
	return slices.Concat(
		valid.Image(path.Child("image"), c.Image),
		valid.Labels(path.Child("nodeSelector"), c.NodeSelector),
		valid.Tolerations(path.Child("tolerations"), c.Tolerations),
		valid.Name(path.Child("priorityClassName"), c.PriorityClassName),
		valid.Name(path.Child("schedulerName"), c.SchedulerName),
	)
}
