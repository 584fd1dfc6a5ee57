package compose

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/function-materialize/function-materialize/api"
)

// clusterdMetricsPort is fixed by environmentd.
const clusterdMetricsPort = 6878

type (
	peer        = networkingv1.NetworkPolicyPeer
	ingressRule = networkingv1.NetworkPolicyIngressRule
	egressRule  = networkingv1.NetworkPolicyEgressRule
)

// network is what closes an instance. Policies only ever add up, and the first
// that selects a pod closes it, so each is composed only for pods that are
// meant to be closed.
type network struct {
	api.Network

	in *Instance
	// The operator's policies that are on. DenyByDefault leaves out their CIDRs, which would pierce it.
	internal, ingress, egress bool
	// anonymous is whether some generation lets clients in without a login.
	anonymous bool
	// credentials leads to the cloud's credential servers.
	credentials []egressRule
}

func (in *Instance) network(live []api.Generation) *network {
	n := &network{Network: orZero(in.Spec.Network), in: in, credentials: in.credentialEgress(live)}
	n.Policy = cmp.Or(n.Policy, api.NetworkRestricted)
	if fleet := in.Settings.NetworkPolicies; fleet.Enabled {
		n.internal = fleet.Internal.Enabled
		n.ingress = fleet.Ingress.Enabled && !n.denies()
		n.egress = fleet.Egress.Enabled && !n.denies()
	}
	n.anonymous = !in.authenticator().Authenticates() ||
		slices.ContainsFunc(live, func(g api.Generation) bool { return !g.Authenticator.Authenticates() })
	return n
}

func (n *network) denies() bool { return n.Policy == api.NetworkDenyByDefault }

// closesDatabase reports whether environmentd and clusterd admit only what is named.
func (n *network) closesDatabase() bool { return n.Policy != api.NetworkOpen || n.internal }

// shuts reports whether the owner has closed the front ends, even to their namespace.
func (n *network) shuts() bool { return n.denies() || n.internal || n.ingress }

// guards reports whether a front end is closed for want of authentication.
func (n *network) guards(f *frontEnd) bool {
	exposed := f.loadBalanced() && n.in.Spec.AllowUnauthenticatedExposure
	return n.Policy == api.NetworkRestricted && n.anonymous && !exposed
}

func (n *network) closesEgress() bool { return n.denies() || n.internal || n.egress }

func (in *Instance) networkPolicies(live []api.Generation) []Object {
	n := in.network(live)
	return slices.Concat(n.operatorPolicies(), n.databaseIngress(), n.frontEndIngress(), n.egressPolicies())
}

// operatorPolicies keep the operator's names and rules. The handoff Job stands where the operator did.
func (n *network) operatorPolicies() []Object {
	in, fleet, args := n.in, n.in.Settings.NetworkPolicies, &n.in.Settings.Operator.Args
	var policies []Object
	if n.internal {
		within := n.admit("allow-all-within-environment", n.pods(), ingressRule{From: n.instance()})
		within.Spec.PolicyTypes = append(within.Spec.PolicyTypes, networkingv1.PolicyTypeEgress)
		within.Spec.Egress = []egressRule{{To: n.instance()}}
		policies = append(policies, within, n.admit("allow-orchestratord", n.component(environmentd), ingressRule{
			From:  []peer{{PodSelector: new(n.component(ownJob))}},
			Ports: tcp(in.ports().HTTP, in.ports().InternalHTTP),
		}))
	}
	if n.ingress {
		from := blocks(fleet.Ingress.CIDRs...)
		policies = append(policies, n.admit("sql-and-http-ingress", n.component(balancerd), ingressRule{From: from, Ports: tcp(args.BalancerdHTTPPort, args.BalancerdSQLPort)}))
		if in.Settings.Console.Enabled {
			policy := n.admit("console-ingress", n.component(console), ingressRule{From: from, Ports: tcp(args.ConsoleHTTPPort)})
			policy.Labels = in.componentLabels(console)
			policies = append(policies, policy)
		}
	}
	if n.egress {
		policies = append(policies, n.allow("sources-and-sinks-egress", metav1.LabelSelector{MatchLabels: in.baseLabels()}, egressRule{To: blocks(fleet.Egress.CIDRs...)}))
	}
	return policies
}

func (n *network) databaseIngress() []Object {
	if !n.closesDatabase() {
		return nil
	}
	ports := n.in.ports()
	var namespace []peer
	if n.Policy == api.NetworkRestricted && !n.internal {
		namespace = ownNamespace()
	}
	// Whatever is neither a front end nor environmentd is clusterd or a Job.
	return []Object{
		n.admit("environmentd-peers", n.component(environmentd), slices.Concat(
			[]ingressRule{{From: n.instance()}},
			named(namespace, ports.SQL, ports.HTTP),
			named(n.SQL, ports.SQL),
			named(n.HTTP, ports.HTTP),
			named(n.Metrics, ports.InternalHTTP),
		)...),
		n.admit("clusterd-peers", n.podsExcept(environmentd, balancerd, console), slices.Concat(
			[]ingressRule{{From: n.instance()}},
			named(n.Metrics, clusterdMetricsPort),
		)...),
	}
}

