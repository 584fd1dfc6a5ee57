package compose

import (
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/valid"
)

// validateNetwork refuses what the API server would, since a refused policy leaves its pods open.
func validateNetwork(path *field.Path, n api.Network) field.ErrorList {
	errs := slices.Concat(
		valid.OneOf(path.Child("policy"), n.Policy, "", api.NetworkRestricted, api.NetworkDenyByDefault, api.NetworkOpen),
		validatePeers(path.Child("sql"), n.SQL),
		validatePeers(path.Child("http"), n.HTTP),
		validatePeers(path.Child("console"), n.Console),
		validatePeers(path.Child("metrics"), n.Metrics),
		validatePeers(path.Child("apiServer"), n.APIServer),
	)
	for i, rule := range n.Egress {
		at := path.Child("egress").Index(i)
		errs = append(errs, validatePeers(at.Child("to"), rule.To)...)
		for j, port := range rule.Ports {
			errs = append(errs, validatePolicyPort(at.Child("ports").Index(j), port)...)
		}
	}
	return errs
}

func validatePeers(path *field.Path, peers []peer) field.ErrorList {
	var errs field.ErrorList
	for i, p := range peers {
		at, options := path.Index(i), metavalidation.LabelSelectorValidationOptions{}
		if selects := p.PodSelector != nil || p.NamespaceSelector != nil; selects == (p.IPBlock != nil) {
			errs = append(errs, field.Forbidden(at, "must have either an ipBlock or selectors"))
		}
		selectors := append(
			metavalidation.ValidateLabelSelector(p.PodSelector, options, at.Child("podSelector")),
			metavalidation.ValidateLabelSelector(p.NamespaceSelector, options, at.Child("namespaceSelector"))...)
		// The library ranges over maps, and a message must be the same on every call.
		slices.SortFunc(selectors, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
		errs = append(errs, selectors...)
		if p.IPBlock != nil {
			errs = append(errs, validateBlock(at.Child("ipBlock"), p.IPBlock)...)
		}
	}
	return errs
}

func validateBlock(path *field.Path, block *networkingv1.IPBlock) field.ErrorList {
	whole, err := netip.ParsePrefix(block.CIDR)
	if err != nil {
		return valid.CIDR(path.Child("cidr"), block.CIDR)
	}
	var errs field.ErrorList
	for i, except := range block.Except {
		if part, err := netip.ParsePrefix(except); err != nil || !whole.Contains(part.Addr()) || part.Bits() <= whole.Bits() {
			errs = append(errs, field.Invalid(path.Child("except").Index(i), except, "must be a CIDR inside "+block.CIDR))
		}
	}
	return errs
}

func validatePolicyPort(path *field.Path, p networkingv1.NetworkPolicyPort) field.ErrorList {
	errs := valid.OneOf(path.Child("protocol"), orZero(p.Protocol), "", corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP)
	port := orZero(p.Port)
	if port.Type == intstr.String {
		errs = append(errs, valid.Problems(path.Child("port"), port.StrVal, validation.IsValidPortName(port.StrVal))...)
	} else if p.Port != nil {
		errs = append(errs, valid.Problems(path.Child("port"), port.IntVal, validation.IsValidPortNum(int(port.IntVal)))...)
	}
	if end := p.EndPort; end != nil && (port.IntVal == 0 || *end < port.IntVal || *end > 65535) {
		errs = append(errs, field.Invalid(path.Child("endPort"), *end, "must end a range that starts at a numbered port"))
	}
	return errs
}
