package doctor

import (
	"cmp"
	"context"
	"slices"

	"github.com/Masterminds/semver/v3"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/function-materialize/function-materialize/fn/release"
)

// Crossplane's chart puts this label on its core and on its RBAC manager, whatever their names.
const crossplaneLabel = "app.kubernetes.io/component=cloud-infrastructure-controller"

// oldestCrossplane is the constraint in crossplane.yaml.
var oldestCrossplane = semver.MustParse("v2.4.0-0")

// checkCrossplane returns Crossplane's ServiceAccount, or nil if it was not found.
func (e *exam) checkCrossplane(ctx context.Context) *types.NamespacedName {
	deployments, err := e.Kube.AppsV1().Deployments(metav1.NamespaceAll).List(ctx, metav1.ListOptions{LabelSelector: crossplaneLabel})
	if err != nil {
		e.about("Crossplane", "").unknown(err)
		return nil
	}
	for i := range deployments.Items {
		d := &deployments.Items[i]
		pod := &d.Spec.Template.Spec
		if core := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return slices.Contains(c.Args, "core") }); core >= 0 {
			checkCore(e.about("Crossplane", d.Namespace+"/"+d.Name), d, pod.Containers[core].Image)
			return &types.NamespacedName{Namespace: d.Namespace, Name: cmp.Or(pod.ServiceAccountName, "default")}
		}
	}
	e.about("Crossplane", "").fail("Install Crossplane 2.4 or later with its Helm chart.", "No Deployment with the label %s runs its core.", crossplaneLabel)
	return nil
}

func checkCore(t topic, d *appsv1.Deployment, image string) {
	// The tag is what runs. The label is the chart's version, for an image that is pinned by digest.
	version, err := semver.NewVersion(cmp.Or(release.Of(image).Version(), d.Labels["app.kubernetes.io/version"]))
	switch {
	case err != nil:
		t.add(unknown, "Make sure that it is 2.4 or later.", "Not checked: neither the image %s nor a label gives a version.", image)
	case version.LessThan(oldestCrossplane):
		t.fail("Upgrade Crossplane to 2.4 or later, one minor version at a time.", "Version %s is too old.", version)
	default:
		t.pass("Version %s.", version)
	}
	if d.Status.AvailableReplicas == 0 {
		t.warn("See kubectl describe deployment "+d.Name+" --namespace "+d.Namespace, "It has no available pod. Nothing rolls out or is repaired without one.")
	}
}
