package compose

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const filesVolume = "inline-files"

func configMap(meta metav1.ObjectMeta, data map[string]string) *corev1.ConfigMap {
	return &corev1.ConfigMap{TypeMeta: typeMeta("v1", "ConfigMap"), ObjectMeta: meta, Data: data}
}

// environmentdFiles belongs to one generation, so it lives exactly as long as that does.
func (in *Instance) environmentdFiles(n int64) *corev1.ConfigMap {
	files := orZero(in.Spec.Environmentd).Files
	if len(files) == 0 {
		return nil
	}
	return filesConfigMap(in.generationMeta(in.Identity.Environmentd(n), n), files)
}

// filesConfigMap is named after its owner and its content, so that new content replaces the pods.
func filesConfigMap(owner metav1.ObjectMeta, files map[string]string) *corev1.ConfigMap {
	if len(files) == 0 {
		return nil
	}
	data := map[string]string{}
	for i, path := range slices.Sorted(maps.Keys(files)) {
		data[fileKey(i)] = files[path]
	}
	owner.Name += "-files-" + shortDigest(data)
	cm := configMap(owner, data)
	cm.Immutable = new(true)
	return cm
}

// mountFiles mounts each file alone, so that the rest of its directory stays as the image has it.
func mountFiles(pod *corev1.PodSpec, from *corev1.ConfigMap, files map[string]string) {
	if from == nil {
		return
	}
	source := configMapVolume(from.Name)
	source.ConfigMap.DefaultMode = new(int32(0o444))
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: filesVolume, VolumeSource: source})
	main := &pod.Containers[0]
	for i, path := range slices.Sorted(maps.Keys(files)) {
		main.VolumeMounts = append(main.VolumeMounts, corev1.VolumeMount{Name: filesVolume, MountPath: path, SubPath: fileKey(i), ReadOnly: true})
	}
}

// fileKey stands for a path, which cannot be a ConfigMap's key.
func fileKey(i int) string { return "file-" + strconv.Itoa(i) }
