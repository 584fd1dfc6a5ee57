package compose

import (
	"cmp"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/function-materialize/function-materialize/api"
)

// patchOf returns a template's pod spec, or nil when it has none.
func patchOf(template *api.PodTemplate) []byte {
	raw := orZero(orZero(template).Spec).Raw
	if len(raw) == 0 || string(raw) == "null" || string(raw) == "{}" {
		return nil
	}
	return raw
}

// patched applies the owner's template. One that Validate refuses may be left out.
func patched(pod corev1.PodTemplateSpec, template *api.PodTemplate) corev1.PodTemplateSpec {
	if meta := orZero(template).Metadata; meta != nil {
		pod.Labels = merged(pod.Labels, meta.Labels)
		pod.Annotations = merged(pod.Annotations, meta.Annotations)
	}
	if patch := patchOf(template); patch != nil {
		if spec, err := mergePod(&pod.Spec, patch); err == nil {
			pod.Spec = *spec
		}
	}
	return pod
}

// mergePod is a strategic merge that keeps our container, variables and volumes first.
func mergePod(ours *corev1.PodSpec, patch []byte) (*corev1.PodSpec, error) {
	var theirs corev1.PodSpec
	if err := json.Unmarshal(patch, &theirs); err != nil {
		return nil, err
	}
	base := ours.DeepCopy()
	main := &base.Containers[0]
	if c := findContainer(theirs.Containers, main.Name); c != nil {
		yieldHandler(main.StartupProbe, c.StartupProbe)
		yieldHandler(main.ReadinessProbe, c.ReadinessProbe)
		yieldHandler(main.LivenessProbe, c.LivenessProbe)
	}
	result, err := strategicMerge(*base, patch)
	if err != nil {
		return nil, err
	}

	oursFirst(result.Containers, base.Containers, containerName)
	oursFirst(result.Volumes, base.Volumes, volumeName)
	for _, containers := range [][]corev1.Container{result.InitContainers, result.Containers} {
		for i := range containers {
			c := &containers[i]
			if c.Name == main.Name {
				// $(NAME) sees only the variables before it.
				oursFirst(c.Env, main.Env, envName)
				continue
			}
			restrictByDefault(c, orZero(result.SecurityContext))
		}
	}
	return result, nil
}

// strategicMerge spares the containers a trip through JSON when the patch leaves them
// alone. Most patches only place the pod, and the containers are most of its bytes.
func strategicMerge(base corev1.PodSpec, patch []byte) (*corev1.PodSpec, error) {
	var named struct {
		Containers json.RawMessage `json:"containers"`
	}
	if err := json.Unmarshal(patch, &named); err != nil {
		return nil, err
	}
	var spared []corev1.Container
	if named.Containers == nil {
		spared, base.Containers = base.Containers, nil
	}
	data, err := strategicpatch.StrategicMergePatch(toJSON(base), patch, corev1.PodSpec{})
	if err != nil {
		return nil, err
	}
	result := &corev1.PodSpec{}
	err = json.Unmarshal(data, result)
	result.Containers = append(result.Containers, spared...)
	return result, err
}

// yieldHandler drops our way of probing for the owner's, since a probe may have only one.
func yieldHandler(ours, theirs *corev1.Probe) {
	if ours == nil || theirs == nil {
		return
	}
	if theirs.Exec != nil || theirs.GRPC != nil || (theirs.HTTPGet != nil && ours.HTTPGet == nil) || (theirs.TCPSocket != nil && ours.TCPSocket == nil) {
		ours.ProbeHandler = corev1.ProbeHandler{}
	}
}

// oursFirst moves our items to the front, in their first order.
func oursFirst[T any](items, ours []T, name func(T) string) {
	rank := func(item T) int {
		if i := slices.IndexFunc(ours, func(o T) bool { return name(o) == name(item) }); i >= 0 {
			return i
		}
		return len(ours)
	}
	slices.SortStableFunc(items, func(a, b T) int { return rank(a) - rank(b) })
}

// restrictByDefault gives an added container each part of the restricted profile that it and its pod do not contradict.
func restrictByDefault(c *corev1.Container, pod corev1.PodSecurityContext) {
	c.TerminationMessagePolicy = cmp.Or(c.TerminationMessagePolicy, corev1.TerminationMessageFallbackToLogsOnError)
	own, profile := orZero(c.SecurityContext), restricted()
	c.SecurityContext = &own

	user := cmp.Or(own.RunAsUser, pod.RunAsUser)
	if isRoot := user != nil && *user == 0; !isRoot && pod.RunAsNonRoot == nil {
		own.RunAsNonRoot = cmp.Or(own.RunAsNonRoot, profile.RunAsNonRoot)
	}
	if orZero(own.Privileged) {
		return
	}
	if pod.SeccompProfile == nil {
		own.SeccompProfile = cmp.Or(own.SeccompProfile, profile.SeccompProfile)
	}
	capabilities := orZero(own.Capabilities)
	if capabilities.Drop == nil {
		capabilities.Drop = profile.Capabilities.Drop
	}
	own.Capabilities = &capabilities
	if !slices.Contains(capabilities.Add, "SYS_ADMIN") && !slices.Contains(capabilities.Add, "CAP_SYS_ADMIN") {
		own.AllowPrivilegeEscalation = cmp.Or(own.AllowPrivilegeEscalation, profile.AllowPrivilegeEscalation)
	}
}

func findContainer(containers []corev1.Container, name string) *corev1.Container {
	if i := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == name }); i >= 0 {
		return &containers[i]
	}
	return nil
}

func containerName(c corev1.Container) string { return c.Name }
func volumeName(v corev1.Volume) string       { return v.Name }
func envName(v corev1.EnvVar) string          { return v.Name }
func mountPath(m corev1.VolumeMount) string   { return m.MountPath }
