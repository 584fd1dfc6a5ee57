package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"

	"github.com/function-materialize/function-materialize/fn/compose"
)

// checkNodes has a finding for each selector among the sizes. It does not weigh capacity.
func (e *exam) checkNodes(ctx context.Context, subject string, in *compose.Instance) {
	t := e.about("Nodes", subject)
	p, err := placementOf(in)
	if err != nil {
		t.unknown(err)
		return
	}
	nodes, err := e.nodes.get("", func() ([]corev1.Node, error) {
		list, err := e.Kube.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
		if err != nil {
			return nil, err
		}
		return list.Items, nil
	})
	if err != nil {
		t.unknown(err)
		return
	}

	bySelector := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(p.sizes)) {
		if s := p.sizes[name]; !s.Disabled || slices.Contains(p.starting, name) {
			selector := labels.FormatLabels(p.podOf(s).Spec.NodeSelector)
			bySelector[selector] = append(bySelector[selector], name)
		}
	}
	for _, selector := range slices.Sorted(maps.Keys(bySelector)) {
		sizes := bySelector[selector]
		what := "clusterd"
		if len(bySelector) > 1 {
			what += " of size " + strings.Join(sizes, ", ")
		}
		switch fitting, obstacle, fix := fit(klog.FromContext(ctx), p.podOf(p.sizes[sizes[0]]), nodes); {
		case fitting > 0:
			t.pass("%d of %d can run %s, whose selector is %s.", fitting, len(nodes), what, selector)
		case slices.ContainsFunc(sizes, func(name string) bool { return slices.Contains(p.starting, name) }):
			t.fail(fix, "None can run %s: %s.", what, obstacle)
		default:
			t.warn(fix, "None can run %s: %s.", what, obstacle)
		}
	}
}

// fit counts the nodes that admit a pod. With none, it names the rule that turned the last ones away.
func fit(log klog.Logger, pod *corev1.Pod, nodes []corev1.Node) (fitting int, obstacle, fix string) {
	const autoscaler = " If an autoscaler adds such nodes on demand, nothing is wrong."
	selector, affinity := labels.SelectorFromValidatedSet(pod.Spec.NodeSelector), nodeaffinity.GetRequiredNodeAffinity(pod)
	repels := func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }
	var labelled int
	var taint *corev1.Taint
	for i := range nodes {
		node := &nodes[i]
		if !selector.Matches(labels.Set(node.Labels)) {
			continue
		}
		labelled++
		// To the scheduler too, a term that does not parse matches nothing.
		if matches, _ := affinity.Match(node); !matches {
			continue
		}
		// A node that is cordoned or not ready has a taint that says so.
		if untolerated, found := scheduling.FindMatchingUntoleratedTaint(log, node.Spec.Taints, pod.Spec.Tolerations, repels, true); found {
			taint = &untolerated
			continue
		}
		fitting++
	}
	switch {
	case fitting > 0:
		return fitting, "", ""
	case len(nodes) == 0:
		return 0, "the cluster has no nodes", "Add nodes." + autoscaler
	case labelled == 0:
		return 0, "no node has the labels " + selector.String(),
			"Label the nodes that are meant for it, or change nodeSelector, swapNodeSelector or scratchfsNodeSelector under clusterd in the settings, or spec.clusterd.nodeSelector." + autoscaler
	case taint == nil:
		return 0, "no node with its labels meets its affinity", "Change clusterd.affinity in the settings, or spec.clusterd.affinity." + autoscaler
	}
	return 0, fmt.Sprintf("each node that it selects has a taint, such as %s", taint.ToString()),
		"Remove the taint's cause, or add a toleration to clusterd.tolerations in the settings or to spec.clusterd.tolerations."
}
