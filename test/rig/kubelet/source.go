package kubelet

import (
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const (
	kindSecret    = "Secret"
	kindConfigMap = "ConfigMap"
)

// A source is a Secret or ConfigMap that a pod refers to.
type source struct {
	kind, name string
	optional   *bool
}

// read returns the source's items by path, or all its keys when no item is named. Its errors are the kubelet's.
func (w *worker) read(s source, items ...corev1.KeyToPath) (map[string][]byte, error) {
	namespace := w.pod.Load().Namespace
	required := s.optional == nil || !*s.optional
	data, err := w.k.data(namespace, s)
	if err != nil && required {
		return nil, fmt.Errorf("%s %q not found", strings.ToLower(s.kind), s.name)
	}
	if len(items) == 0 {
		return data, nil
	}
	chosen := map[string][]byte{}
	for _, item := range items {
		if value, ok := data[item.Key]; ok {
			chosen[item.Path] = value
		} else if required {
			return nil, fmt.Errorf("couldn't find key %s in %s %s/%s", item.Key, s.kind, namespace, s.name)
		}
	}
	return chosen, nil
}

func (k *Kubelet) data(namespace string, s source) (map[string][]byte, error) {
	if s.kind == kindSecret {
		secret, err := k.secrets.Secrets(namespace).Get(s.name)
		if err != nil {
			return nil, err
		}
		return secret.Data, nil
	}
	configMap, err := k.configMaps.ConfigMaps(namespace).Get(s.name)
	if err != nil {
		return nil, err
	}
	data := map[string][]byte{}
	maps.Copy(data, configMap.BinaryData)
	for key, value := range configMap.Data {
		data[key] = []byte(value)
	}
	return data, nil
}
