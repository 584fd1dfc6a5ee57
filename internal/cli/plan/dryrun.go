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
		current := stored.DeepCopy()
		current.SetAPIVersion(own.GetAPIVersion())
		text, marshalErr := current.MarshalJSON()
		patch, err = jsonmergepatch.CreateThreeWayJSONMergePatch([]byte(lastApplied), patch, text)
		if err := errors.Join(marshalErr, err); err != nil {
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
	asked, kept := specOf(admitted), specOf(merged)
	var notes []string
	for _, field := range slices.Sorted(maps.Keys(kept)) {
		if asked[field] == nil && kept[field] != nil && field != "crossplane" {
			notes = append(notes, fmt.Sprintf("spec.%s is not in the file, and stays as the cluster has it.", field))
		}
	}
	return notes
}
