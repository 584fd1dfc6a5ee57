package compose

import (
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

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
