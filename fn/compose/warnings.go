package compose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/release"
)

// warnings collects what has no effect, or less than its owner may think.
type warnings []string

func (w *warnings) when(condition bool, message string) {
	if condition {
		*w = append(*w, message)
	}
}

func (in *Instance) warnings() []string {
	var w warnings
	in.warnOfAccount(&w)
	in.warnOfVersion(&w)
	in.warnOfOverrides(&w)
	in.warnOfNetwork(&w)
	w.when(in.Spec.GenerateSystemPassword && !in.generatesPassword(),
		"the generated password is unused until spec.authenticatorKind is Password, Sasl or Oidc")
	w.when(in.Settings.Console.Enabled && !in.Settings.Balancerd.Enabled,
		"the console reaches the database through balancerd, which the settings disable")
	return w
}

func (in *Instance) warnOfAccount(w *warnings) {
	s := in.Spec
	if s.ServiceAccountName == "" {
		return
	}
	w.when(len(s.ServiceAccountAnnotations)+len(s.ServiceAccountLabels) > 0 || s.EnvironmentdIamRoleArn != "",
		"spec.serviceAccountAnnotations, serviceAccountLabels and environmentdIamRoleArn are ignored beside spec.serviceAccountName: set them on that account")
	w.when(len(s.ImagePullSecrets) > 0,
		"spec.imagePullSecrets do not reach clusterd beside spec.serviceAccountName: list them on that account")
}

func (in *Instance) warnOfVersion(w *warnings) {
	s, r := in.Spec, in.release()
	own, fleet := orZero(s.Clusterd), &in.Settings.Clusterd
	needs := func(r release.Release, gate release.Gate, what string, used bool) {
		if used && !r.Has(gate) {
			*w = append(*w, fmt.Sprintf("%s needs %s or later, and is left out for %s", what, gate, r.Version()))
		}
	}
	needs(r, release.SystemParameterFile, "spec.systemParameterConfigmapName", s.SystemParameterConfigmapName != "")
	needs(r, release.ClusterdPriority, "clusterd's priority class", own.PriorityClassName != "" || fleet.PriorityClassName != "")
	needs(r, release.ClusterdPlacement, "clusterd's affinity", statedAffinity(orZero(own.Affinity)) != nil || statedAffinity(fleet.Affinity) != nil)
	needs(r, release.ClusterdPlacement, "a toleration for clusterd", len(own.Tolerations)+len(fleet.Tolerations) > 0)
	needs(r, release.ClusterdAnnotations, "spec.podAnnotations on clusterd", len(s.PodAnnotations) > 0)
	if s.BalancerdConfigmapName != "" {
		needs(release.Of(balancerdImage(in.balancerd(), r)), release.BalancerdConfigFile, "spec.balancerdConfigmapName", true)
	}
	w.when(r.Version() == "",
		"the image's tag is no version, so it counts as the newest and upgrades go unchecked: use a release's tag, or set spec.environmentdVersion")
	w.when(r.Pinned() && own.Image == "",
		"environmentd is pinned by digest and clusterd is not: set spec.clusterd.image to pin it too")
}

// warnOfOverrides does not refuse, since the operator lets an extra argument win.
func (in *Instance) warnOfOverrides(w *warnings) {
	w.when(in.mountsLicense(in.release()) && slices.ContainsFunc(in.Spec.EnvironmentdExtraEnv, func(v corev1.EnvVar) bool { return v.Name == licenseVariable }),
		licenseVariable+" in spec.environmentdExtraEnv is ignored: environmentd reads the key in the backend Secret")
	if len(in.Spec.EnvironmentdExtraArgs) == 0 {
		return
	}
	// The identity may not be known yet, and the flags depend on its cloud.
	placed := *in
	placed.Identity.Cloud = in.Settings.Operator.CloudProvider.Type
	generated := map[string]string{}
	for _, arg := range parseArguments(placed.generatedArgs(1, in.release())) {
		for _, a := range arg.assignments() {
			generated[a.target] = a.value
		}
	}
	for _, arg := range parseArguments(in.Spec.EnvironmentdExtraArgs) {
		for _, a := range arg.assignments() {
			if value, ok := generated[a.target]; ok && value != a.value {
				*w = append(*w, fmt.Sprintf("spec.environmentdExtraArgs[%d] overrides the generated %s", arg.index, a.target))
			}
		}
	}
}

func (in *Instance) warnOfNetwork(w *warnings) {
	n := in.network(nil)
	if n.closesDatabase() {
		w.when(len(n.Metrics) == 0 && in.Settings.Observability.AnnotatesPods(),
			"pods have scrape annotations, but no scraper is admitted: name one in spec.network.metrics")
		w.when(len(n.Metrics) > 0 && !in.authenticator().UsesPassword(),
			"without passwords, the peers in spec.network.metrics are administrators: the metrics port also runs SQL as mz_system")
	} else {
		w.when(len(n.SQL)+len(n.HTTP)+len(n.Console)+len(n.Metrics) > 0 && !n.shuts(),
			"spec.network.policy is Open, so everyone is admitted, not only the peers in spec.network")
	}
	w.when(n.closesEgress() && !n.reachesAnywhere() && len(n.APIServer) == 0,
		"environmentd and clusterd may reach TCP 443 and 6443 anywhere, to find the API server: name it in spec.network.apiServer")
	w.when(n.closesEgress() && !n.egress && !n.PublicEgress && len(n.Egress) == 0,
		"egress is closed and no rule leads to the metadata database or the blob store: add one to spec.network.egress")
	w.when(!n.closesEgress() && (n.PublicEgress || len(n.Egress)+len(n.APIServer) > 0),
		"egress is open, so spec.network.egress, publicEgress and apiServer have no effect: set spec.network.policy to DenyByDefault")

	for _, f := range in.frontEnds() {
		peers := n.Console
		if f.app == balancerd {
			peers = slices.Concat(n.SQL, n.HTTP)
		}
		closed := n.shuts() || n.guards(f)
		w.when(f.loadBalanced() && closed && !n.ingress && len(peers) == 0,
			f.app+" has a load balancer, but its network policy admits no client: name peers in spec.network")
		w.when(!closed && len(peers) > 0 && n.Policy == api.NetworkRestricted,
			f.app+" admits everyone, not only the peers in spec.network: set spec.network.policy to DenyByDefault to close it")
	}
}
