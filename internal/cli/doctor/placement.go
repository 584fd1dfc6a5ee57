package doctor

import (
	"encoding/json"
	"errors"
	"maps"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/fn/compose"
)

// A placement is where environmentd is told to put clusterd's pods.
type placement struct {
	pod   corev1.PodSpec
	sizes map[string]size
	// starting holds the sizes of the replicas that a new instance has.
	starting []string
}

type size struct {
	Selectors map[string]string `json:"selectors"`
	Disabled  bool              `json:"disabled"`
}

// placementOf reads environmentd's own arguments, in which settings, spec and version have all had their say.
func placementOf(in *compose.Instance) (placement, error) {
	const service = "--orchestrator-kubernetes-service-"
	p := placement{pod: corev1.PodSpec{NodeSelector: map[string]string{}}}
	var errs []error
	for _, arg := range environmentdArgs(in) {
		switch flag, value, _ := strings.Cut(arg, "="); flag {
		case service + "node-selector":
			key, label, _ := strings.Cut(value, "=")
			p.pod.NodeSelector[key] = label
		case service + "affinity":
			errs = append(errs, json.Unmarshal([]byte(value), &p.pod.Affinity))
		case service + "tolerations":
			errs = append(errs, json.Unmarshal([]byte(value), &p.pod.Tolerations))
		case "--cluster-replica-sizes":
			errs = append(errs, json.Unmarshal([]byte(value), &p.sizes))
		case "--bootstrap-default-cluster-replica-size", "--bootstrap-builtin-catalog-server-cluster-replica-size":
			p.starting = append(p.starting, value)
		}
	}
	return p, errors.Join(errs...)
}

func environmentdArgs(in *compose.Instance) (args []string) {
	for _, o := range in.Generation(1) {
		if set, ok := o.(*appsv1.StatefulSet); ok {
			for _, c := range set.Spec.Template.Spec.Containers {
				args = append(args, c.Args...)
			}
		}
	}
	return args
}

// podOf returns as much of a clusterd pod as decides its node.
func (p placement) podOf(s size) *corev1.Pod {
	pod := &corev1.Pod{Spec: p.pod}
	pod.Spec.NodeSelector = maps.Clone(p.pod.NodeSelector)
	maps.Copy(pod.Spec.NodeSelector, s.Selectors)
	return pod
}
