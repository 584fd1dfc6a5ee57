package compose

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/valid"
)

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
