package migrate

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// closingPolicies each close pods off, when a setting turns them on.
var closingPolicies = []string{"allow-all-within-environment", "sql-and-http-ingress", "sources-and-sinks-egress"}

// checkObjects refuses a spec and settings under which the function would drop an
// object, cut off a client, or take the running generation for something that it is not.
func (p *plan) checkObjects() {
	const mend = "Give the chart the operator's values, or undo an edit that was never rolled out."
	for _, o := range p.objects {
		key := keyOf(o)
		running, wanted := p.running[key], p.wanted[key]
		if !wanted.Exists() {
			if p.madeByOperator(o) {
				p.refuse("The function would not compose %s %s. Give the chart the operator's values, or delete it if it is left over.", o.GetKind(), o.GetName())
			}
			continue
		}
		is, asked := essentials(running), essentials(wanted)
		for _, what := range slices.Sorted(maps.Keys(is)) {
			if is[what] != asked[what] {
				p.refuse("%s %s has %s %q, but the spec and settings give %q. "+mend, o.GetKind(), o.GetName(), what, is[what], asked[what])
			}
		}
		if o.GetKind() == "NetworkPolicy" {
			p.checkSelection(running, wanted)
		}
		if from, to := running.Text("spec", "privateKey", "algorithm"), wanted.Text("spec", "privateKey", "algorithm"); from != to {
			p.note("Certificate %s is issued again, with an %s key in place of %s.", o.GetName(), to, from)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.wanted)) {
		o := p.wanted[key]
		closes := o.Kind() == "NetworkPolicy" && slices.Contains(closingPolicies, strings.TrimPrefix(o.Name(), p.in.Identity.Name("")))
		if (closes || o.Kind() == "Certificate") && !p.running[key].Exists() {
			p.refuse("The function would add %s %s, which the operator did not have. "+mend, o.Kind(), o.Name())
		}
	}
}

// checkSelection refuses a policy that would take hold or let go of a front end, whose pods keep the labels that they have.
func (p *plan) checkSelection(running, wanted wire.Object) {
	for _, app := range []string{"balancerd", "console"} {
		deployment := p.running[wire.Key("Deployment", p.in.Identity.Name(app))]
		selects := func(policy wire.Object) bool {
			return labels.SelectorFromSet(policy.Texts("spec", "podSelector", "matchLabels")).Matches(labels.Set(deployment.Texts("spec", "template", "metadata", "labels")))
		}
		if deployment.Exists() && selects(running) != selects(wanted) {
			p.refuse("NetworkPolicy %s would change its hold on the pods of %s, since an older operator made them. Upgrade the operator first.", running.Name(), deployment.Name())
		}
	}
}

// madeByOperator tells the operator's objects from environmentd's, the owner's and our own, which have the same labels.
func (p *plan) madeByOperator(o *unstructured.Unstructured) bool {
	named := o.GetName() == p.mz.Name || strings.HasPrefix(o.GetName(), p.in.Identity.Name(""))
	return named && o.GetAnnotations()[wire.AnnotationKey] == "" && slices.ContainsFunc(o.GetOwnerReferences(), isOperatorsOwner)
}

func isOperatorsOwner(owner metav1.OwnerReference) bool {
	return strings.HasPrefix(owner.APIVersion, api.Group+"/")
}

func keyOf(o *unstructured.Unstructured) string { return wire.Key(o.GetKind(), o.GetName()) }

// essentials returns what must not differ between an object and the function's rendering of it. None is a secret.
func essentials(o wire.Object) map[string]string {
	switch o.Kind() {
	case "StatefulSet":
		return map[string]string{
			"the image":          mainContainer(o).Text("image"),
			"the account":        o.Text("spec", "template", "spec", "serviceAccountName"),
			"the backend Secret": mainContainer(o).Item("name", "MZ_METADATA_BACKEND_URL", "env").Text("valueFrom", "secretKeyRef", "name"),
			"the environment":    flag(o, "--environment-id"),
			"the TLS mode":       flag(o, "--tls-mode"),
			"the secrets store":  flag(o, "--secrets-controller"),
		}
	case "ConfigMap":
		listeners, _ := wire.Parse(o.Text("data", api.ListenersKey)) // Other ConfigMaps have none.
		return map[string]string{"the authenticator": wire.Object{Struct: listeners.GetStructValue()}.Text("sql", "external", "authenticator_kind")}
	case "Service":
		var ports []string
		for _, port := range o.Items("spec", "ports") {
			ports = append(ports, strconv.FormatInt(port.Int("port"), 10))
		}
		return map[string]string{"the ports": sorted(ports)}
	case "ServiceAccount":
		return map[string]string{"the IAM role": o.Annotation(compose.AnnotationIAMRole)}
	case "NetworkPolicy":
		var cidrs []string
		for _, rule := range slices.Concat(o.Items("spec", "ingress"), o.Items("spec", "egress")) {
			for _, peer := range slices.Concat(rule.Items("from"), rule.Items("to")) {
				cidrs = append(cidrs, peer.Text("ipBlock", "cidr"))
			}
		}
		return map[string]string{"the CIDRs": sorted(cidrs)}
	case "Certificate":
		issuer := cmp.Or(o.Text("spec", "issuerRef", "kind"), "Issuer") + "/" + o.Text("spec", "issuerRef", "name")
		return map[string]string{"the issuer": issuer, "the names": sorted(texts(o, "spec", "dnsNames"))}
	}
	return nil
}

func sorted(values []string) string {
	return strings.TrimSpace(strings.Join(slices.Sorted(slices.Values(values)), " "))
}

func texts(o wire.Object, path ...string) []string {
	var all []string
	for _, v := range o.Get(path...).GetListValue().GetValues() {
		all = append(all, v.GetStringValue())
	}
	return all
}

func mainContainer(statefulSet wire.Object) wire.Object {
	return statefulSet.Item("name", "environmentd", "spec", "template", "spec", "containers")
}

// flag returns the value that counts, which is the last.
func flag(statefulSet wire.Object, name string) (value string) {
	for _, arg := range texts(mainContainer(statefulSet), "args") {
		if v, ok := strings.CutPrefix(arg, name+"="); ok {
			value = v
		}
	}
	return value
}

// canonical gives JSON one spelling, and leaves any other text as it is.
func canonical(text string) string {
	var value any
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") || json.Unmarshal([]byte(text), &value) != nil {
		return text
	}
	spelled, _ := json.Marshal(value) // It was just decoded.
	return string(spelled)
}
