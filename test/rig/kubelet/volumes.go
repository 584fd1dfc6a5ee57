package kubelet

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

func (w *worker) mountVolumes() error {
	w.volumesMu.Lock()
	defer w.volumesMu.Unlock()
	return w.writeVolumes()
}

// refreshVolumes leaves the files as they are when a source has gone, as a kubelet does.
func (w *worker) refreshVolumes() {
	w.volumesMu.Lock()
	defer w.volumesMu.Unlock()
	if w.files != nil {
		_ = w.writeVolumes()
	}
}

func (w *worker) unmountVolumes() {
	w.volumesMu.Lock()
	defer w.volumesMu.Unlock()
	w.files = nil
	_ = os.RemoveAll(w.dir) // It goes with the rig's folder at the latest.
}

func (w *worker) writeVolumes() error {
	files, err := w.wantedFiles()
	if err != nil {
		return err
	}
	for path, content := range files {
		if old, ok := w.files[path]; !ok || !bytes.Equal(old, content) {
			err = errors.Join(err, replaceFile(path, content))
		}
	}
	for path := range w.files {
		if _, ok := files[path]; !ok {
			err = errors.Join(err, os.Remove(path))
		}
	}
	if err == nil {
		w.files = files
	}
	return err
}

// wantedFiles makes the mount points, and returns the files that belong in them.
func (w *worker) wantedFiles() (map[string][]byte, error) {
	spec := &w.pod.Load().Spec
	volumes := map[string]map[string][]byte{}
	for _, v := range spec.Volumes {
		volumes[v.Name] = map[string][]byte{}
		for _, p := range projections(v.VolumeSource) {
			content, err := w.project(p)
			if err != nil {
				return nil, err
			}
			maps.Copy(volumes[v.Name], content)
		}
	}
	files := map[string][]byte{}
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, mount := range c.VolumeMounts {
			point := filepath.Join(w.dir, c.Name, mount.MountPath)
			if mount.SubPath != "" {
				files[point] = volumes[mount.Name][mount.SubPath]
				continue
			}
			if err := os.MkdirAll(point, 0o700); err != nil {
				return nil, err
			}
			for path, content := range volumes[mount.Name] {
				files[filepath.Join(point, path)] = content
			}
		}
	}
	return files, nil
}

// projections describes any volume as a projected one. A kind with no content is an empty folder.
func projections(v corev1.VolumeSource) []corev1.VolumeProjection {
	switch {
	case v.Projected != nil:
		return v.Projected.Sources
	case v.Secret != nil:
		return []corev1.VolumeProjection{{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: v.Secret.SecretName}, Items: v.Secret.Items, Optional: v.Secret.Optional,
		}}}
	case v.ConfigMap != nil:
		return []corev1.VolumeProjection{{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: v.ConfigMap.LocalObjectReference, Items: v.ConfigMap.Items, Optional: v.ConfigMap.Optional,
		}}}
	case v.DownwardAPI != nil:
		return []corev1.VolumeProjection{{DownwardAPI: &corev1.DownwardAPIProjection{Items: v.DownwardAPI.Items}}}
	}
	return nil
}

// project leaves tokens out: a Program gets its own from Container.Kubeconfig.
func (w *worker) project(p corev1.VolumeProjection) (map[string][]byte, error) {
	switch {
	case p.Secret != nil:
		return w.read(source{kindSecret, p.Secret.Name, p.Secret.Optional}, p.Secret.Items...)
	case p.ConfigMap != nil:
		return w.read(source{kindConfigMap, p.ConfigMap.Name, p.ConfigMap.Optional}, p.ConfigMap.Items...)
	}
	files := map[string][]byte{}
	if p.DownwardAPI != nil {
		for _, item := range p.DownwardAPI.Items {
			if item.FieldRef == nil {
				return nil, errors.New("the rig cannot project a container's resources")
			}
			value, err := w.field(item.FieldRef.FieldPath)
			if err != nil {
				return nil, err
			}
			files[item.Path] = []byte(value)
		}
	}
	return files, nil
}

// replaceFile never shows a reader half a file.
func replaceFile(path string, content []byte) error {
	draft := filepath.Join(filepath.Dir(path), "..draft")
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(draft, content, 0o600), os.Rename(draft, path))
}
