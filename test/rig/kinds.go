package rig

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// InstallKind applies a CRD, and sees to it that Crossplane knows its schema.
//
// Crossplane forgets the cluster's schemas whenever a CRD changes, and may read them
// again before the API server has published the new one. A second change mends that.
func (r *Rig) InstallKind(ctx context.Context, manifest string) error {
	objects, err := Decode(manifest)
	if err != nil {
		return err
	}
	crd := objects[0]
	if err := r.ApplyObject(ctx, crd); err != nil {
		return err
	}
	group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
	if err := Eventually(ctx, func(context.Context) error { return r.published(group) }); err != nil {
		return err
	}
	annotated := metav1.ObjectMeta{Annotations: crd.GetAnnotations()}
	metav1.SetMetaDataAnnotation(&annotated, "example.com/published", "true")
	crd.SetAnnotations(annotated.Annotations)
	return r.ApplyObject(ctx, crd)
}

func (r *Rig) published(group string) error {
	paths, err := r.Kube.Discovery().OpenAPIV3().Paths()
	if err != nil {
		return err
	}
	for path := range paths {
		if strings.HasPrefix(path, "apis/"+group+"/") {
			return nil
		}
	}
	return fmt.Errorf("the API server has published no schema of %s", group)
}
