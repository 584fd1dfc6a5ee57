package rig

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/function-materialize/function-materialize/api"
)

// Certificates is cert-manager's resource of that name.
var Certificates = schema.GroupVersionResource{Group: "cert-manager.io", Version: "v1", Resource: "certificates"}

const certificateCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: certificates.cert-manager.io
spec:
  group: cert-manager.io
  scope: Namespaced
  names: {kind: Certificate, plural: certificates}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [secretName, issuerRef]
            x-kubernetes-preserve-unknown-fields: true
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
`

type certificate struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		SecretName     string       `json:"secretName"`
		DNSNames       []string     `json:"dnsNames"`
		SecretTemplate api.Metadata `json:"secretTemplate"`
	} `json:"spec"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

// InstallCertManager adds the Certificate kind, and a stand-in that issues each
// Certificate once from the rig's CA, whatever its issuer. It replaces no Secret.
func (r *Rig) InstallCertManager(ctx context.Context) error {
	if err := r.InstallKind(ctx, certificateCRD); err != nil {
		return err
	}
	// A failed step is tried again on the next round.
	r.tasks.Go(func() {
		wait.UntilWithContext(r.life, func(ctx context.Context) {
			list, err := r.Dynamic.Resource(Certificates).List(ctx, metav1.ListOptions{ResourceVersion: "0"})
			if err != nil {
				return
			}
			for _, o := range list.Items {
				_ = r.issue(ctx, &o)
			}
		}, 500*time.Millisecond)
	})
	return Eventually(ctx, func(ctx context.Context) error {
		_, err := r.Dynamic.Resource(Certificates).List(ctx, metav1.ListOptions{})
		return err
	})
}

func (r *Rig) issue(ctx context.Context, o *unstructured.Unstructured) error {
	var c certificate
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &c); err != nil || len(c.Status.Conditions) > 0 {
		return err
	}
	files, err := r.CA.Issue(c.Spec.DNSNames...)
	if err != nil {
		return err
	}
	_, err = r.Kube.CoreV1().Secrets(c.Namespace).Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: c.Spec.SecretName, Labels: c.Spec.SecretTemplate.Labels, Annotations: c.Spec.SecretTemplate.Annotations},
		Type:       corev1.SecretTypeTLS,
		Data:       files,
	}, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	ready := `{"status":{"conditions":[{"type":"Ready","status":"True","reason":"Ready"}]}}`
	_, err = r.Dynamic.Resource(Certificates).Namespace(c.Namespace).Patch(ctx, c.Name, types.MergePatchType, []byte(ready), metav1.PatchOptions{}, "status")
	return err
}
