package compose

import (
	"cmp"
	"math"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

const (
	handoff = "handoff"
	// ownJob is the container and api.LabelApp of every pod that runs our binary.
	ownJob = "job"
	// check is the container and api.LabelApp of the owner's checks.
	check = "check"

	// jobUser is the non-root user of a distroless image.
	jobUser = 65532

	passwordDir = "/etc/materialize/password"
	trustDir    = "/etc/materialize/trust"
)

// addSystemLogin gives a Job mz_system's password and, with TLS, the means to
// verify generation g: its certificate and never its key. The volumes are
// optional, so that the Job starts and can say what is missing.
func (in *Instance) addSystemLogin(pod *corev1.PodSpec, g api.Generation) {
	optional := func(secret string, keys ...string) corev1.VolumeSource {
		source := secretVolume(secret, keys...)
		source.Secret.Optional = new(true)
		return source
	}
	args := (*flags)(&pod.Containers[0].Args)
	if g.Authenticator.UsesPassword() {
		args.set("password-file", passwordDir+"/"+api.SecretKeyPassword)
		mount(pod, "password", passwordDir, optional(g.PasswordSecret, api.SecretKeyPassword))
	}
	if g.TLS {
		args.set("trust-dir", trustDir)
		args.set("server-name", in.host(in.Identity.PublicService()))
		mount(pod, "trust", trustDir, optional(in.Identity.Name(environmentdTLSSecret), corev1.TLSCertKey, corev1.ServiceAccountRootCAKey))
	}
}

// jobPod returns a pod that runs our binary under the Jobs' account. Add to it,
// then give it to persistentJob or oneShotJob.
func (in *Instance) jobPod(args ...string) corev1.PodTemplateSpec {
	c := container(ownJob, cmp.Or(orZero(in.Spec.Jobs).Image, in.Settings.Job.Image, in.JobImage))
	c.Args = args
	c.SecurityContext.ReadOnlyRootFilesystem = new(true)
	c.Env = []corev1.EnvVar{
		fieldEnv("JOB_NAME", "metadata.labels['"+batchv1.JobNameLabel+"']"),
		fieldEnv("JOB_UID", "metadata.labels['"+batchv1.ControllerUidLabel+"']"),
		fieldEnv("POD_NAMESPACE", "metadata.namespace"),
		// Go would otherwise keep memory for each of the node's cores.
		{Name: "GOMAXPROCS", Value: "1"},
	}
	// No CPU limit: throttling would lengthen the cut-over.
	c.Resources = corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("20m"), corev1.ResourceMemory: resource.MustParse("64Mi")},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("256Mi")},
	}
	pod := in.batchPod(c)
	pod.Spec.ServiceAccountName = in.Identity.Handoff()
	pod.Spec.AutomountServiceAccountToken = new(true)
	pod.Spec.ImagePullSecrets = pullSecrets(in.Settings.Job.ImagePullSecrets, in.Spec.ImagePullSecrets)
	return pod
}

// batchPod has the settings' tolerations for environmentd, so that it has a node even where all are tainted.
func (in *Instance) batchPod(c corev1.Container) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: in.componentLabels(c.Name)},
		Spec: corev1.PodSpec{
			Containers:                   []corev1.Container{c},
			SecurityContext:              runAs(jobUser),
			AutomountServiceAccountToken: new(false),
			EnableServiceLinks:           new(false),
			Tolerations:                  in.Settings.Environmentd.Tolerations,
			ImagePullSecrets:             pullSecrets(in.Spec.ImagePullSecrets),
		},
	}
}

// persistentJob runs a jobPod, with the owner's template, until it succeeds or is deleted.
func (in *Instance) persistentJob(name string, pod corev1.PodTemplateSpec) *batchv1.Job {
	pod = patched(pod, orZero(in.Spec.Jobs).PodTemplate)
	pod.Spec.RestartPolicy = corev1.RestartPolicyOnFailure
	pod.Spec.Tolerations = withQuickFailover(pod.Spec.Tolerations)
	return in.job(name, batchv1.JobSpec{BackoffLimit: new(int32(math.MaxInt32)), Template: pod}, "")
}

// oneShotJob runs a pod, with a template, once for each value of run.
func (in *Instance) oneShotJob(name string, pod corev1.PodTemplateSpec, template *api.PodTemplate, run string) *batchv1.Job {
	pod = patched(pod, template)
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	return in.job(name, batchv1.JobSpec{
		BackoffLimit: new(int32(0)),
		// An eviction is no verdict.
		PodFailurePolicy: &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
			Action:          batchv1.PodFailurePolicyActionIgnore,
			OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}},
		}}},
		Template: pod,
	}, run)
}

// job puts a hash in the name, since a Job's template cannot be edited.
func (in *Instance) job(name string, spec batchv1.JobSpec, run string) *batchv1.Job {
	return &batchv1.Job{
		TypeMeta:   typeMeta("batch/v1", "Job"),
		ObjectMeta: in.meta(name + "-" + shortDigest([]any{spec, run})),
		Spec:       spec,
	}
}

func fieldEnv(name, path string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: path}}}
}
