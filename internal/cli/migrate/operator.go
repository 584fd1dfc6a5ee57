package migrate

import (
	"context"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/pager"
)

const (
	// operatorManager is the operator's field manager, and the prefix of its finalizers.
	operatorManager   = "orchestratord.materialize.cloud"
	operatorCondition = "UpToDate"
)

// findOperator names the operator's Deployments that want pods, and its pods that have not ended.
func findOperator(ctx context.Context, kube kubernetes.Interface) ([]string, error) {
	var found []string
	deployments := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return kube.AppsV1().Deployments("").List(ctx, options)
	})
	pods := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		options.FieldSelector = "status.phase!=Succeeded,status.phase!=Failed"
		return kube.CoreV1().Pods("").List(ctx, options)
	})
	for _, pages := range []*pager.ListPager{deployments, pods} {
		if err := pages.EachListItem(ctx, metav1.ListOptions{}, func(o runtime.Object) error {
			switch o := o.(type) {
			case *appsv1.Deployment:
				if *o.Spec.Replicas > 0 && runsOperator(&o.Spec.Template.Spec) {
					found = append(found, "Deployment "+o.Namespace+"/"+o.Name)
				}
			case *corev1.Pod:
				if runsOperator(&o.Spec) {
					found = append(found, "Pod "+o.Namespace+"/"+o.Name)
				}
			}
			return nil
		}); err != nil || len(found) > 0 {
			return found, err
		}
	}
	return nil, nil
}

// runsOperator also goes by a flag that the operator's chart always passes, since a mirror may rename the image.
func runsOperator(pod *corev1.PodSpec) bool {
	return slices.ContainsFunc(pod.Containers, func(c corev1.Container) bool {
		return strings.Contains(c.Image[strings.LastIndex(c.Image, "/")+1:], "orchestratord") ||
			slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "--orchestratord-pod-selector-labels") })
	})
}
