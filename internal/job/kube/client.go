// Package kube is how a Job talks to the API server: it reads a few objects by
// name, and reports on its own Job. It has no typed clientset, to start fast and stay small.
package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/function-materialize/function-materialize/api"
)

const requestTimeout = 10 * time.Second

// Self names the Job that this process runs in. Embed it in a kong command.
type Self struct {
	JobName   string `env:"JOB_NAME"      help:"The name of this Job."      required:""`
	JobUID    string `env:"JOB_UID"       help:"The UID of this Job."       required:""`
	Namespace string `env:"POD_NAMESPACE" help:"The namespace of this Job." required:""`
}

// Client reaches objects in the Job's namespace.
type Client struct {
	self    Self
	dynamic dynamic.Interface
}

// Connect finds the API server in KUBECONFIG, or else inside the cluster.
func Connect(self Self) (*Client, error) {
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot find the API server: %w", err)
	}
	return NewClient(config, self)
}

// NewClient returns a client of the given API server.
func NewClient(config *rest.Config, self Self) (*Client, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1 // Callers pace themselves, and a cut-over must not queue.
	config.UserAgent = "function-materialize-job"
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, fmt.Errorf("cannot make an API client: %w", err)
	}
	return &Client{self: self, dynamic: client}, nil
}

// Job returns this process's own Job.
func (c *Client) Job() Object[metav1.PartialObjectMetadata] {
	return object[metav1.PartialObjectMetadata](c, batchv1.SchemeGroupVersion.WithResource("jobs"), c.self.JobName)
}

// Pod returns the named pod.
func (c *Client) Pod(name string) Object[corev1.Pod] {
	return object[corev1.Pod](c, corev1.SchemeGroupVersion.WithResource("pods"), name)
}

// Service returns the named Service.
func (c *Client) Service(name string) Object[corev1.Service] {
	return object[corev1.Service](c, corev1.SchemeGroupVersion.WithResource("services"), name)
}

// Report writes report as JSON to api.AnnotationReport. It fails on another Job of the same name.
func (c *Client) Report(ctx context.Context, report any) error {
	return c.ReportAt(ctx, "", report)
}

// ReportAt is Report, and also fails unless the Job is at resourceVersion.
func (c *Client) ReportAt(ctx context.Context, resourceVersion string, report any) error {
	text, err := json.Marshal(report)
	if err != nil {
		return fmt.Errorf("cannot encode the report: %w", err)
	}
	return c.Job().Patch(ctx, metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
		UID:             types.UID(c.self.JobUID),
		ResourceVersion: resourceVersion,
		Annotations:     map[string]string{api.AnnotationReport: string(text)},
	}})
}

// Object is one object on the API server.
type Object[T any] struct {
	resource dynamic.ResourceInterface
	plural   string
	name     string
}

func object[T any](c *Client, resource schema.GroupVersionResource, name string) Object[T] {
	return Object[T]{resource: c.dynamic.Resource(resource).Namespace(c.self.Namespace), plural: resource.Resource, name: name}
}

// Get reads the object.
func (o Object[T]) Get(ctx context.Context) (*T, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	u, err := o.resource.Get(ctx, o.name, metav1.GetOptions{})
	if err != nil {
		return nil, o.failed("get", err)
	}
	return decode[T](u)
}

// Patch sends patch as a JSON merge patch.
func (o Object[T]) Patch(ctx context.Context, patch any) error {
	body, err := json.Marshal(patch)
	if err != nil {
		return o.failed("patch", err)
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if _, err := o.resource.Patch(ctx, o.name, types.MergePatchType, body, metav1.PatchOptions{}); err != nil {
		return o.failed("patch", err)
	}
	return nil
}

func (o Object[T]) failed(verb string, err error) error {
	return fmt.Errorf("cannot %s %s/%s: %w", verb, o.plural, o.name, err)
}

func decode[T any](u *unstructured.Unstructured) (*T, error) {
	typed := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, typed); err != nil {
		return nil, fmt.Errorf("cannot decode %s %q: %w", u.GetKind(), u.GetName(), err)
	}
	return typed, nil
}
