package compose

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/valid"
)

func validateTemplate(at *field.Path, template *api.PodTemplate, ours *corev1.PodSpec) field.ErrorList {
	main, meta := ours.Containers[0].Name, orZero(orZero(template).Metadata)
	reserved := func(key string) bool {
		return isSelectorLabel(key) || (key == "app" && (main == balancerd || main == console))
	}
	errs := append(
		validateLabels(at.Child("metadata", "labels"), meta.Labels, reserved),
		validateAnnotations(at.Child("metadata", "annotations"), meta.Annotations, isGenerationAnnotation)...)

	patch := patchOf(template)
	if patch == nil {
		return errs
	}
	at = at.Child("spec")
	theirs, problems := decodePatch(at, patch)
	if len(problems) == 0 {
		problems = validateNames(at, theirs, main)
	}
	if len(problems) > 0 {
		return append(errs, problems...)
	}
	result, err := mergePod(ours, patch)
	if err != nil || findContainer(result.Containers, main) == nil {
		// The library's error quotes the patch, variables and all.
		return append(errs, field.Forbidden(at, "cannot be merged: it must keep the container "+main+", and each list item needs the key that it merges by"))
	}
	m := merge{at: at, ours: ours, theirs: theirs, result: result}
	return slices.Concat(errs, m.validatePod(), m.validateMain(), m.validateContainers())
}

// decodePatch refuses unknown fields, and with them directives such as $patch.
func decodePatch(at *field.Path, patch []byte) (*corev1.PodSpec, field.ErrorList) {
	if len(patch) > MaxTemplateSize {
		return nil, field.ErrorList{field.TooLong(at, nil, MaxTemplateSize)}
	}
	var spec corev1.PodSpec
	unknown, err := kjson.UnmarshalStrict(patch, &spec)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, field.ErrorList{field.TypeInvalid(below(at, wrong.Field), field.OmitValueType{}, "has the wrong type")}
	}
	if err != nil {
		var tree any
		_ = json.Unmarshal(patch, &tree) // What does not decode has no quantities.
		if errs := badQuantities(at, tree, false); len(errs) > 0 {
			return nil, errs
		}
		return nil, field.ErrorList{field.Invalid(at, field.OmitValueType{}, err.Error())}
	}
	var errs field.ErrorList
	for _, err := range unknown {
		if key, ok := errors.AsType[kjson.FieldError](err); ok {
			errs = append(errs, field.Forbidden(below(at, key.FieldPath()), "is not a field of a pod, or is repeated"))
		}
	}
	return &spec, errs
}

func below(at *field.Path, dotted string) *field.Path {
	if dotted == "" {
		return at
	}
	return at.Child(dotted)
}

// badQuantities finds what the decoder refuses without saying where.
func badQuantities(at *field.Path, node any, isQuantity bool) field.ErrorList {
	var errs field.ErrorList
	switch node := node.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			holdsQuantities := slices.Contains([]string{"limits", "requests", "overhead", "sizeLimit", "divisor"}, key)
			errs = append(errs, badQuantities(at.Child(key), node[key], isQuantity || holdsQuantities)...)
		}
	case []any:
		for i, item := range node {
			errs = append(errs, badQuantities(at.Index(i), item, isQuantity)...)
		}
	case string:
		if _, err := resource.ParseQuantity(node); isQuantity && err != nil {
			errs = append(errs, field.Invalid(at, node, "must be a quantity such as 500m or 4Gi"))
		}
	}
	return errs
}

// eachContainer visits init containers and containers with their paths.
func eachContainer(at *field.Path, pod *corev1.PodSpec, visit func(at *field.Path, c *corev1.Container, init bool)) {
	for i := range pod.InitContainers {
		visit(at.Child("initContainers").Index(i), &pod.InitContainers[i], true)
	}
	for i := range pod.Containers {
		visit(at.Child("containers").Index(i), &pod.Containers[i], false)
	}
}

// validateNames runs before the merge, which would silently join items of one name.
func validateNames(at *field.Path, theirs *corev1.PodSpec, main string) field.ErrorList {
	errs := repeats(at.Child("volumes"), "name", theirs.Volumes, volumeName)
	for i, v := range theirs.Volumes {
		errs = append(errs, valid.Problems(at.Child("volumes").Index(i).Child("name"), v.Name, validation.IsDNS1123Label(v.Name))...)
	}
	seen := map[string]bool{}
	eachContainer(at, theirs, func(at *field.Path, c *corev1.Container, init bool) {
		errs = append(errs, valid.Problems(at.Child("name"), c.Name, validation.IsDNS1123Label(c.Name))...)
		if seen[c.Name] || (init && c.Name == main) {
			errs = append(errs, field.Duplicate(at.Child("name"), c.Name))
		}
		seen[c.Name] = true
		errs = append(errs, repeats(at.Child("env"), "name", c.Env, envName)...)
		errs = append(errs, repeats(at.Child("volumeMounts"), "mountPath", c.VolumeMounts, mountPath)...)
	})
	return errs
}

func repeats[T any](at *field.Path, keyField string, items []T, key func(T) string) field.ErrorList {
	var errs field.ErrorList
	seen := map[string]bool{}
	for i, item := range items {
		if seen[key(item)] {
			errs = append(errs, field.Duplicate(at.Index(i).Child(keyField), key(item)))
		}
		seen[key(item)] = true
	}
	return errs
}
