package plan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/client-go/dynamic"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/admission"
)

// dryRun returns what the API server would store if a manifest were applied over
// stored, which may be nil. A field that the manifest has lost goes only if the
// apply is by whoever set it, so it is done as the last one was.
func dryRun(ctx context.Context, client dynamic.Interface, manifest, stored *unstructured.Unstructured, manager string) (*unstructured.Unstructured, error) {
	own, err := admission.Owned(manifest)
	if err != nil {
		return nil, err
	}
	resource := client.Resource(own.GroupVersionKind().GroupVersion().WithResource(api.Plural)).Namespace(own.GetNamespace())
	options := metav1.PatchOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict}
	patch, err := own.MarshalJSON()
	if err != nil {
		return nil, err
	}

	var lastApplied string
	if stored != nil {
		manager, lastApplied = cmp.Or(manager, applier(stored)), stored.GetAnnotations()[corev1.LastAppliedConfigAnnotation]
	}
	patchType := types.ApplyPatchType
	if manager == "" && lastApplied != "" {
		if patch, err = clientSidePatch(lastApplied, own, stored); err != nil {
			return nil, fmt.Errorf("cannot merge with the last applied configuration: %w", err)
		}
		patchType = types.MergePatchType
	} else {
		options.FieldManager, options.Force = cmp.Or(manager, "kubectl"), new(true)
	}
	merged, err := resource.Patch(ctx, own.GetName(), patchType, patch, options)
	if err != nil {
		return nil, err
	}
	merged.SetAPIVersion(api.APIVersion)
	return merged, nil
}

// clientSidePatch returns the patch by which kubectl apply would go from the last manifest to the next.
func clientSidePatch(lastApplied string, next, stored *unstructured.Unstructured) ([]byte, error) {
	last := &unstructured.Unstructured{}
	if err := json.Unmarshal([]byte(lastApplied), &last.Object); err != nil {
		return nil, err
	}
	// What is cut from only one side would be removed.
	last, err := admission.Owned(last)
	if err != nil {
		return nil, err
	}
	next, current := next.DeepCopy(), stored.DeepCopy()
	if next.GetAnnotations() == nil {
		// kubectl always sends one of its own, so it never removes them all.
		next.SetAnnotations(map[string]string{})
	}
	current.SetAPIVersion(next.GetAPIVersion())
	lastText, lastErr := last.MarshalJSON()
	nextText, nextErr := next.MarshalJSON()
	currentText, currentErr := current.MarshalJSON()
	if err := errors.Join(lastErr, nextErr, currentErr); err != nil {
		return nil, err
	}
	return jsonmergepatch.CreateThreeWayJSONMergePatch(lastText, nextText, currentText)
}

// applier returns the manager that applies an instance's manifest on the server, if one does.
func applier(stored *unstructured.Unstructured) string {
	for _, entry := range stored.GetManagedFields() {
		if entry.Operation == metav1.ManagedFieldsOperationApply && entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.Raw, []byte(`"f:backendSecretName"`)) {
			return entry.Manager
		}
	}
	return ""
}

// leftBehind returns a note for each field of the spec that an apply keeps although the manifest lacks it.
func leftBehind(admitted, merged *unstructured.Unstructured) []string {
	var notes []string
	for _, path := range lacking("spec", specOf(admitted), specOf(merged)) {
		notes = append(notes, path+" is not in the file, and stays as the cluster has it.")
	}
	return notes
}

// lacking returns the paths of the fields that kept has and asked does not, apart from Crossplane's own.
func lacking(parent string, asked, kept map[string]any) []string {
	var paths []string
	for _, field := range slices.Sorted(maps.Keys(kept)) {
		switch path := parent + "." + field; {
		case kept[field] == nil || path == "spec.crossplane":
		case asked[field] == nil:
			paths = append(paths, path)
		default:
			askedInside, _ := asked[field].(map[string]any)
			keptInside, _ := kept[field].(map[string]any)
			paths = append(paths, lacking(path, askedInside, keptInside)...)
		}
	}
	return paths
}
