package compose

import (
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/valid"
)

// validateSetup never quotes a script.
func (in *Instance) validateSetup() field.ErrorList {
	path, scripts := specPath.Child(setup), in.Spec.Setup
	if len(scripts) > api.MaxScripts {
		return field.ErrorList{field.TooMany(path, len(scripts), api.MaxScripts)}
	}
	var errs field.ErrorList
	inline := 0
	for i, script := range scripts {
		errs = append(errs, validateScript(path.Index(i), script)...)
		inline += len(script.SQL)
	}
	errs = append(errs, repeats(path, "name", scripts, func(s api.Script) string { return s.Name })...)
	if inline > api.MaxInlineSQL {
		errs = append(errs, field.Forbidden(path, fmt.Sprintf("inline SQL may take %d KiB in all; move scripts to ConfigMaps", api.MaxInlineSQL>>10)))
	}
	return errs
}

func validateScript(path *field.Path, script api.Script) field.ErrorList {
	errs := valid.Problems(path.Child("name"), script.Name, validation.IsDNS1123Label(script.Name))
	if len(script.Name) > api.MaxScriptName {
		errs = append(errs, field.TooLong(path.Child("name"), script.Name, api.MaxScriptName))
	}
	sources := 0
	reference := func(path *field.Path, ref *api.KeyReference) {
		if ref != nil {
			sources++
			errs = slices.Concat(errs,
				valid.Problems(path.Child("name"), ref.Name, validation.IsDNS1123Subdomain(ref.Name)),
				valid.Problems(path.Child("key"), ref.Key, validation.IsConfigMapKey(ref.Key)))
		}
	}
	reference(path.Child("configMapKeyRef"), script.ConfigMapKeyRef)
	reference(path.Child("secretKeyRef"), script.SecretKeyRef)
	if script.SQL != "" {
		sources++
	}
	if sources != 1 {
		errs = append(errs, field.Invalid(path, field.OmitValueType{}, "set exactly one of sql, configMapKeyRef and secretKeyRef"))
	}
	return errs
}

// ownSecret matches the names of the Secrets that an instance, its environmentd or cert-manager writes.
var ownSecret = regexp.MustCompile(`^mz[a-z0-9]{10}-(?:system-password(?:-copy)?|backend-pin|user-managed-.*|.*-tls)$`)

func (in *Instance) validateConnection() field.ErrorList {
	path, name := specPath.Child("connectionSecretName"), in.Spec.ConnectionSecretName
	if name == "" {
		return nil
	}
	holdsScript := slices.ContainsFunc(in.Spec.Setup, func(s api.Script) bool { return orZero(s.SecretKeyRef).Name == name })
	if name == in.Spec.BackendSecretName || holdsScript || ownSecret.MatchString(name) {
		return field.ErrorList{field.Invalid(path, name, "the instance uses this Secret for something else")}
	}
	return valid.Name(path, name)
}
