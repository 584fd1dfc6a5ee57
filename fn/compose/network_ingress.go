package compose

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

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

func ownNamespace() []peer { return []peer{{PodSelector: &metav1.LabelSelector{}}} }

// named admits peers to ports. With no peers there is no rule, since that rule would admit everyone.
func named(peers []peer, ports ...int32) []ingressRule {
	if len(peers) == 0 {
		return nil
	}
	return []ingressRule{{From: peers, Ports: tcp(ports...)}}
}
