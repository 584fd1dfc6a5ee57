package compose

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/valid"
)

// JobsSpec returns the part of the spec that shapes our Jobs, or an empty spec
// if that part is wrong. A promotion needs its Job even while the rest is refused.
func (in *Instance) JobsSpec() *api.Spec {
	var spec api.Spec
	if len(in.validateJobs()) == 0 {
		spec.Jobs, spec.ImagePullSecrets = in.Spec.Jobs, in.Spec.ImagePullSecrets
	}
	return &spec
}

func (in *Instance) validateJobs() field.ErrorList {
	path, jobs := specPath.Child("jobs"), orZero(in.Spec.Jobs)
	errs := slices.Concat(
		valid.PullSecrets(specPath.Child("imagePullSecrets"), in.Spec.ImagePullSecrets),
		valid.Image(path.Child("image"), jobs.Image),
	)
	if jobs.PodTemplate == nil {
		return errs
	}
	// This has the volumes of every pod that the template joins.
	pod := in.handoffPod(in.fullestGeneration()).Spec
	mount(&pod, scriptsVolume, scriptsDir, corev1.VolumeSource{})
	mount(&pod, secretsStoreVolume, secretsStoreDir, corev1.VolumeSource{})
	return append(errs, validateTemplate(path.Child("podTemplate"), jobs.PodTemplate, &pod)...)
}
