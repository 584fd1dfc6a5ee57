// Package admission does to a Materialize what the API server would before it
// stored it: prune, default and validate, with the XRD and the server's own code.
package admission

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/api"
)

// maxName is Crossplane's limit, since it puts the name in a label.
const maxName = 63

// Admit returns a manifest as it would be stored, without what only a cluster
// writes.
func Admit(ctx context.Context, manifest *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return AdmitFor(ctx, manifest, func(*unstructured.Unstructured) {})
}

// AdmitFor is Admit, and meanwhile calls work with what it will return unless a CEL rule
// refuses that. The rules take long to compile. work must not change the object.
func AdmitFor(ctx context.Context, manifest *unstructured.Unstructured, work func(*unstructured.Unstructured)) (*unstructured.Unstructured, error) {
	v, err := versionOf(manifest.GetAPIVersion())
	if err != nil {
		return nil, err
	}

	o := manifest.DeepCopy()
	meta, unknown, err := strip(o)
	if err != nil {
		return nil, err
	}
	unknown = append(unknown, pruning.PruneWithOptions(o.Object, v.schema, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	defaulting.PruneNonNullableNullsWithoutDefaults(o.Object, v.schema)
	defaulting.Default(o.Object, v.schema)

	errs := apivalidation.ValidateObjectMeta(meta, true, apivalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	if len(meta.Name) > maxName {
		errs = append(errs, field.TooLong(field.NewPath("metadata", "name"), "", maxName))
	}
	errs = append(errs, plainly(validation.ValidateCustomResource(nil, o.Object, v.validator))...)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, v.schema, o.Object)...)
	o.SetAPIVersion(api.APIVersion)
	if len(errs) == 0 { // The rules assume the right types.
		var rules sync.WaitGroup
		rules.Go(func() { errs = v.rules.check(ctx, o) })
		if len(unknown) == 0 {
			work(o)
		}
		rules.Wait()
	}
	if err := describe(unknown, errs); err != nil {
		return nil, err
	}
	return o, nil
}

// Owned returns a manifest without what a cluster wrote into it, as in the output of kubectl get.
func Owned(manifest *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	o := manifest.DeepCopy()
	_, _, err := strip(o)
	return o, err
}

// strip cuts an object down to what its owner writes, and returns its metadata.
func strip(o *unstructured.Unstructured) (_ *metav1.ObjectMeta, unknown []string, _ error) {
	delete(o.Object, "status")
	unstructured.RemoveNestedField(o.Object, "spec", "crossplane", "resourceRefs")
	unstructured.RemoveNestedField(o.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	given, found, unknown, err := objectmeta.GetObjectMetaWithOptions(o.Object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return nil, nil, fmt.Errorf("metadata must have strings for its name, namespace, labels and annotations; quote numbers and booleans: %w", err)
	}
	own := &metav1.ObjectMeta{}
	if found {
		own = &metav1.ObjectMeta{Name: given.Name, Namespace: given.Namespace, Labels: given.Labels, Annotations: given.Annotations}
	}
	return own, unknown, objectmeta.SetObjectMeta(o.Object, own)
}

// plainly leaves out the errors without a path, in which the validator repeats itself about a quantity such as 0.5.
func plainly(errs field.ErrorList) field.ErrorList {
	var nowhere *field.Path
	placed := slices.DeleteFunc(slices.Clone(errs), func(err *field.Error) bool { return err.Field == nowhere.String() })
	if len(placed) == 0 {
		return errs
	}
	return placed
}

func describe(unknown []string, errs field.ErrorList) error {
	var faults []string
	for _, path := range unknown {
		faults = append(faults, fmt.Sprintf("unknown field %q", path))
	}
	for _, err := range errs {
		faults = append(faults, err.Error())
	}
	if len(faults) == 0 {
		return nil
	}
	slices.Sort(faults) // The validators walk maps.
	return errors.New(strings.Join(faults, "; "))
}
