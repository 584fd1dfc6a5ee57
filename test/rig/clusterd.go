package rig

import (
	"context"
	"errors"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/rig/kubelet"
)

// ensureClusterd does what environmentd does for one replica, with the rights of its pod.
func ensureClusterd(ctx context.Context, c *kubelet.Container, replicas environmentd.Replicas) error {
	kube, err := clientOf(ctx, c)
	if err != nil {
		return err
	}
	namespace := c.Pod.Namespace
	self, err := kube.CoreV1().Pods(namespace).Get(ctx, c.Env["HOSTNAME"], metav1.GetOptions{})
	if err != nil {
		return err
	}
	meta := metav1.ObjectMeta{Name: replicas.Name}
	for _, owner := range self.OwnerReferences {
		// Blocking needs a right that only the rig's stricter admission asks for.
		owner.BlockOwnerDeletion = nil
		meta.OwnerReferences = append(meta.OwnerReferences, owner)
	}
	options := metav1.CreateOptions{FieldManager: "environmentd"}
	_, err = kube.CoreV1().Services(namespace).Create(ctx, &corev1.Service{
		ObjectMeta: meta,
		Spec:       corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone, Selector: replicas.Labels},
	}, options)
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	_, err = kube.AppsV1().StatefulSets(namespace).Create(ctx, &appsv1.StatefulSet{
		ObjectMeta: meta,
		Spec: appsv1.StatefulSetSpec{
			ServiceName: replicas.Name,
			Selector:    &metav1.LabelSelector{MatchLabels: replicas.Labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: replicas.Labels},
				Spec: corev1.PodSpec{
					ServiceAccountName: self.Spec.ServiceAccountName,
					Containers:         []corev1.Container{{Name: "clusterd", Image: replicas.Image, SecurityContext: c.Spec.SecurityContext}},
				},
			},
		},
	}, options)
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	if !replicas.Leader {
		return nil
	}
	return deleteOlderClusterd(ctx, kube, namespace, replicas)
}

func deleteOlderClusterd(ctx context.Context, kube kubernetes.Interface, namespace string, replicas environmentd.Replicas) error {
	sets, err := kube.AppsV1().StatefulSets(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	prefix := strings.TrimRight(replicas.Name, "0123456789")
	for _, set := range sets.Items {
		if n, notOurs := strconv.ParseInt(strings.TrimPrefix(set.Name, prefix), 10, 64); notOurs == nil && n < replicas.Generation {
			err = errors.Join(err,
				ignoreNotFound(kube.CoreV1().Services(namespace).Delete(ctx, set.Name, metav1.DeleteOptions{})),
				ignoreNotFound(kube.AppsV1().StatefulSets(namespace).Delete(ctx, set.Name, metav1.DeleteOptions{})))
		}
	}
	return err
}

func clientOf(ctx context.Context, c *kubelet.Container) (kubernetes.Interface, error) {
	kubeconfig, err := c.Kubeconfig(ctx)
	if err != nil {
		return nil, err
	}
	if kubeconfig == "" {
		return nil, errors.New("the pod has no ServiceAccount token")
	}
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	config.WarningHandler = rest.NoWarnings{}
	return kubernetes.NewForConfig(config)
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
