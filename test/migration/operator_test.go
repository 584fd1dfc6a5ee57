package migration_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"text/template"

	"github.com/google/uuid"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

// This file stands in for Materialize's operator. It shares nothing with our builders.

const operatorManager = "orchestratord.materialize.cloud"

var templates = template.Must(template.ParseGlob("testdata/*.yaml"))

// An instance is a Materialize named main, as the operator runs it.
type instance struct {
	Namespace, APIVersion, ID, EnvironmentID, SampleRate string

	Generation int64
	// Secure means passwords and TLS.
	Secure     bool
	Autoscaled bool
}

// Sizes returns the members of the chart's size table, with swap on.
func (*instance) Sizes() []string {
	var sizes []string
	for _, row := range []string{
		"mz_probe 1 1 false 0.1 0.00 776", "25cc 1 1 false 0.5 0.25 3881", "50cc 1 1 true 1 0.5 7762", "100cc 2 1 true 2 1 15525",
		"200cc 4 1 true 4 2 31050", "300cc 6 1 true 6 3 46575", "400cc 8 1 true 8 4 62100", "600cc 12 1 true 12 6 93150",
		"800cc 16 1 true 16 8 124201", "1200cc 24 1 true 24 12 186301", "1600cc 31 1 true 31 16 240640",
		"3200cc 62 1 true 62 32 481280", "6400cc 62 2 true 62 64 481280",
	} {
		c := strings.Fields(row)
		sizes = append(sizes, fmt.Sprintf(`%q:{"workers":%s,"scale":%s,"cpu_exclusive":%s,"cpu_limit":%s,"credits_per_hour":%q,"memory_limit":"%sMiB",`+
			`"disk_limit":"0","is_cc":true,"swap_enabled":true,"selectors":{"materialize.cloud/swap":"true"}}`, c[0], c[1], c[2], c[3], c[4], c[5], c[6]))
	}
	return sizes
}

func (s *site) render(name string, data any) string {
	s.t.Helper()
	var text strings.Builder
	s.check(templates.ExecuteTemplate(&text, name, data))
	return text.String()
}

// stored returns the instances of a namespace, in the one version that the operator reconciles.
func (s *site) stored(in *instance) dynamic.ResourceInterface {
	return s.Dynamic.Resource(rig.Materializes.GroupResource().WithVersion("v1alpha1")).Namespace(in.Namespace)
}

func (s *site) get(in *instance) *unstructured.Unstructured {
	s.t.Helper()
	mz, err := s.stored(in).Get(s.t.Context(), "main", metav1.GetOptions{})
	s.check(err)
	return mz
}

func (s *site) patch(in *instance, patch string, subresource ...string) {
	s.t.Helper()
	_, err := s.stored(in).Patch(s.t.Context(), "main", types.MergePatchType, []byte(patch), metav1.PatchOptions{FieldManager: operatorManager}, subresource...)
	s.check(err)
}

func field(o *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(o.Object, path...)
	return value
}

// operate applies a template as the operator does. A Balancer or a Console owns what follows it.
func (s *site) operate(name string, data any, owner *unstructured.Unstructured) {
	s.t.Helper()
	objects, err := rig.Decode(s.render(name, data))
	s.check(err)
	for _, o := range objects {
		if owner != nil {
			o.SetNamespace(owner.GetNamespace())
			o.SetOwnerReferences([]metav1.OwnerReference{{
				APIVersion: owner.GetAPIVersion(), Kind: owner.GetKind(), Name: owner.GetName(), UID: owner.GetUID(), BlockOwnerDeletion: new(true),
			}})
		}
		var client dynamic.ResourceInterface
		s.await(func(context.Context) (err error) {
			client, err = s.Client(o)
			return err
		})
		o, err = client.Apply(s.t.Context(), o.GetName(), o, metav1.ApplyOptions{FieldManager: operatorManager, Force: true})
		s.check(err)
		if o.GroupVersionKind().Group == api.Group {
			owner = o
		}
	}
}

// registerKinds serves v1 too, when there is a webhook.
func (s *site) registerKinds(webhook *httptest.Server) {
	s.t.Helper()
	data := struct {
		URL, CA       string
		Intermediates map[string]string
	}{Intermediates: map[string]string{"Balancer": "balancers", "Console": "consoles"}}
	if webhook != nil {
		data.URL = webhook.URL
		data.CA = base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: webhook.Certificate().Raw}))
	}
	s.operate("crds.yaml", data, nil)
	s.kubectl("wait", "crd", "materializes.materialize.cloud", "balancers.materialize.cloud", "consoles.materialize.cloud", "--for=condition=Established")
}

// convert is the operator's webhook: a v1 spec is stored with a request that is derived from it.
func convert(w http.ResponseWriter, r *http.Request) {
	var review struct {
		Request struct {
			UID     string           `json:"uid"`
			Version string           `json:"desiredAPIVersion"`
			Objects []map[string]any `json:"objects"`
		} `json:"request"`
	}
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	for _, o := range review.Request.Objects {
		o["apiVersion"] = review.Request.Version
		spec, _ := o["spec"].(map[string]any)
		delete(spec, "requestRollout")
		if review.Request.Version != api.APIVersion && spec["environmentdImageRef"] != nil {
			spec["requestRollout"] = uuid.NewSHA1(uuid.NameSpaceOID, fmt.Append(nil, spec)).String()
		}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview",
		"response": map[string]any{"uid": review.Request.UID, "result": metav1.Status{Status: metav1.StatusSuccess}, "convertedObjects": review.Request.Objects},
	})
}

// rollOut leaves an instance as the operator does after a rollout.
func (s *site) rollOut(in *instance) {
	s.t.Helper()
	request := field(s.get(in), "spec", "requestRollout")
	if request == api.NilUUID {
		request = uuid.NewString()
	}
	s.patch(in, fmt.Sprintf(`{"metadata": {"finalizers": [%q]}, "spec": {"environmentId": %q, "requestRollout": %q}}`, api.OperatorFinalizer, in.EnvironmentID, request))
	for _, name := range []string{"shared.yaml", "generation.yaml", "balancer.yaml", "console.yaml"} {
		s.operate(name, in, s.get(in))
	}
	s.patch(in, fmt.Sprintf(`{"status": {"resourceId": %q, "activeGeneration": %d, "resourcesHash": "0f0f", "lastCompletedRolloutRequest": %q,
		"lastCompletedRolloutEnvironmentdImageRef": %q, "conditions": []}}`, in.ID, in.Generation, request, rig.Image(firstVersion)), "status")
	s.setCondition(in, metav1.ConditionTrue, "Applied")
}

// setCondition replaces the operator's condition, and leaves any other.
func (s *site) setCondition(in *instance, status metav1.ConditionStatus, reason string) {
	s.t.Helper()
	s.await(func(ctx context.Context) error {
		mz := s.get(in)
		old, _, _ := unstructured.NestedSlice(mz.Object, "status", "conditions")
		conditions := []any{map[string]any{"type": "UpToDate", "status": string(status), "reason": reason, "message": reason, "lastTransitionTime": "2026-01-01T00:00:00Z"}}
		for _, c := range old {
			if c.(map[string]any)["type"] != "UpToDate" {
				conditions = append(conditions, c)
			}
		}
		s.check(unstructured.SetNestedSlice(mz.Object, conditions, "status", "conditions"))
		_, err := s.stored(in).UpdateStatus(ctx, mz, metav1.UpdateOptions{FieldManager: operatorManager})
		return err
	})
}
