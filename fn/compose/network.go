package compose

import (
	"cmp"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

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

// reachesAnywhere reports whether the operator's egress policy is on and closes nothing.
func (n *network) reachesAnywhere() bool {
	cidrs := n.in.Settings.NetworkPolicies.Egress.CIDRs
	return n.egress && (len(cidrs) == 0 || slices.Contains(cidrs, "0.0.0.0/0"))
}

func (in *Instance) networkPolicies(live []api.Generation) []Object {
	n := in.network(live)
	return slices.Concat(n.operatorPolicies(), n.databaseIngress(), n.frontEndIngress(), n.egressPolicies())
}
