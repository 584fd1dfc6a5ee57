package migrate

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/snapshot"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// snapshot returns the running generation as the function will keep it.
func (p *plan) snapshot() *corev1.ConfigMap {
	rendered := p.in.Generation(p.number())
	var running, wanted []wire.Object
	var stored []map[string]any
	for _, o := range rendered {
		ours := p.wire(o)
		wanted = append(wanted, substance(ours))
		if theirs := p.running[ours.Key()]; theirs.Exists() {
			manifest := manifestOf(theirs, ours)
			running, stored = append(running, substance(manifest)), append(stored, manifest.Struct.AsMap())
		}
	}
	theirs, err := snapshot.Of(stored)
	p.check(err)
	ours, err := snapshot.Of(rendered)
	p.check(err)

	g := p.in.Describe()
	g.Number, g.Digest, g.Request = p.number(), theirs.Digest(), p.mz.Spec.RequestRollout.Canonical()
	if p.pending = snapshot.Diff(running, wanted); len(p.pending) == 0 {
		g.Matches = ours.Digest()
	}
	if flag(p.statefulSet(), "--segment-api-key") != "" && flag(p.wanted[p.statefulSet().Key()], "--segment-api-key") == "" {
		p.note("Telemetry to Materialize ends with the next rollout, unless the settings have telemetry.segmentApiKey.")
	}
	configMap, err := theirs.ConfigMap(p.in.Identity, g, p.mz.Namespace, p.in.Labels())
	p.check(err)
	return configMap
}

// manifestOf returns what would make a running object again, and changes nothing of
// its pod when applied. Its metadata is ours, since others add to the running one's.
func manifestOf(running, ours wire.Object) wire.Object {
	o := running.Echo()
	o.Set(ours.Echo().Get("metadata"), "metadata")
	for key := range ours.Texts("metadata", "annotations") {
		o.SetText(running.Annotation(key), "metadata", "annotations", key)
	}
	spec := o.At("spec")
	switch o.Kind() {
	case "Service":
		if spec.Text("clusterIP") != corev1.ClusterIPNone {
			spec.Delete("clusterIP")
		}
		spec.Delete("clusterIPs", "ipFamilies", "ipFamilyPolicy", "internalTrafficPolicy", "sessionAffinity")
	case "StatefulSet":
		spec.Delete("updateStrategy", "podManagementPolicy", "revisionHistoryLimit", "persistentVolumeClaimRetentionPolicy")
		spec.SetText(string(appsv1.OnDeleteStatefulSetStrategyType), "updateStrategy", "type")
		// Without what the API server fills in, status.pendingChanges names only real changes.
		pod := spec.At("template", "spec")
		pod.Delete("serviceAccount")
		dropDefault(pod, "dnsPolicy", string(corev1.DNSClusterFirst))
		dropDefault(pod, "restartPolicy", string(corev1.RestartPolicyAlways))
		dropDefault(pod, "schedulerName", corev1.DefaultSchedulerName)
		dropDefault(mainContainer(o), "terminationMessagePath", corev1.TerminationMessagePathDefault)
		spec.At("template", "metadata").Delete("creationTimestamp")
	}
	return o
}

func dropDefault(o wire.Object, field, value string) {
	if o.Text(field) == value {
		o.Delete(field)
	}
}

// substance returns an object without what differs between the operator's
// rendering and ours whatever the spec and settings are.
func substance(object wire.Object) wire.Object {
	o := object.Echo()
	switch o.Kind() {
	case "ConfigMap":
		o.SetText(canonical(o.Text("data", api.ListenersKey)), "data", api.ListenersKey)
	case "Service":
		o.At("spec").Delete("publishNotReadyAddresses", "clusterIP")
	case "StatefulSet":
		dropDefault(o.At("spec", "template", "spec"), "schedulerName", corev1.DefaultSchedulerName)
		c := mainContainer(o)
		c.Delete("readinessProbe", "livenessProbe", "terminationMessagePolicy")
		for _, mount := range c.Items("volumeMounts") {
			mount.Delete("readOnly")
		}
		for _, variable := range c.Items("env") {
			dropDefault(variable.At("valueFrom", "fieldRef"), "apiVersion", "v1")
		}
		args := &structpb.ListValue{}
		for _, arg := range substantialArgs(texts(c, "args")) {
			args.Values = append(args.Values, wire.NewText(arg))
		}
		c.Set(structpb.NewListValue(args), "args")
	}
	return o
}

// substantialArgs keeps the order only among repeats of one flag, where it counts.
func substantialArgs(args []string) []string {
	name := func(arg string) string {
		name, _, _ := strings.Cut(arg, "=")
		return name
	}
	var kept []string
	for _, arg := range args {
		switch name, value, valued := strings.Cut(arg, "="); {
		case name == "--helm-chart-version" || strings.HasPrefix(name, "--segment-"):
		case valued:
			kept = append(kept, name+"="+canonical(value))
		default:
			kept = append(kept, arg)
		}
	}
	slices.SortStableFunc(kept, func(a, b string) int { return strings.Compare(name(a), name(b)) })
	return kept
}
