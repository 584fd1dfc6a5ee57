package main

import (
	"context"
	"errors"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/crossplane/function-sdk-go/request"
	"github.com/crossplane/function-sdk-go/resource"
	"github.com/crossplane/function-sdk-go/resource/composed"
	"github.com/crossplane/function-sdk-go/response"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
)

// usual reads the request and writes typed objects with the SDK's helpers. It
// decides nothing: a copy of each object stands for the code that would build it.
type usual struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	recorded  *fnv1.RunFunctionResponse
	composite map[string]any
	objects   map[resource.Name]runtime.Object
}

func newUsual(recorded *fnv1.RunFunctionResponse) (*usual, error) {
	if err := scheme.AddToScheme(composed.Scheme); err != nil {
		return nil, err
	}
	u := &usual{recorded: recorded, composite: recorded.GetDesired().GetComposite().GetResource().AsMap(), objects: map[resource.Name]runtime.Object{}}
	for name, r := range recorded.GetDesired().GetResources() {
		loose := &unstructured.Unstructured{Object: r.GetResource().AsMap()}
		u.objects[resource.Name(name)] = loose
		if typed, err := composed.Scheme.New(loose.GroupVersionKind()); err == nil {
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(loose.Object, typed); err != nil {
				return nil, err
			}
			u.objects[resource.Name(name)] = typed
		}
	}
	return u, nil
}

func (u *usual) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	_, compositeErr := request.GetObservedCompositeResource(req)
	_, observedErr := request.GetObservedComposedResources(req)
	_, requiredErr := request.GetRequiredResources(req)
	xr, xrErr := request.GetDesiredCompositeResource(req)
	desired, desiredErr := request.GetDesiredComposedResources(req)
	if err := errors.Join(request.GetInput(req, &unstructured.Unstructured{}), compositeErr, observedErr, requiredErr, xrErr, desiredErr); err != nil {
		return nil, err
	}
	for name, o := range u.objects {
		built, err := composed.From(o.DeepCopyObject())
		if err != nil {
			return nil, err
		}
		desired[name] = &resource.DesiredComposed{Resource: built, Ready: resource.ReadyTrue}
	}
	xr.Resource.Object = u.composite

	rsp := response.To(req, response.DefaultTTL)
	rsp.Requirements, rsp.Conditions = u.recorded.GetRequirements(), u.recorded.GetConditions()
	return rsp, errors.Join(response.SetDesiredCompositeResource(rsp, xr), response.SetDesiredComposedResources(rsp, desired))
}
