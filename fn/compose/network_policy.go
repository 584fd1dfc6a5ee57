package compose

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/function-materialize/function-materialize/api"
)

func (n *network) admit(name string, pods metav1.LabelSelector, rules ...ingressRule) *networkingv1.NetworkPolicy {
	return n.policy(name, networkingv1.NetworkPolicySpec{PodSelector: pods, PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}, Ingress: rules})
}

func (n *network) allow(name string, pods metav1.LabelSelector, rules ...egressRule) *networkingv1.NetworkPolicy {
	return n.policy(name, networkingv1.NetworkPolicySpec{PodSelector: pods, PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeEgress}, Egress: rules})
}

func (n *network) policy(name string, spec networkingv1.NetworkPolicySpec) *networkingv1.NetworkPolicy {
	return &networkingv1.NetworkPolicy{TypeMeta: typeMeta("networking.k8s.io/v1", "NetworkPolicy"), ObjectMeta: n.in.meta(n.in.Identity.Name(name)), Spec: spec}
}

// pods selects every pod of the instance.
func (n *network) pods() metav1.LabelSelector {
	return metav1.LabelSelector{MatchLabels: map[string]string{api.LabelResourceID: n.in.Identity.ResourceID}}
}

// podsExcept is how clusterd is selected, since it has no api.LabelApp.
func (n *network) podsExcept(apps ...string) metav1.LabelSelector {
	selector := n.pods()
	selector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: api.LabelApp, Operator: metav1.LabelSelectorOpNotIn, Values: apps}}
	return selector
}

func (n *network) component(app string) metav1.LabelSelector {
	return metav1.LabelSelector{MatchLabels: n.in.appLabels(app)}
}

func (n *network) instance() []peer { return []peer{{PodSelector: new(n.pods())}} }

func blocks(cidrs ...string) []peer {
	var peers []peer
	for _, cidr := range cidrs {
		peers = append(peers, peer{IPBlock: &networkingv1.IPBlock{CIDR: cidr}})
	}
	return peers
}

func tcp(ports ...int32) []networkingv1.NetworkPolicyPort {
	all := make([]networkingv1.NetworkPolicyPort, len(ports))
	for i, port := range ports {
		all[i] = networkingv1.NetworkPolicyPort{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(port))}
	}
	return all
}
