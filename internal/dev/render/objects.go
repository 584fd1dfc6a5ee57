package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
	"github.com/function-materialize/function-materialize/internal/cli/preview"
)

// crossplane render takes objects as an API server would hand them over. This
// file turns manifests, as people write them, into that.

func note(text string) { fmt.Fprintln(os.Stderr, "note:", text) }

func read(namespace, path string) (manifest.Set, error) {
	reader := manifest.Reader{Stdin: os.Stdin, Namespace: namespace, Note: note}
	return reader.Read(path)
}

// readOthers returns everything but Materializes.
func readOthers(namespace string, paths ...string) ([]manifest.Document, error) {
	var others []manifest.Document
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return path == "" }) {
		set, err := read(namespace, path)
		if err != nil {
			return nil, err
		}
		others = append(others, set.Others...)
	}
	return others, nil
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

// latest keeps the later of two objects with one name.
func latest(documents []manifest.Document) []*unstructured.Unstructured {
	byName := map[string]*unstructured.Unstructured{}
	for _, d := range documents {
		byName[strings.Join([]string{d.GetAPIVersion(), d.GetKind(), d.ID()}, " ")] = d.Unstructured
	}
	return slices.Collect(maps.Values(byName))
}

// standIn returns the backend Secret that the plugin would make up for an instance, if it would.
func standIn(ctx context.Context, instance *unstructured.Unstructured, given []manifest.Document) ([]manifest.Document, error) {
	files := preview.NewFiles(given, preview.Nothing{})
	in, err := preview.Create(files, instance, manifest.Values{})
	if err != nil {
		return nil, err
	}
	notes, err := in.StandIn(ctx, files, wire.Object{})
	if len(notes) == 0 {
		return nil, err
	}
	note(strings.Join(notes, " ") + " REQUIRED= turns that off.")
	secret, err := in.Backend(ctx)
	return []manifest.Document{{Unstructured: &unstructured.Unstructured{Object: secret.Struct.AsMap()}}}, err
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