func (n *network) frontEndIngress() []Object {
	args := &n.in.Settings.Operator.Args
	var policies []Object
	for _, f := range n.in.frontEnds() {
		if !n.shuts() && !n.guards(f) {
			continue
		}
		var namespace []peer
		if !n.shuts() {
			namespace = ownNamespace()
		}
		rules := []ingressRule{{From: n.instance()}}
		if f.app == console {
			rules = slices.Concat(rules, named(namespace, args.ConsoleHTTPPort), named(n.Console, args.ConsoleHTTPPort))
		} else {
			rules = slices.Concat(rules,
				named(namespace, args.BalancerdSQLPort, args.BalancerdHTTPPort),
				named(n.SQL, args.BalancerdSQLPort),
				named(n.HTTP, args.BalancerdHTTPPort),
				named(n.Metrics, args.BalancerdInternalHTTPPort))
		}
		policies = append(policies, n.admit(f.app+"-peers", n.component(f.app), rules...))
	}
	return policies
}

// egressPolicies keep DNS, the API server and our Jobs working, whatever closed egress.
func (n *network) egressPolicies() []Object {
	if !n.closesEgress() {
		return nil
	}
	apiServer := egressRule{To: n.APIServer}
	if len(n.APIServer) == 0 {
		// A policy cannot name the API server, and sees its port after the Service's translation.
		apiServer.Ports = tcp(443, 6443)
	}
	database := append([]egressRule{apiServer}, n.credentials...)
	if n.PublicEgress {
		database = append(database, publicAddresses())
	}
	return []Object{
		n.allow("instance-egress", n.pods(), slices.Concat([]egressRule{{To: n.instance()}, dns()}, n.Egress)...),
		n.allow("database-egress", n.podsExcept(balancerd, console, check, ownJob), database...),
		// These run only our binary, and no mistake in a rule may hold up a promotion.
		n.allow("jobs-egress", n.component(ownJob), egressRule{}),
	}
}

func dns() egressRule {
	port := intstr.FromInt32(53)
	return egressRule{
		To: append([]peer{{
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: metav1.NamespaceSystem}},
			PodSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
				{Key: "k8s-app", Operator: metav1.LabelSelectorOpIn, Values: []string{"coredns", "kube-dns", "node-local-dns"}},
			}},
		}}, blocks("169.254.20.10/32")...), // NodeLocal DNSCache.
		Ports: []networkingv1.NetworkPolicyPort{
			{Protocol: new(corev1.ProtocolUDP), Port: &port},
			{Protocol: new(corev1.ProtocolTCP), Port: &port},
		},
	}
}

// publicAddresses splits IPv4 in halves, since the AWS VPC CNI mishandles exceptions to 0.0.0.0/0.
func publicAddresses() egressRule {
	return egressRule{To: []peer{
		{IPBlock: &networkingv1.IPBlock{CIDR: "0.0.0.0/1", Except: []string{"10.0.0.0/8", "100.64.0.0/10"}}},
		{IPBlock: &networkingv1.IPBlock{CIDR: "128.0.0.0/1", Except: []string{"169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16"}}},
		{IPBlock: &networkingv1.IPBlock{CIDR: "2000::/3"}},
	}}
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

func ownNamespace() []peer { return []peer{{PodSelector: &metav1.LabelSelector{}}} }

// named admits peers to ports. With no peers there is no rule, since that rule would admit everyone.
func named(peers []peer, ports ...int32) []ingressRule {
	if len(peers) == 0 {
		return nil
	}
	return []ingressRule{{From: peers, Ports: tcp(ports...)}}
}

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

func (n *network) admit(name string, pods metav1.LabelSelector, rules ...ingressRule) *networkingv1.NetworkPolicy {
	return n.policy(name, networkingv1.NetworkPolicySpec{PodSelector: pods, PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}, Ingress: rules})
}

func (n *network) allow(name string, pods metav1.LabelSelector, rules ...egressRule) *networkingv1.NetworkPolicy {
	return n.policy(name, networkingv1.NetworkPolicySpec{PodSelector: pods, PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeEgress}, Egress: rules})
}

func (n *network) policy(name string, spec networkingv1.NetworkPolicySpec) *networkingv1.NetworkPolicy {
	return &networkingv1.NetworkPolicy{TypeMeta: typeMeta("networking.k8s.io/v1", "NetworkPolicy"), ObjectMeta: n.in.meta(n.in.Identity.Name(name)), Spec: spec}
}
