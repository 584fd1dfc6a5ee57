package compose

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/release"
)

// Where environmentd finds its files.
const (
	certificateDir = "/etc/materialized"
	parametersDir  = "/system-params"
	licenseDir     = "/license_key"
	listenersDir   = "/listeners"
)

// licenseVariable holds the path of the licence key.
const licenseVariable = "MZ_LICENSE_KEY"

func (in *Instance) statefulSet(n int64) *appsv1.StatefulSet {
	name := in.Identity.Environmentd(n)
	meta := in.generationMeta(name, n)
	force := cmp.Or(in.Spec.ForceRollout.Canonical(), api.NilUUID)
	if in.ForceAnnotation != "" {
		force += "/" + in.ForceAnnotation
	}
	meta.Annotations[api.Group+"/force"] = force

	pod := patched(in.environmentdPod(n), orZero(in.Spec.Environmentd).PodTemplate)
	pod.Spec.Tolerations = withQuickFailover(pod.Spec.Tolerations)
	return &appsv1.StatefulSet{
		TypeMeta:   typeMeta("apps/v1", "StatefulSet"),
		ObjectMeta: meta,
		Spec: appsv1.StatefulSetSpec{
			Replicas:    new(int32(1)),
			ServiceName: in.Identity.PublicService(),
			Selector:    &metav1.LabelSelector{MatchLabels: selectName(name)},
			// Nothing that edits the template, not even a webhook, may restart a leader.
			UpdateStrategy: appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType},
			Template:       pod,
		},
	}
}

func (in *Instance) generationMeta(name string, n int64) metav1.ObjectMeta {
	meta := in.meta(name)
	meta.Annotations = map[string]string{api.AnnotationGeneration: decimal(n)}
	return meta
}

// environmentdPod is the pod before the owner's template.
func (in *Instance) environmentdPod(n int64) corev1.PodTemplateSpec {
	r, defaults := in.release(), &in.Settings.Environmentd
	pod := in.placedPod(&defaults.Placement, in.environmentdContainer(n, r))
	pod.ServiceAccountName = in.serviceAccountName()
	pod.PriorityClassName = defaults.PriorityClassName
	pod.SecurityContext = runAs(materializeUser)
	// Two processes may overlap, since the catalog fences the older one.
	pod.TerminationGracePeriodSeconds = new(int64(0))

	if in.servesTLS() {
		mount(&pod, "certificate", certificateDir, secretVolume(in.Identity.Name(environmentdTLSSecret)))
	}
	if name := in.parametersName(); name != "" {
		parameters := configMapVolume(name)
		parameters.ConfigMap.Optional = new(true)
		mount(&pod, "system-params", parametersDir, parameters)
	}
	if in.mountsLicense(r) {
		mount(&pod, "license-key", licenseDir, secretVolume(in.Spec.BackendSecretName, api.SecretKeyLicense))
	}
	if r.Has(release.ListenersFile) {
		mount(&pod, "listeners-configmap", listenersDir, configMapVolume(in.Identity.Listeners(n), api.ListenersKey))
	}
	mountFiles(&pod, in.environmentdFiles(n), orZero(in.Spec.Environmentd).Files)

	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      merged(in.componentLabels(environmentd), in.Spec.PodLabels, in.cloudLabels(), selectName(in.Identity.Environmentd(n))),
			Annotations: in.environmentdAnnotations(n),
		},
		Spec: pod,
	}
}

func (in *Instance) environmentdContainer(n int64, r release.Release) corev1.Container {
	ports := in.ports()
	c := container(environmentd, in.Spec.EnvironmentdImageRef)
	c.Args = in.environmentdArgs(n, r)
	c.Env = in.environmentdEnv(r)
	c.Resources = resourcesOr(in.Spec.EnvironmentdResourceRequirements, in.Settings.Environmentd.DefaultResources)
	c.Ports = []corev1.ContainerPort{
		containerPort("sql", ports.SQL),
		containerPort("internal-sql", ports.InternalSQL),
		containerPort("http", ports.HTTP),
		containerPort("internal-http", ports.InternalHTTP),
		containerPort("persist-pubsub", ports.PersistPubsub),
	}
	listening := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(ports.SQL)}}
	// Clients wait for this probe after every promotion, so it runs each second.
	c.ReadinessProbe = &corev1.Probe{ProbeHandler: listening, PeriodSeconds: 1, FailureThreshold: 12}
	c.LivenessProbe = &corev1.Probe{ProbeHandler: listening, InitialDelaySeconds: 1, PeriodSeconds: 10, FailureThreshold: 12}
	return c
}

func (in *Instance) environmentdEnv(r release.Release) []corev1.EnvVar {
	env := []corev1.EnvVar{
		secretEnv("MZ_METADATA_BACKEND_URL", in.Spec.BackendSecretName, api.SecretKeyMetadataURL),
		secretEnv("MZ_PERSIST_BLOB_URL", in.Spec.BackendSecretName, api.SecretKeyPersistURL),
		{Name: "AWS_REGION", Value: in.Identity.Region},
	}
	env = withEnv(env, in.Spec.EnvironmentdExtraEnv...)
	if in.mountsLicense(r) {
		env = withEnv(env, corev1.EnvVar{Name: licenseVariable, Value: licenseDir + "/" + api.SecretKeyLicense})
	}
	if secret := in.passwordSecret(); secret != "" {
		env = withEnv(env, secretEnv("MZ_EXTERNAL_LOGIN_PASSWORD_MZ_SYSTEM", secret, api.SecretKeyPassword))
	}
	return env
}

// withEnv adds variables, each in place of any earlier one of its name: server-side apply refuses a repeat.
func withEnv(env []corev1.EnvVar, more ...corev1.EnvVar) []corev1.EnvVar {
	for _, v := range more {
		env = append(slices.DeleteFunc(env, func(old corev1.EnvVar) bool { return old.Name == v.Name }), v)
	}
	return env
}

func (in *Instance) environmentdAnnotations(n int64) map[string]string {
	annotations := map[string]string{
		"cluster-autoscaler.kubernetes.io/safe-to-evict": "false",
		"karpenter.sh/do-not-evict":                      "true",
		"karpenter.sh/do-not-disrupt":                    "true",
		api.AnnotationGeneration:                         decimal(n),
	}
	if in.Settings.Observability.AnnotatesPods() {
		maps.Copy(annotations, scrapeAnnotations(in.ports().InternalHTTP))
		for _, metrics := range []string{"mz_usage", "mz_frontier", "mz_compute", "mz_storage"} {
			annotations["materialize.prometheus.io/"+metrics+"_path"] = "/metrics/" + metrics
		}
	}
	maps.Copy(annotations, in.Spec.PodAnnotations)
	return annotations
}

func (in *Instance) mountsLicense(r release.Release) bool {
	return r.Has(release.LicenseAlways) || (r.Has(release.LicenseKey) && in.Settings.Operator.Args.EnableLicenseKeyChecks)
}

// withQuickFailover leaves a lost node after 30 seconds, not Kubernetes' five
// minutes. It runs after the owner's template, which replaces tolerations whole.
func withQuickFailover(own []corev1.Toleration) []corev1.Toleration {
	var all []corev1.Toleration
	for _, taint := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		if !slices.ContainsFunc(own, func(t corev1.Toleration) bool { return t.Key == taint }) {
			all = append(all, corev1.Toleration{
				Key: taint, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(30)),
			})
		}
	}
	return append(all, own...)
}
