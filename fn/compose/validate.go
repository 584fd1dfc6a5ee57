package compose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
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
		in.validateReferences(),
		in.validateMetadata(),
		in.validateParameters(),
		validateExtraArgs(specPath.Child("environmentdExtraArgs"), s.EnvironmentdExtraArgs),
		validateEnv(specPath.Child("environmentdExtraEnv"), s.EnvironmentdExtraEnv, reservedEnv),
		valid.Resources(specPath.Child("environmentdResourceRequirements"), s.EnvironmentdResourceRequirements),
		valid.Certificate(specPath.Child("internalCertificateSpec"), new(in.internalCertificate())),
		validateClusterd(specPath.Child(clusterd), orZero(s.Clusterd)),
		in.validatePods(),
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
	r, err := release.Parse(in.Spec.EnvironmentdImageRef, in.Spec.EnvironmentdVersion)
	if err != nil {
		return field.ErrorList{field.Invalid(specPath.Child("environmentdImageRef"), in.Spec.EnvironmentdImageRef, err.Error())}
	}
	path, kind := specPath.Child("authenticatorKind"), in.authenticator()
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
		valid.PullSecrets(specPath.Child("imagePullSecrets"), s.ImagePullSecrets),
		valid.Image(specPath.Child("jobs", "image"), orZero(s.Jobs).Image),
	)
	if s.BackendSecretName == "" {
		errs = append(errs, field.Required(specPath.Child("backendSecretName"), ""))
	}
	return errs
}

func (in *Instance) validateMetadata() field.ErrorList {
	s, common := in.Spec, orZero(in.Spec.CommonMetadata)
	return slices.Concat(
		validateLabels(specPath.Child("podLabels"), s.PodLabels, isSelectorLabel),
		validateAnnotations(specPath.Child("podAnnotations"), s.PodAnnotations, isGenerationAnnotation),
		validateLabels(specPath.Child("serviceAccountLabels"), s.ServiceAccountLabels, isSelectorLabel),
		valid.Annotations(specPath.Child("serviceAccountAnnotations"), s.ServiceAccountAnnotations),
		validateLabels(specPath.Child("commonMetadata", "labels"), common.Labels, isControlKey),
		validateAnnotations(specPath.Child("commonMetadata", "annotations"), common.Annotations, isControlKey),
	)
}

// isSelectorLabel reports whether a Service, a policy or a controller selects on a label.
func isSelectorLabel(key string) bool {
	switch key {
	case api.LabelName, api.LabelApp, api.LabelResourceID, api.LabelOrganizationName, api.LabelOrganizationNamespace, api.LabelEnvironmentID, api.LabelCloudIdentity,
		appsv1.StatefulSetPodNameLabel, appsv1.ControllerRevisionHashLabelKey, appsv1.DefaultDeploymentUniqueLabelKey, "job-name", "controller-uid":
		return true
	}
	domain, _, _ := strings.Cut(key, "/")
	return strings.HasSuffix(domain, environmentd+"."+api.Group) || domain == "batch.kubernetes.io"
}

func isGenerationAnnotation(key string) bool { return key == api.AnnotationGeneration }

// isControlKey reports whether the function or Crossplane may read a key on a composed object.
func isControlKey(key string) bool {
	return strings.HasPrefix(key, api.Group+"/") || strings.HasPrefix(key, "crossplane.io/")
}

func validateLabels(path *field.Path, labels map[string]string, reserved func(string) bool) field.ErrorList {
	return append(valid.Labels(path, labels), validateKeys(path, labels, reserved)...)
}

func validateAnnotations(path *field.Path, annotations map[string]string, reserved func(string) bool) field.ErrorList {
	return append(valid.Annotations(path, annotations), validateKeys(path, annotations, reserved)...)
}

func validateKeys(path *field.Path, entries map[string]string, reserved func(string) bool) field.ErrorList {
	var errs field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if reserved(key) {
			errs = append(errs, field.Forbidden(path.Key(key), "this key identifies or selects the instance's objects"))
		}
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

func (in *Instance) validateFrontEnd(f *frontEnd) field.ErrorList {
	path, certificate := specPath.Child(f.app), specPath.Child(f.app+"ExternalCertificateSpec")
	errs := slices.Concat(
		valid.Image(path.Child("image"), f.Image),
		valid.Resources(specPath.Child(f.app+"ResourceRequirements"), f.resources),
		valid.Certificate(certificate, &f.certificate),
		validateStrategy(path.Child("strategy"), orZero(f.Strategy)),
		in.validateService(path.Child("service"), f),
	)
	if f.servesTLS() && len(f.certificate.DNSNames) == 0 {
		errs = append(errs, field.Required(certificate.Child("dnsNames"), "cert-manager issues no certificate without names"))
	}
	if orZero(f.replicas) < 0 {
		errs = append(errs, field.Invalid(specPath.Child(f.app+"Replicas"), *f.replicas, "must not be negative"))
	}
	return errs
}

func validateStrategy(path *field.Path, s appsv1.DeploymentStrategy) field.ErrorList {
	errs := valid.OneOf(path.Child("type"), s.Type, "", appsv1.RollingUpdateDeploymentStrategyType, appsv1.RecreateDeploymentStrategyType)
	if s.RollingUpdate == nil {
		return errs
	}
	path = path.Child("rollingUpdate")
	if s.Type == appsv1.RecreateDeploymentStrategyType {
		return append(errs, field.Forbidden(path, "the type is Recreate"))
	}
	pods := func(name string, amount *intstr.IntOrString) int {
		n, err := intstr.GetScaledValueFromIntOrPercent(intstr.ValueOrDefault(amount, intstr.FromString("25%")), 100, true)
		if err != nil || n < 0 {
			errs = append(errs, field.Invalid(path.Child(name), amount.String(), "must be a number of pods or a percentage"))
			return 1
		}
		return n
	}
	if pods("maxSurge", s.RollingUpdate.MaxSurge)+pods("maxUnavailable", s.RollingUpdate.MaxUnavailable) == 0 {
		errs = append(errs, field.Forbidden(path, "maxSurge and maxUnavailable cannot both be 0"))
	}
	return errs
}

func (in *Instance) validateService(path *field.Path, f *frontEnd) field.ErrorList {
	s := orZero(f.Service)
	errs := append(
		valid.OneOf(path.Child("type"), s.Type, "", corev1.ServiceTypeClusterIP, corev1.ServiceTypeLoadBalancer),
		validateAnnotations(path.Child("annotations"), s.Annotations, isControlKey)...)
	for i, cidr := range s.LoadBalancerSourceRanges {
		errs = append(errs, valid.CIDR(path.Child("loadBalancerSourceRanges").Index(i), cidr)...)
	}
	if s.LoadBalancerClass != "" {
		errs = append(errs, valid.Problems(path.Child("loadBalancerClass"), s.LoadBalancerClass, validation.IsQualifiedName(s.LoadBalancerClass))...)
	}
	if !f.loadBalanced() && (s.LoadBalancerClass != "" || len(s.LoadBalancerSourceRanges) > 0) {
		errs = append(errs, field.Forbidden(path, "loadBalancerClass and loadBalancerSourceRanges need the type LoadBalancer"))
	}
	if f.loadBalanced() && !in.authenticator().Authenticates() && !in.Spec.AllowUnauthenticatedExposure {
		errs = append(errs, field.Forbidden(path.Child("type"), "anyone who reaches the load balancer could use the database: set spec.authenticatorKind, or spec.allowUnauthenticatedExposure"))
	}
	return errs
}
