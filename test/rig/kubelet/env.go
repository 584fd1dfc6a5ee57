package kubelet

import (
	"fmt"
	"regexp"

	corev1 "k8s.io/api/core/v1"
)

var (
	reference     = regexp.MustCompile(`\$\$|\$\([^)]*\)`)
	metadataEntry = regexp.MustCompile(`^metadata\.(labels|annotations)\['(.+)'\]$`)
)

// expand resolves $(NAME) as Kubernetes does: $$ is one dollar sign, and an unknown name stays as written.
func expand(text string, env map[string]string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, ok := env[match[2:len(match)-1]]; ok {
			return value
		}
		return match
	})
}

func (w *worker) environment(spec *corev1.Container) (map[string]string, error) {
	env := map[string]string{"HOSTNAME": w.pod.Load().Name}
	for _, from := range spec.EnvFrom {
		var s source
		if ref := from.SecretRef; ref != nil {
			s = source{kindSecret, ref.Name, ref.Optional}
		} else {
			s = source{kindConfigMap, from.ConfigMapRef.Name, from.ConfigMapRef.Optional}
		}
		data, err := w.read(s)
		if err != nil {
			return nil, err
		}
		for key, value := range data {
			env[from.Prefix+key] = string(value)
		}
	}
	for _, v := range spec.Env {
		var err error
		switch from := v.ValueFrom; {
		case from == nil:
			env[v.Name] = expand(v.Value, env)
		case from.FieldRef != nil:
			env[v.Name], err = w.field(from.FieldRef.FieldPath)
		case from.SecretKeyRef != nil:
			err = w.setFromKey(env, v.Name, source{kindSecret, from.SecretKeyRef.Name, from.SecretKeyRef.Optional}, from.SecretKeyRef.Key)
		case from.ConfigMapKeyRef != nil:
			err = w.setFromKey(env, v.Name, source{kindConfigMap, from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Optional}, from.ConfigMapKeyRef.Key)
		default:
			err = fmt.Errorf("the rig cannot resolve the source of variable %s", v.Name)
		}
		if err != nil {
			return nil, err
		}
	}
	return env, nil
}

func (w *worker) setFromKey(env map[string]string, name string, s source, key string) error {
	data, err := w.read(s, corev1.KeyToPath{Key: key, Path: name})
	if value, ok := data[name]; ok {
		env[name] = string(value)
	}
	return err
}

// field answers the downward API.
func (w *worker) field(path string) (string, error) {
	pod := w.pod.Load()
	if match := metadataEntry.FindStringSubmatch(path); match != nil {
		if match[1] == "labels" {
			return pod.Labels[match[2]], nil
		}
		return pod.Annotations[match[2]], nil
	}
	value, ok := map[string]string{
		"metadata.name":           pod.Name,
		"metadata.namespace":      pod.Namespace,
		"metadata.uid":            string(pod.UID),
		"spec.nodeName":           NodeName,
		"spec.serviceAccountName": pod.Spec.ServiceAccountName,
		"status.hostIP":           hostIP,
		"status.podIP":            w.ip,
	}[path]
	if !ok {
		return "", fmt.Errorf("the rig cannot resolve field %s", path)
	}
	return value, nil
}
