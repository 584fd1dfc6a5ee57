package cluster

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

var resourcesOfAnInstance = []schema.GroupVersionResource{
	{Version: "v1", Resource: "configmaps"},
	{Version: "v1", Resource: "pods"},
	{Version: "v1", Resource: "secrets"},
	{Version: "v1", Resource: "serviceaccounts"},
	{Version: "v1", Resource: "services"},
	{Group: "apps", Version: "v1", Resource: "deployments"},
	{Group: "apps", Version: "v1", Resource: "statefulsets"},
	{Group: "batch", Version: "v1", Resource: "jobs"},
	{Group: "networking.k8s.io", Version: "v1", Resource: "networkpolicies"},
	{Group: "rbac.authorization.k8s.io", Version: "v1", Resource: "rolebindings"},
	{Group: "rbac.authorization.k8s.io", Version: "v1", Resource: "roles"},
}

var clusterdName = regexp.MustCompile(`-cluster-.+-gen-(\d+)`)

// objects returns what the instance is made of, clusterd and pods included, by "Kind/name".
func (s *subject) objects() map[string]*unstructured.Unstructured {
	s.t.Helper()
	objects := map[string]*unstructured.Unstructured{}
	for _, resource := range resourcesOfAnInstance {
		list, err := s.rig.Dynamic.Resource(resource).Namespace(s.Namespace).List(s.t.Context(), metav1.ListOptions{})
		s.must(err)
		for _, o := range list.Items {
			if strings.HasPrefix(o.GetName(), s.id.Name("")) || o.GetName() == s.Name {
				objects[o.GetKind()+"/"+o.GetName()] = &o
			}
		}
	}
	return objects
}

// identities tells objects from successors of the same name.
func (s *subject) identities() map[string]string {
	s.t.Helper()
	uids := map[string]string{}
	for key, o := range s.objects() {
		uids[key] = string(o.GetUID())
	}
	return uids
}

// runs names the present run of each of a generation's containers, so that any restart shows.
func (s *subject) runs(generation int64) map[string]string {
	s.t.Helper()
	runs := map[string]string{}
	s.eventually(func() error {
		pods, err := s.rig.Kube.CoreV1().Pods(s.Namespace).List(s.t.Context(), metav1.ListOptions{})
		clear(runs)
		for _, pod := range pods.Items {
			if generationOf(pod.Name) == generation && pod.Labels["job-name"] == "" && len(pod.Status.ContainerStatuses) > 0 && pod.Status.ContainerStatuses[0].Ready {
				runs[pod.Name] = pod.Status.ContainerStatuses[0].ContainerID
			}
		}
		if err == nil && len(runs) != 2 {
			return fmt.Errorf("generation %d has the ready pods %v, want environmentd and clusterd", generation, runs)
		}
		return err
	})
	return runs
}

func generationOf(name string) int64 {
	if match := clusterdName.FindStringSubmatch(name); match != nil {
		n, _ := strconv.ParseInt(match[1], 10, 64)
		return n
	}
	_, n := api.ParseGenerationName(name)
	return n
}

// awaitOnly waits until one generation runs beside the front ends, with no Job and nothing left of any other.
func (s *subject) awaitOnly(generation int64) {
	s.t.Helper()
	s.runs(generation)
	s.awaitGone(func(o *unstructured.Unstructured) bool {
		n := generationOf(o.GetName())
		return n != 0 && n != generation || o.GetKind() == "Job" || o.GetLabels()["job-name"] != "" || o.GetDeletionTimestamp() != nil
	})
	for _, frontEnd := range []string{"balancerd", "console"} {
		s.eventually(func() error {
			d, err := s.rig.Kube.AppsV1().Deployments(s.Namespace).Get(s.t.Context(), s.id.Name(frontEnd), metav1.GetOptions{})
			if err != nil {
				return err
			}
			if !rig.RolledOut(d) {
				return fmt.Errorf("%s is not rolled out: %+v", frontEnd, d.Status)
			}
			return nil
		})
	}
	s.awaitGone(func(o *unstructured.Unstructured) bool { return o.GetDeletionTimestamp() != nil })
}

func (s *subject) awaitGone(unwanted func(*unstructured.Unstructured) bool) {
	s.t.Helper()
	s.eventually(func() error {
		left := s.objects()
		maps.DeleteFunc(left, func(_ string, o *unstructured.Unstructured) bool { return !unwanted(o) })
		if len(left) > 0 {
			return fmt.Errorf("these are still there: %v", slices.Sorted(maps.Keys(left)))
		}
		return nil
	})
}

// selected returns the generation that the public Service selects.
func (s *subject) selected() int64 {
	s.t.Helper()
	service, err := s.rig.Kube.CoreV1().Services(s.Namespace).Get(s.t.Context(), s.id.PublicService(), metav1.GetOptions{})
	s.must(err)
	return generationOf(service.Spec.Selector[api.LabelName])
}

// objectLike returns the "Kind/name" that starts with prefix.
func (s *subject) objectLike(prefix string) string {
	s.t.Helper()
	for key := range s.objects() {
		if strings.HasPrefix(key, prefix) {
			return key
		}
	}
	s.t.Fatalf("There is no %s", prefix)
	return ""
}
