package compose

import (
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

// baseLabels tie an object to its instance.
func (in *Instance) baseLabels() map[string]string {
	return map[string]string{
		api.LabelOrganizationName:      in.Name,
		api.LabelOrganizationNamespace: in.Namespace,
		api.LabelResourceID:            in.Identity.ResourceID,
	}
}

// appLabels select one component's pods.
func (in *Instance) appLabels(app string) map[string]string {
	labels := in.baseLabels()
	labels[api.LabelApp] = app
	return labels
}

// standardLabels keep the operator's name in managed-by, since dashboards select on it.
func (in *Instance) standardLabels(app string) map[string]string {
	labels := in.baseLabels()
	labels["app"] = app
	labels["app.kubernetes.io/name"] = app
	labels["app.kubernetes.io/part-of"] = "materialize"
	labels["app.kubernetes.io/managed-by"] = "materialize-operator"
	return labels
}

// Labels returns the labels of every object that belongs to no front end.
func (in *Instance) Labels() map[string]string { return in.standardLabels(environmentd) }

// componentLabels are those of a component's pods, and of a front end's objects.
func (in *Instance) componentLabels(app string) map[string]string {
	labels := in.standardLabels(app)
	labels[api.LabelApp] = app
	return labels
}

func (in *Instance) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: in.Namespace, Labels: in.Labels()}
}

func (in *Instance) componentMeta(app, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: in.Namespace, Labels: in.componentLabels(app)}
}

// merged returns a new map in which later layers win, or nil when it would be empty.
func merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	if len(all) == 0 {
		return nil
	}
	return all
}

func typeMeta(apiVersion, kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: apiVersion, Kind: kind}
}
