package compose

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/internal/valid"
)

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
		n, err := intstr.GetScaledValueFromIntOrPercent(intstr.ValueOrDefault(amount, quarterOfPods), 100, true)
		if err != nil || n < 0 {
			errs = append(errs, field.Invalid(path.Child(name), amount.String(), "must be a number of pods or a percentage"))
			return 1
		}
		return n
	}
	surge, unavailable := pods("maxSurge", s.RollingUpdate.MaxSurge), pods("maxUnavailable", s.RollingUpdate.MaxUnavailable)
	if surge+unavailable == 0 {
		errs = append(errs, field.Forbidden(path, "maxSurge and maxUnavailable cannot both be 0"))
	}
	if amount := orZero(s.RollingUpdate.MaxUnavailable); amount.Type == intstr.String && unavailable > 100 {
		errs = append(errs, field.Invalid(path.Child("maxUnavailable"), amount.StrVal, "must not exceed 100%"))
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
