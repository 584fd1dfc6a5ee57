package compose

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
)

const (
	setup         = "setup"
	scriptsVolume = "scripts"
	scriptsDir    = "/etc/materialize/scripts"
)

// SetupJob returns the Job that runs spec.setup against the serving generation,
// and the ConfigMap of its inline scripts, if it has any.
func (in *Instance) SetupJob(serving api.Generation) (*batchv1.Job, *corev1.ConfigMap) {
	pod := in.jobPod(setup)
	args := (*flags)(&pod.Spec.Containers[0].Args)
	args.set("host", in.host(in.Identity.PublicService()))
	// mz_system is admitted on the admin port, except that with passwords it is on the clients'.
	if serving.Authenticator.UsesPassword() {
		args.set("port", decimal(in.ports().SQL))
		in.addSystemLogin(&pod.Spec, serving)
	} else {
		args.set("port", decimal(in.ports().InternalSQL))
	}

	inline := in.inlineScripts()
	scripts := &corev1.ProjectedVolumeSource{DefaultMode: new(int32(ownerReadOnly))}
	if inline != nil {
		scripts.Sources = append(scripts.Sources, corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: inline.Name},
		}})
	}
	for _, script := range in.Spec.Setup {
		if script.SQL == "" {
			scripts.Sources = append(scripts.Sources, scriptSource(script))
		}
		if script.SecretKeyRef != nil {
			args.set("secret", script.Name)
		}
	}
	for _, script := range in.Spec.Setup {
		*args = append(*args, scriptsDir+"/"+script.Name)
	}
	mount(&pod.Spec, scriptsVolume, scriptsDir, corev1.VolumeSource{Projected: scripts})
	return in.persistentJob(in.Identity.Setup(), pod), inline
}

// inlineScripts is named after its content, so that a fix does not wait for a kubelet's sync.
func (in *Instance) inlineScripts() *corev1.ConfigMap {
	data := map[string]string{}
	for _, script := range in.Spec.Setup {
		if script.SQL != "" {
			data[script.Name] = script.SQL
		}
	}
	if len(data) == 0 {
		return nil
	}
	return configMap(in.meta(in.Identity.Setup()+"-"+shortDigest(data)), data)
}

// scriptSource is optional: the Job says what is missing, and needs nothing of a finished script.
func scriptSource(script api.Script) corev1.VolumeProjection {
	if ref := script.SecretKeyRef; ref != nil {
		return corev1.VolumeProjection{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: ref.Name},
			Items:                []corev1.KeyToPath{{Key: ref.Key, Path: script.Name}},
			Optional:             new(true),
		}}
	}
	ref := orZero(script.ConfigMapKeyRef)
	return corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{
		LocalObjectReference: corev1.LocalObjectReference{Name: ref.Name},
		Items:                []corev1.KeyToPath{{Key: ref.Key, Path: script.Name}},
		Optional:             new(true),
	}}
}
