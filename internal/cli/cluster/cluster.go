// Package cluster connects a verb to the cluster that kubectl's flags name.
package cluster

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"

	"github.com/function-materialize/function-materialize/api"
)

// FieldManager is the name under which the plugin writes.
const FieldManager = "kubectl-materialize"

// Materializes is the resource of instances.
var Materializes = schema.GroupVersionResource{Group: api.Group, Version: api.Version, Resource: api.Plural}

// Flags are kubectl's usual flags.
type Flags = genericclioptions.RESTClientGetter

// A Cluster is a connection, and the namespace that the user means.
type Cluster struct {
	Dynamic   dynamic.Interface
	Kube      kubernetes.Interface
	Namespace string

	// discovered holds the answers of discovery, by apiVersion.
	discovered map[string]func() (*metav1.APIResourceList, error)
}

// Connect reads the kubeconfig. It sends no request.
func Connect(flags Flags) (*Cluster, error) {
	config, err := flags.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	config.QPS = -1 // The API server has its own fairness.
	c := &Cluster{}
	if c.Namespace, _, err = flags.ToRawKubeConfigLoader().Namespace(); err != nil {
		return nil, err
	}
	if c.Dynamic, err = dynamic.NewForConfig(config); err != nil {
		return nil, err
	}
	c.Kube, err = kubernetes.NewForConfig(config)
	return c, err
}

// Instance returns an instance of the user's namespace.
func (c *Cluster) Instance(ctx context.Context, name string) (*api.Materialize, error) {
	o, err := c.Dynamic.Resource(Materializes).Namespace(c.Namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return Typed(o)
}

// Typed returns an instance in its Go type.
func Typed(o *unstructured.Unstructured) (*api.Materialize, error) {
	mz := &api.Materialize{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, mz); err != nil {
		return nil, fmt.Errorf("cannot read Materialize %s/%s: %w", o.GetNamespace(), o.GetName(), err)
	}
	return mz, nil
}
