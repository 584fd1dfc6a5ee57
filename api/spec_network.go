package api

import (
	networkingv1 "k8s.io/api/networking/v1"
)

// Network is the instance's own network policy. A change applies in place.
type Network struct {
	// Whom the instance admits. Restricted, the default, closes environmentd's admin
	// ports and clusterd to all but the instance, and its client ports to all but its
	// namespace. DenyByDefault admits and reaches only the instance itself and
	// what is named here. Open closes nothing but what networkPolicies in the settings does.
	// +kubebuilder:validation:Enum=Restricted;DenyByDefault;Open
	Policy NetworkPolicy `json:"policy,omitempty"`
	// Peers of the SQL port.
	SQL Peers `json:"sql,omitempty"`
	// Peers of the HTTP port.
	HTTP Peers `json:"http,omitempty"`
	// Peers of the console.
	Console Peers `json:"console,omitempty"`
	// Peers of the metrics ports. Without passwords, such a peer is an administrator.
	Metrics Peers `json:"metrics,omitempty"`
	// Where the Kubernetes API server is, for environmentd and clusterd while
	// their egress is closed. Without it they may reach TCP 443 and 6443 anywhere.
	APIServer Peers `json:"apiServer,omitempty"`
	// While egress is closed, lets environmentd and clusterd reach public addresses.
	PublicEgress bool `json:"publicEgress,omitempty"`
	// While egress is closed, more rules for every pod, such as to the metadata database.
	// +kubebuilder:validation:MaxItems=256
	Egress []networkingv1.NetworkPolicyEgressRule `json:"egress,omitempty"`
}

// Peers are pods or addresses.
//
// +kubebuilder:validation:MaxItems=256
// +kubebuilder:validation:items:XValidation:rule=`has(self.ipBlock) != (has(self.podSelector) || has(self.namespaceSelector))`,message="must have either an ipBlock or selectors",reason=FieldValueForbidden
type Peers []networkingv1.NetworkPolicyPeer

// NetworkPolicy is how closed an instance is.
type NetworkPolicy string

// The network policies. Unset means Restricted.
const (
	NetworkRestricted    NetworkPolicy = "Restricted"
	NetworkDenyByDefault NetworkPolicy = "DenyByDefault"
	NetworkOpen          NetworkPolicy = "Open"
)
