package compose

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/function-materialize/function-materialize/input"
)

// materializeUser is the user of the environmentd, clusterd and balancerd images.
const materializeUser = 999

// ownerReadOnly is the mode of mounted files. The pod's fsGroup adds read access for the group.
const ownerReadOnly = 0o400

func runAs(id int64) *corev1.PodSecurityContext {
	return &corev1.PodSecurityContext{RunAsUser: &id, RunAsGroup: &id, FSGroup: &id}
}

// restricted is what the restricted Pod Security level asks of a container.
func restricted() *corev1.SecurityContext {
	return &corev1.SecurityContext{
		RunAsNonRoot:             new(true),
		AllowPrivilegeEscalation: new(false),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
}

func container(name, image string) corev1.Container {
	return corev1.Container{
		Name:                     name,
		Image:                    image,
		SecurityContext:          restricted(),
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}
}

// placedPod returns a pod of Materialize's own, around its main container.
func (in *Instance) placedPod(p *input.Placement, main corev1.Container) corev1.PodSpec {
	main.ImagePullPolicy = in.Settings.Operator.Image.PullPolicy
	return corev1.PodSpec{
		Containers:       []corev1.Container{main},
		NodeSelector:     p.NodeSelector,
		Affinity:         statedAffinity(p.Affinity),
		Tolerations:      p.Tolerations,
		SchedulerName:    in.Settings.SchedulerName,
		ImagePullSecrets: pullSecrets(in.Spec.ImagePullSecrets),
	}
}

// pullSecrets joins lists without repeats, which server-side apply refuses.
func pullSecrets(lists ...[]corev1.LocalObjectReference) []corev1.LocalObjectReference {
	var all []corev1.LocalObjectReference
	for _, secret := range slices.Concat(lists...) {
		if !slices.Contains(all, secret) {
			all = append(all, secret)
		}
	}
	return all
}

// statedAffinity reads {} as unset.
func statedAffinity(a corev1.Affinity) *corev1.Affinity {
	if a == (corev1.Affinity{}) {
		return nil
	}
	return &a
}

// statedResources reads {} as unset.
func statedResources(r *corev1.ResourceRequirements) *corev1.ResourceRequirements {
	if r == nil || len(r.Requests)+len(r.Limits)+len(r.Claims) == 0 {
		return nil
	}
	return r
}

func resourcesOr(own *corev1.ResourceRequirements, fallback input.Resources) corev1.ResourceRequirements {
	if statedResources(own) == nil {
		return fallback.ResourceRequirements
	}
	return *own
}

// mount gives the pod a volume, and mounts it read-only in the main container.
func mount(pod *corev1.PodSpec, name, path string, source corev1.VolumeSource) {
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	main := &pod.Containers[0]
	main.VolumeMounts = append(main.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: path, ReadOnly: true})
}

// secretVolume holds the given keys of a Secret, or all of them.
func secretVolume(name string, keys ...string) corev1.VolumeSource {
	return corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
		SecretName: name, Items: items(keys), DefaultMode: new(int32(ownerReadOnly)), Optional: new(false),
	}}
}

// configMapVolume holds the given keys of a ConfigMap, or all of them.
func configMapVolume(name string, keys ...string) corev1.VolumeSource {
	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
		LocalObjectReference: corev1.LocalObjectReference{Name: name},
		Items:                items(keys), DefaultMode: new(int32(ownerReadOnly)), Optional: new(false),
	}}
}

func items(keys []string) []corev1.KeyToPath {
	var all []corev1.KeyToPath
	for _, key := range keys {
		all = append(all, corev1.KeyToPath{Key: key, Path: key})
	}
	return all
}

func secretEnv(name, secret, key string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key, Optional: new(false),
	}}}
}

func containerPort(name string, port int32) corev1.ContainerPort {
	return corev1.ContainerPort{Name: name, ContainerPort: port, Protocol: corev1.ProtocolTCP}
}

func httpGet(path string, port int32, scheme corev1.URIScheme) corev1.ProbeHandler {
	return corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromInt32(port), Scheme: scheme}}
}

func scrapeAnnotations(port int32) map[string]string {
	return map[string]string{
		"prometheus.io/scrape": "true",
		"prometheus.io/port":   decimal(port),
		"prometheus.io/path":   "/metrics",
		"prometheus.io/scheme": "http",
	}
}

func decimal[T int32 | int64](n T) string { return strconv.FormatInt(int64(n), 10) }

func address(host string, port int32) string { return host + ":" + decimal(port) }

func listenAddress(port int32) string { return address("0.0.0.0", port) }

func httpURL(tls bool, host string, port int32) string {
	if tls {
		return "https://" + address(host, port)
	}
	return "http://" + address(host, port)
}
