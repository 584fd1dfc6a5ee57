// Package valid checks the values that both the settings and a spec can hold.
// An unset value passes, and errors come in the same order on every call.
package valid

import (
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Problems turns the findings of Kubernetes' validation package into one error.
func Problems(path *field.Path, value any, problems []string) field.ErrorList {
	if len(problems) == 0 {
		return nil
	}
	return field.ErrorList{field.Invalid(path, value, strings.Join(problems, "; "))}
}

// OneOf checks an enumeration. To let it be unset, list "".
func OneOf[T ~string](path *field.Path, value T, allowed ...T) field.ErrorList {
	if slices.Contains(allowed, value) {
		return nil
	}
	named := slices.DeleteFunc(slices.Clone(allowed), func(v T) bool { return v == "" })
	return field.ErrorList{field.NotSupported(path, string(value), named)}
}

// Matches checks a value, set or not, against a pattern. rule says what that asks for.
func Matches(path *field.Path, value string, pattern *regexp.Regexp, rule string) field.ErrorList {
	if pattern.MatchString(value) {
		return nil
	}
	return field.ErrorList{field.Invalid(path, value, rule)}
}

// Name checks the name of an object.
func Name(path *field.Path, name string) field.ErrorList {
	if name == "" {
		return nil
	}
	return Problems(path, name, validation.IsDNS1123Subdomain(name))
}

// Image checks no more than Kubernetes does, since registries differ in what they take.
func Image(path *field.Path, image string) field.ErrorList {
	if strings.ContainsFunc(image, unicode.IsSpace) {
		return field.ErrorList{field.Invalid(path, image, "must have no white space")}
	}
	return nil
}

// PullSecrets checks references to pull secrets.
func PullSecrets(path *field.Path, secrets []corev1.LocalObjectReference) field.ErrorList {
	var errs field.ErrorList
	for i, secret := range secrets {
		errs = append(errs, Problems(path.Index(i).Child("name"), secret.Name, validation.IsDNS1123Subdomain(secret.Name))...)
	}
	return errs
}

// CIDR checks an address range.
func CIDR(path *field.Path, cidr string) field.ErrorList {
	if _, err := netip.ParsePrefix(cidr); err != nil {
		return field.ErrorList{field.Invalid(path, cidr, "must be a CIDR such as 10.0.0.0/8")}
	}
	return nil
}

// Labels checks labels, or a selector of them.
func Labels(path *field.Path, labels map[string]string) field.ErrorList {
	var errs field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		errs = append(errs, Problems(path, key, validation.IsQualifiedName(key))...)
		errs = append(errs, Problems(path.Key(key), labels[key], validation.IsValidLabelValue(labels[key]))...)
	}
	return errs
}

// Annotations checks annotations' keys and total size.
func Annotations(path *field.Path, annotations map[string]string) field.ErrorList {
	var errs field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		errs = append(errs, Problems(path, key, validation.IsQualifiedName(strings.ToLower(key)))...)
	}
	if apivalidation.ValidateAnnotationsSize(annotations) != nil {
		errs = append(errs, field.TooLong(path, nil, apivalidation.TotalAnnotationSizeLimitB))
	}
	return errs
}

// Resources checks that no amount is negative and no request exceeds its limit.
func Resources(path *field.Path, r *corev1.ResourceRequirements) field.ErrorList {
	if r == nil {
		return nil
	}
	var errs field.ErrorList
	for _, name := range slices.Sorted(maps.Keys(r.Limits)) {
		if limit := r.Limits[name]; limit.Sign() < 0 {
			errs = append(errs, field.Invalid(path.Child("limits").Key(string(name)), limit.String(), "must not be negative"))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Requests)) {
		at, request := path.Child("requests").Key(string(name)), r.Requests[name]
		if limit, limited := r.Limits[name]; request.Sign() < 0 {
			errs = append(errs, field.Invalid(at, request.String(), "must not be negative"))
		} else if limited && request.Cmp(limit) > 0 {
			errs = append(errs, field.Invalid(at, request.String(), "must not exceed the limit of "+limit.String()))
		}
	}
	return errs
}

// Tolerations checks what would otherwise fail only when a pod is created.
func Tolerations(path *field.Path, tolerations []corev1.Toleration) field.ErrorList {
	var errs field.ErrorList
	for i, t := range tolerations {
		at := path.Index(i)
		errs = append(errs, OneOf(at.Child("operator"), t.Operator, "", corev1.TolerationOpEqual, corev1.TolerationOpExists, corev1.TolerationOpLt, corev1.TolerationOpGt)...)
		errs = append(errs, OneOf(at.Child("effect"), t.Effect, "", corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)...)
		if exists := t.Operator == corev1.TolerationOpExists; exists && t.Value != "" {
			errs = append(errs, field.Forbidden(at.Child("value"), "the operator is Exists"))
		} else if !exists && t.Key == "" {
			errs = append(errs, field.Required(at.Child("key"), "the operator is not Exists"))
		}
	}
	return errs
}
