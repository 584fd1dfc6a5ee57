package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
)

// crossplane render takes objects as an API server would hand them over. This
// file turns manifests, as people write them, into that.

func read(namespace string, paths ...string) (manifest.Set, error) {
	reader := manifest.Reader{Stdin: os.Stdin, Namespace: namespace, Note: func(note string) { fmt.Fprintln(os.Stderr, "note:", note) }}
	return reader.Read(slices.DeleteFunc(paths, func(path string) bool { return path == "" })...)
}

// readInstances returns a file's Materializes in the stored version. Unlike the
// plugin, it keeps their status, so that a pass in mid-rollout can be rendered.
func readInstances(path string) ([]*unstructured.Unstructured, error) {
	set, err := read("", path)
	if err != nil {
		return nil, err
	}
	if len(set.Instances) == 0 {
		return nil, fmt.Errorf("%s holds no %s", path, api.Kind)
	}
	var instances []*unstructured.Unstructured
	for _, d := range set.Instances {
		instances = append(instances, d.Unstructured)
		if d.GetAPIVersion() != api.Group+"/v1alpha1" {
			continue
		}
		d.SetAPIVersion(api.APIVersion)
		if spec, ok := d.Object["spec"].(map[string]any); ok && spec["requestRollout"] == nil {
			spec["requestRollout"] = api.NilUUID
		}
	}
	return instances, nil
}

// readRequired returns everything but Materializes. Of two objects with one name, the later wins.
func readRequired(namespace string, paths []string) ([]*unstructured.Unstructured, error) {
	byName := map[string]*unstructured.Unstructured{}
	for _, path := range paths {
		set, err := read(namespace, path)
		if err != nil {
			return nil, err
		}
		for _, d := range set.Others {
			byName[strings.Join([]string{d.GetAPIVersion(), d.GetKind(), d.ID()}, " ")] = d.Unstructured
		}
	}
	return slices.Collect(maps.Values(byName)), nil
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
