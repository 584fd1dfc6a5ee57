package compose

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// FilesVolume is the volume of a pod's inline files.
const FilesVolume = "inline-files"

// FilesPrefix begins the name of each ConfigMap of a workload's inline files.
func FilesPrefix(workload string) string { return workload + "-files-" }

func configMap(meta metav1.ObjectMeta, data map[string]string) *corev1.ConfigMap {
	return &corev1.ConfigMap{TypeMeta: typeMeta("v1", "ConfigMap"), ObjectMeta: meta, Data: data}
}

// environmentdFiles belongs to one generation, so it lives exactly as long as that does.
func (in *Instance) environmentdFiles(n int64) *corev1.ConfigMap {
	return filesConfigMap(in.generationMeta(in.Identity.Environmentd(n), n), orZero(in.Spec.Environmentd).Files)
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
	owner.Name = FilesPrefix(owner.Name) + shortDigest(data)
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
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: FilesVolume, VolumeSource: source})
	main := &pod.Containers[0]
	for i, path := range slices.Sorted(maps.Keys(files)) {
		main.VolumeMounts = append(main.VolumeMounts, corev1.VolumeMount{Name: FilesVolume, MountPath: path, SubPath: fileKey(i), ReadOnly: true})
	}
}

// fileKey stands for a path, which cannot be a ConfigMap's key.
func fileKey(i int) string { return "file-" + strconv.Itoa(i) }
