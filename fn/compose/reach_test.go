package compose_test

import (
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/function-materialize/function-materialize/fn/compose"
)

// A host is a pod, or an address outside the cluster's pods when it has no namespace.
type host struct {
	namespace string
	labels    labels.Set
	address   string
}

// A world evaluates an instance's NetworkPolicies as Kubernetes specifies them. An
// ipBlock matches pods' addresses too, which the specification leaves to the plugin.
type world struct {
	t        tester
	hosts    map[string]host
	policies []*networkingv1.NetworkPolicy
}

func worldOf(t tester, in *compose.Instance) *world {
	t.Helper()
	const pod = "100.64.0.1"
	w := &world{t: t, hosts: map[string]host{
		"neighbour":  {in.Namespace, nil, pod},
		"app":        {"apps", nil, pod},
		"prometheus": {"monitoring", nil, pod},
		"dns":        {"kube-system", labels.Set{"k8s-app": "kube-dns"}, pod},
		"node-dns":   {address: "169.254.20.10"},
		"api-server": {address: "10.0.0.1"},
		"database":   {address: "10.1.0.1"},
		"office":     {address: "192.168.0.1"},
		"link-local": {address: "169.254.0.1"},
		"internet":   {address: "203.0.113.1"},
	}}
	for name, template := range pods(in) {
		w.hosts[name] = host{in.Namespace, template.Labels, pod}
	}
	replica, err := labels.ConvertSelectorToLabelsMap(strings.Join(valuesOf(clusterd+"service-label=", environmentd(in).Args), ","))
	must(t, err)
	w.hosts["clusterd"] = host{in.Namespace, replica, pod}
	// Labels prove nothing outside the namespace.
	w.hosts["stranger"] = host{"other", w.hosts["handoff"].labels, pod}

	for _, o := range everything(in) {
		if policy, ok := o.(*networkingv1.NetworkPolicy); ok {
			w.policies = append(w.policies, policy)
		}
	}
	return w
}

func (w *world) reaches(from, to string, protocol corev1.Protocol, port int32) bool {
	source, target := w.hosts[from], w.hosts[to]
	if source.address == "" || target.address == "" {
		w.t.Fatal("there is no host ", from, " or ", to)
	}
	matches := func(policy *networkingv1.NetworkPolicy, other host, peers []networkingv1.NetworkPolicyPeer, ports []networkingv1.NetworkPolicyPort) bool {
		return anyOrAll(peers, func(p networkingv1.NetworkPolicyPeer) bool { return w.isPeer(policy, p, other) }) &&
			anyOrAll(ports, func(p networkingv1.NetworkPolicyPort) bool {
				return p.Port.IntVal == port && (p.Protocol == nil && protocol == corev1.ProtocolTCP || p.Protocol != nil && *p.Protocol == protocol)
			})
	}
	return w.allows(source, networkingv1.PolicyTypeEgress, func(p *networkingv1.NetworkPolicy) bool {
		return slices.ContainsFunc(p.Spec.Egress, func(r networkingv1.NetworkPolicyEgressRule) bool { return matches(p, target, r.To, r.Ports) })
	}) && w.allows(target, networkingv1.PolicyTypeIngress, func(p *networkingv1.NetworkPolicy) bool {
		return slices.ContainsFunc(p.Spec.Ingress, func(r networkingv1.NetworkPolicyIngressRule) bool { return matches(p, source, r.From, r.Ports) })
	})
}

// allows is true for a pod that no policy selects in that direction.
func (w *world) allows(h host, direction networkingv1.PolicyType, admits func(*networkingv1.NetworkPolicy) bool) bool {
	return anyOrAll(slices.DeleteFunc(slices.Clone(w.policies), func(p *networkingv1.NetworkPolicy) bool {
		return p.Namespace != h.namespace || !slices.Contains(p.Spec.PolicyTypes, direction) || !w.selects(&p.Spec.PodSelector, h.labels)
	}), admits)
}

// anyOrAll reads an empty list as a policy does: it matches everything.
func anyOrAll[T any](items []T, matches func(T) bool) bool {
	return len(items) == 0 || slices.ContainsFunc(items, matches)
}

func (w *world) isPeer(policy *networkingv1.NetworkPolicy, p networkingv1.NetworkPolicyPeer, h host) bool {
	if block := p.IPBlock; block != nil {
		contains := func(cidr string) bool { return netip.MustParsePrefix(cidr).Contains(netip.MustParseAddr(h.address)) }
		return contains(block.CIDR) && !slices.ContainsFunc(block.Except, contains)
	}
	inNamespace := h.namespace == policy.Namespace
	if p.NamespaceSelector != nil {
		inNamespace = h.namespace != "" && w.selects(p.NamespaceSelector, labels.Set{corev1.LabelMetadataName: h.namespace})
	}
	return inNamespace && (p.PodSelector == nil || w.selects(p.PodSelector, h.labels))
}

func (w *world) selects(s *metav1.LabelSelector, set labels.Set) bool {
	selector, err := metav1.LabelSelectorAsSelector(s)
	must(w.t, err)
	return selector.Matches(set)
}
