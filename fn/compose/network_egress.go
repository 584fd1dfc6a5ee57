package compose

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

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
