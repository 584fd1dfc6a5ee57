package compose

import (
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/valid"
)

// validatePods checks each template and file against the pod that it joins. It builds no other pod.
func (in *Instance) validatePods() field.ErrorList {
	var errs field.ErrorList
	fullest := in.fullestGeneration()
	filesSize := 0
	shape := func(at *field.Path, own api.Pod, build func() corev1.PodTemplateSpec) {
		if own.PodTemplate == nil && len(own.Files) == 0 {
			return
		}
		before := filesSize
		for _, content := range own.Files {
			filesSize += len(content)
		}
		if filesSize > MaxFilesSize && filesSize > before {
			errs = append(errs, field.TooLong(at.Child("files"), nil, MaxFilesSize))
			return
		}
		ours := build().Spec
		errs = append(errs, validateFiles(at.Child("files"), own.Files, &ours)...)
		errs = append(errs, validateTemplate(at.Child("podTemplate"), own.PodTemplate, &ours)...)
	}

	shape(specPath.Child(environmentd), orZero(in.Spec.Environmentd), func() corev1.PodTemplateSpec { return in.environmentdPod(1) })
	for _, f := range in.frontEnds() {
		shape(specPath.Child(f.app), f.Pod, func() corev1.PodTemplateSpec { return f.pod(f, fullest) })
	}
	for i, c := range in.Spec.RolloutChecks {
		at := specPath.Child("rolloutChecks").Index(i)
		errs = append(errs, valid.Image(at.Child("image"), c.Image)...)
		errs = append(errs, validateEnv(at.Child("env"), c.Env, among(in.checkEnv(fullest)))...)
		shape(at, api.Pod{PodTemplate: c.PodTemplate}, func() corev1.PodTemplateSpec { return in.checkPod(fullest, c) })
	}
	return errs
}

// fullestGeneration stands for every generation: it has all the volumes that any may get.
func (in *Instance) fullestGeneration() api.Generation {
	return api.Generation{Number: 1, Image: in.Spec.EnvironmentdImageRef, Version: in.Spec.EnvironmentdVersion, Authenticator: api.AuthenticatorPassword, TLS: true}
}

// among reserves the names of these variables.
func among(env []corev1.EnvVar) func(string) string {
	return func(name string) string {
		if slices.ContainsFunc(env, func(v corev1.EnvVar) bool { return v.Name == name }) {
			return "the function sets it"
		}
		return ""
	}
}

func validateFiles(at *field.Path, files map[string]string, pod *corev1.PodSpec) field.ErrorList {
	var errs field.ErrorList
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if !path.IsAbs(file) || path.Clean(file) != file || file == "/" {
			errs = append(errs, field.Invalid(at, file, "must be an absolute path in its shortest form"))
			continue
		}
		for _, m := range pod.Containers[0].VolumeMounts {
			itself := m.Name == FilesVolume && m.MountPath == file
			if !itself && (within(file, m.MountPath) || (m.Name != FilesVolume && within(m.MountPath, file))) {
				errs = append(errs, field.Forbidden(at.Key(file), "overlaps the mount at "+m.MountPath))
			}
		}
	}
	return errs
}

func within(file, dir string) bool { return strings.HasPrefix(file+"/", dir+"/") }
