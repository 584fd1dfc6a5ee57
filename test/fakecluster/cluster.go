// Package fakecluster gives the verbs' tests a cluster of client-go's fakes, and instances to put in it.
package fakecluster

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	dynamicfake "k8s.io/client-go/dynamic/fake"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
)

// Namespace is the user's, and that of every Instance.
const Namespace = "db"

// New returns a cluster that holds these instances, and the fake behind its dynamic client.
func New(tb testing.TB, instances ...*api.Materialize) (*cluster.Cluster, *dynamicfake.FakeDynamicClient) {
	tb.Helper()
	fake := dynamicfake.NewSimpleDynamicClientWithCustomListKinds(runtime.NewScheme(), map[schema.GroupVersionResource]string{cluster.Materializes: api.Kind + "List"})
	for _, mz := range instances {
		if err := fake.Tracker().Create(cluster.Materializes, Object(tb, mz), mz.Namespace); err != nil {
			tb.Fatal(err)
		}
	}
	return &cluster.Cluster{Dynamic: fake, Namespace: Namespace}, fake
}

// Object returns an instance as the API server sends it.
func Object(tb testing.TB, mz *api.Materialize) *unstructured.Unstructured {
	tb.Helper()
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(mz)
	if err != nil {
		tb.Fatal(err)
	}
	return &unstructured.Unstructured{Object: content}
}

// Instance returns "main", whose generation 1 is applied and serves, after some edits.
func Instance(edits ...Edit) *api.Materialize {
	mz := &api.Materialize{
		TypeMeta:   metav1.TypeMeta{APIVersion: api.APIVersion, Kind: api.Kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Generation: 1, ResourceVersion: "1"},
		Spec:       api.Spec{EnvironmentdImageRef: "materialize/environmentd:v26.30.0", BackendSecretName: "backend"},
		Status:     api.Status{ObservedGeneration: 1, Record: &api.Record{}},
	}
	for _, edit := range append([]Edit{Named("main"), Promoted(1), Condition("Synced", true, "ReconcileSuccess"), Condition(api.ConditionServing, true, "Serving")}, edits...) {
		edit(mz)
	}
	return mz
}
