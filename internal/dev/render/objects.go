package main

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/cli-runtime/pkg/resource"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
)

// crossplane render takes objects as an API server would hand them over. This
// file turns manifests, as people write them, into that.

// readInstances returns a file's Materializes as they would be stored.
func readInstances(path string) ([]*unstructured.Unstructured, error) {
	objects, err := read(path)
	if err != nil {
		return nil, err
	}
	instances := slices.DeleteFunc(objects, func(o *unstructured.Unstructured) bool { return !isInstance(o) })
	if len(instances) == 0 {
		return nil, fmt.Errorf("%s holds no %s", path, api.Kind)
	}
	for _, o := range instances {
		o.SetNamespace(cmp.Or(o.GetNamespace(), metav1.NamespaceDefault))
		if o.GetAPIVersion() != api.Group+"/v1alpha1" {
			continue
		}
		o.SetAPIVersion(api.APIVersion)
		if spec, ok := o.Object["spec"].(map[string]any); ok && spec["requestRollout"] == nil {
			spec["requestRollout"] = api.NilUUID
		}
	}
	return instances, nil
}

// readRequired returns everything but Materializes. Of two objects with one name, the later wins.
func readRequired(namespace string, paths []string) ([]*unstructured.Unstructured, error) {
	byName := map[string]*unstructured.Unstructured{}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return path == "" }) {
		objects, err := read(path)
		if err != nil {
			return nil, err
		}
		for _, o := range slices.DeleteFunc(objects, isInstance) {
			o.SetNamespace(cmp.Or(o.GetNamespace(), namespace))
			if err := foldStringData(o); err != nil {
				return nil, fmt.Errorf("%s: Secret %q: stringData must hold only strings", path, o.GetName())
			}
			byName[strings.Join([]string{o.GetAPIVersion(), o.GetKind(), o.GetNamespace(), o.GetName()}, " ")] = o
		}
	}
	return slices.Collect(maps.Values(byName)), nil
}

func isInstance(o *unstructured.Unstructured) bool {
	return o.GetKind() == api.Kind && o.GroupVersionKind().Group == api.Group
}

func foldStringData(o *unstructured.Unstructured) error {
	if o.GetKind() != "Secret" {
		return nil
	}
	plain, _, err := unstructured.NestedNullCoercingStringMap(o.Object, "stringData")
	if err != nil {
		return err
	}
	delete(o.Object, "stringData")
	for key, value := range plain {
		if err := unstructured.SetNestedField(o.Object, base64.StdEncoding.EncodeToString([]byte(value)), "data", key); err != nil {
			return err
		}
	}
	return nil
}

// read reads a file or a folder as kubectl does.
func read(path string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	err := resource.NewLocalBuilder().Unstructured().Path(false, path).Flatten().Do().Visit(func(info *resource.Info, err error) error {
		if o, ok := info.Object.(*unstructured.Unstructured); ok {
			objects = append(objects, o)
		}
		return err
	})
	return objects, err
}

func write(path string, objects ...*unstructured.Unstructured) error {
	documents := make([][]byte, len(objects))
	for i, o := range objects {
		var err error
		if documents[i], err = yaml.Marshal(o); err != nil {
			return err
		}
	}
	return os.WriteFile(path, bytes.Join(documents, []byte("---\n")), 0o600)
}
