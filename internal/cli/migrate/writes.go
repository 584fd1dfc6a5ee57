package migrate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/snapshot"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
)

// A write is one request. Each fails on an object that has changed since the survey.
type write struct {
	object  *unstructured.Unstructured
	effect  string
	request func(context.Context, dynamic.ResourceInterface) error
}

func (w write) target() string { return w.object.GetKind() + " " + w.object.GetName() }

func (w write) String() string { return w.target() + ": " + w.effect }

func (w write) send(ctx context.Context, client dynamic.Interface) error {
	return w.request(ctx, client.Resource(resourceOf(w.object.GroupVersionKind())).Namespace(w.object.GetNamespace()))
}

// planWrites leaves the finalizer to the last, since that sets the function to work.
func (p *plan) planWrites() {
	configMap := p.snapshot()
	if len(p.errs) > 0 {
		return
	}
	p.storeSnapshot(configMap)
	for _, o := range p.objects {
		if p.wanted[keyOf(o)].Exists() {
			p.edit(o, "", "adopted", func(o *unstructured.Unstructured) { p.adopt(o, configMap.Annotations[api.AnnotationOrigin]) })
		}
	}
	for _, o := range p.intermediates {
		p.edit(o, "", "the operator's finalizer is removed", dropOperatorFinalizers)
		if o.GetDeletionTimestamp() == nil {
			p.remove(o, "deleted, and its objects stay", metav1.DeletePropagationOrphan)
		}
	}
	p.edit(p.instance, "status", "the operator's condition is removed", func(o *unstructured.Unstructured) {
		conditions, _, _ := unstructured.NestedSlice(o.Object, "status", "conditions")
		conditions = slices.DeleteFunc(conditions, func(c any) bool {
			condition, _ := c.(map[string]any)
			return condition["type"] == operatorCondition
		})
		p.check(unstructured.SetNestedSlice(o.Object, conditions, "status", "conditions"))
	})
	p.edit(p.instance, "", "handed to the function", func(o *unstructured.Unstructured) {
		dropOperatorFinalizers(o)
		// The spec is its owner's, who must be able to change and remove what we wrote.
		dropManagers(o, operatorManager, cluster.FieldManager)
	})
}

func (p *plan) storeSnapshot(configMap *corev1.ConfigMap) {
	key := wire.Key(configMap.Kind, configMap.Name)
	if stored := p.running[key]; stored.Exists() {
		if string(snapshot.In(stored)) == configMap.Data[snapshot.DataKey] && stored.Annotation(api.AnnotationOrigin) == configMap.Annotations[api.AnnotationOrigin] {
			return
		}
		i := slices.IndexFunc(p.objects, func(o *unstructured.Unstructured) bool { return keyOf(o) == key })
		p.remove(p.objects[i], "deleted, since it is out of date", metav1.DeletePropagationBackground)
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(configMap)
	p.check(err)
	o := &unstructured.Unstructured{Object: content}
	p.own(o)
	p.writes = append(p.writes, write{o, "created", func(ctx context.Context, client dynamic.ResourceInterface) error {
		_, err := client.Create(ctx, o, metav1.CreateOptions{FieldManager: cluster.FieldManager})
		return err
	}})
}

// adopt changes nothing that a pod is made from.
func (p *plan) adopt(o *unstructured.Unstructured, origin string) {
	p.own(o)
	// While the operator shared a field, the function could not remove it.
	dropManagers(o, operatorManager)
	p.check(unstructured.SetNestedField(o.Object, p.mz.Name, "metadata", "labels", api.LabelOrganizationName))
	switch o.GetKind() {
	case "StatefulSet":
		p.annotate(o, api.AnnotationOrigin, origin)
		p.check(unstructured.SetNestedStringMap(o.Object, map[string]string{"type": string(appsv1.OnDeleteStatefulSetStrategyType)}, "spec", "updateStrategy"))
	case "Deployment":
		p.annotate(o, api.AnnotationAdoptedTemplate, api.AdoptedTemplateNew)
	}
}

// own makes an object one that Crossplane takes for composed.
func (p *plan) own(o *unstructured.Unstructured) {
	p.annotate(o, wire.AnnotationKey, keyOf(o))
	others := slices.DeleteFunc(o.GetOwnerReferences(), isOperatorsOwner)
	o.SetOwnerReferences(append(others, *metav1.NewControllerRef(p.instance, p.instance.GroupVersionKind())))
}

func (p *plan) annotate(o *unstructured.Unstructured, key, value string) {
	p.check(unstructured.SetNestedField(o.Object, value, "metadata", "annotations", key))
}

func dropOperatorFinalizers(o *unstructured.Unstructured) {
	o.SetFinalizers(slices.DeleteFunc(o.GetFinalizers(), func(name string) bool { return strings.HasPrefix(name, operatorManager+"/") }))
}

func dropManagers(o *unstructured.Unstructured, managers ...string) {
	all := o.GetManagedFields()
	kept := slices.DeleteFunc(slices.Clone(all), func(e metav1.ManagedFieldsEntry) bool {
		manager, _, _ := strings.Cut(e.Manager, "/")
		return slices.Contains(managers, manager)
	})
	switch len(kept) {
	case len(all):
	case 0:
		o.SetManagedFields([]metav1.ManagedFieldsEntry{{}}) // The API server ignores an empty list.
	default:
		o.SetManagedFields(kept)
	}
}

// edit plans a change unless it is already made. The write makes it again, on
// what the API server returned for the write before.
func (p *plan) edit(o *unstructured.Unstructured, subresource, effect string, change func(*unstructured.Unstructured)) {
	before := cmp.Or(p.edited[o], o)
	p.edited[o] = before.DeepCopy()
	if change(p.edited[o]); equality.Semantic.DeepEqual(before, p.edited[o]) {
		return
	}
	p.writes = append(p.writes, write{o, effect, func(ctx context.Context, client dynamic.ResourceInterface) error {
		change(o)
		stored, err := client.Update(ctx, o, metav1.UpdateOptions{FieldManager: cluster.FieldManager}, strings.Fields(subresource)...)
		if err == nil {
			*o = *stored
		}
		return err
	}})
}

func (p *plan) remove(o *unstructured.Unstructured, effect string, propagation metav1.DeletionPropagation) {
	p.writes = append(p.writes, write{o, effect, func(ctx context.Context, client dynamic.ResourceInterface) error {
		return client.Delete(ctx, o.GetName(), metav1.DeleteOptions{PropagationPolicy: &propagation, Preconditions: metav1.NewUIDPreconditions(string(o.GetUID()))})
	}})
}
