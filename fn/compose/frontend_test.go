package compose_test

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
)

func TestFrontEndImages(t *testing.T) {
	const digest = "@sha256:ab"
	for _, tc := range []struct{ spec, values, balancerd, console string }{
		{"environmentdImageRef: materialize/environmentd:v26.30.1", "", "materialize/balancerd:v26.30.1", "materialize/console:v26.43.0"},
		{"environmentdImageRef: r.example:443/mz/environmentd:v26.30.1", "", "r.example:443/mz/balancerd:v26.30.1", "r.example:443/mz/console:v26.43.0"},
		{"environmentdImageRef: environmentd:v26.30.1" + digest, "", "materialize/balancerd:v26.30.1", "materialize/console:v26.43.0"},
		{"{environmentdImageRef: mz/environmentd" + digest + ", environmentdVersion: v26.30.1}", "", "mz/balancerd:v26.30.1", "mz/console:v26.43.0"},
		{"", "{operator: {image: {tag: v1}}, console: {imageTagMapOverride: {v26.30.1: v2}}}", "materialize/balancerd:v26.30.0", "materialize/console:v1"},
		{"", "console: {imageTagMapOverride: {v26.30.0: v2}}", "materialize/balancerd:v26.30.0", "materialize/console:v2"},
		{"{balancerd: {image: b}, console: {image: c}}", "", "b", "c"},
	} {
		all := pods(accepted(t, tc.spec, tc.values))
		same(t, tc.spec+tc.values, []string{tc.balancerd, tc.console}, []string{all["balancerd"].Spec.Containers[0].Image, all["console"].Spec.Containers[0].Image})
	}
}

func TestFrontEndsFollowTheServingGeneration(t *testing.T) {
	serving := firstGeneration(accepted(t, "", ""))
	next := accepted(t, image("v26.31.0")+passwords+"internalCertificateSpec: {issuerRef: {name: ca}}\nbalancerd: {service: {type: LoadBalancer}}", "")
	same(t, "Nothing changes, and nothing is exposed, while the generation without passwords serves.", accepted(t, "", "").FrontEnds(serving), next.FrontEnds(serving))
}

func TestDeployment(t *testing.T) {
	cases := map[string]struct{ reason, spec, values, name, want string }{
		"Replicas":   {"None is a number.", "consoleReplicas: 0", "", "console", "replicas: 0"},
		"Autoscaled": {"The count is not ours.", "{balancerdReplicas: 3, balancerd: {autoscaled: true}}", "", "balancerd", "replicas: null"},
		"Recreate":   {"It has no bounds.", "balancerd: {strategy: {type: Recreate}}", "", "balancerd", "strategy: {type: Recreate, rollingUpdate: null}"},
		"OneBound": {
			"The other keeps its default.", "balancerd: {strategy: {rollingUpdate: {maxUnavailable: 0}}}", "", "balancerd",
			"strategy: {rollingUpdate: {maxSurge: 100%, maxUnavailable: 0}}",
		},
		"PodLabels": {"They are for environmentd and clusterd.", "podLabels: {a: b}", "", "console", "template: {metadata: {labels: {a: null}}}"},
		"Placement": {
			"Each has its own, and nothing is added.", "consoleResourceRequirements: {limits: {cpu: 1}}",
			"{schedulerName: s, operator: {image: {pullPolicy: Always}}, console: {nodeSelector: {a: b}, tolerations: [{key: web}]}, balancerd: {affinity: {podAffinity: {}}}}", "console",
			"template: {spec: {schedulerName: s, nodeSelector: {a: b}, tolerations: [{key: web}], affinity: null, containers: [{imagePullPolicy: Always, resources: {requests: null}}]}}",
		},
		"PlainConsole": {
			"Without certificates both hops are HTTP.", "", "operator: {args: {consoleHttpPort: 8000, balancerdHttpPort: 8001}}", "console",
			`template: {spec: {containers: [{startupProbe: {httpGet: {port: 8000, scheme: HTTP}}, env: [{value: "http://` + prefix + `balancerd.ns.svc.cluster.local:8001"}, {value: "listen 8000;"}]}]}}`,
		},
		"BalancerdSettings": {
			"The owner's ConfigMap is mounted whole, so that edits arrive.", image("v26.44.0") + "balancerdConfigmapName: own", "", "balancerd",
			`template: {spec: {volumes: [{name: dynamic-config, configMap: {name: own, optional: false, defaultMode: null, items: [{key: config.json, path: config.json}]}}],
  containers: [{volumeMounts: [{mountPath: /etc/balancerd, subPath: null, readOnly: true}]}]}}`,
		},
		"BalancerdTooOld": {"A flag that it does not know would stop it.", "balancerdConfigmapName: own", "", "balancerd", "template: {spec: {volumes: null}}"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			holds(t, tc.reason, tc.want, find[*appsv1.Deployment](everything(accepted(t, tc.spec, tc.values)), tc.name).Spec)
		})
	}
}

func TestBalancerdWithoutTLS(t *testing.T) {
	args := pods(accepted(t, image("v26.44.0")+"balancerdConfigmapName: own", ""))["balancerd"].Spec.Containers[0].Args
	same(t, "What follows the addresses", []string{"--config-sync-file-path=/etc/balancerd/config.json", "--config-sync-loop-interval=1s", "--tls-mode=disable"}, args[6:])
}

func TestDisabledFrontEndsLeaveNothing(t *testing.T) {
	for _, o := range everything(accepted(t, allTLS+"balancerd: {service: {}}", "{balancerd: {enabled: false}, console: {enabled: false}}")) {
		if strings.Contains(o.GetName(), "balancerd") || strings.Contains(o.GetName(), "console") {
			t.Errorf("%T %s is composed", o, o.GetName())
		}
	}
}

func TestExternalService(t *testing.T) {
	external := func(service string) *corev1.Service {
		return find[*corev1.Service](everything(accepted(t, passwords+"balancerd: {service: "+service+"}", "")), "balancerd-external")
	}
	holds(t, "It has an address of its own.", "spec: {type: ClusterIP, clusterIP: null, selector: {materialize.cloud/name: "+prefix+"balancerd}}", external("{}"))
	holds(t, "A load balancer leads to the clients' ports only.",
		"{metadata: {annotations: {a: b}}, spec: {type: LoadBalancer, loadBalancerClass: nlb, loadBalancerSourceRanges: [10.0.0.0/8], ports: [{port: 6876}, {port: 6875}]}}",
		external("{type: LoadBalancer, annotations: {a: b}, loadBalancerClass: nlb, loadBalancerSourceRanges: [10.0.0.0/8]}"))

	names := map[string]bool{}
	for _, class := range []string{"''", "a", "b"} {
		names[external("{type: LoadBalancer, loadBalancerClass: "+class+"}").Name] = true
	}
	same(t, "A class cannot be edited, so each has its own Service.", 3, len(names))
}

func TestCertificates(t *testing.T) {
	const fleet = `tls: {defaultCertificateSpecs: {
  internal: {issuerRef: {name: fleet}, dnsNames: [fleet], duration: 10h, secretTemplate: {labels: {a: fleet}}},
  consoleExternal: {issuerRef: {name: fleet}, dnsNames: [fleet]}}}`
	cases := map[string]struct{ reason, spec, values, name, want string }{
		"NamesAlone": {"Only an issuer turns TLS on.", "consoleExternalCertificateSpec: {dnsNames: [a]}", "", "console", "null"},
		"Fleet":      {"An instance cannot turn it off.", "consoleExternalCertificateSpec: {}", fleet, "console", "spec: {issuerRef: {name: fleet}, dnsNames: [fleet]}"},
		"FieldByField": {
			"Lists and maps are taken whole.", "internalCertificateSpec: {dnsNames: [own], renewBefore: 1h, secretTemplate: {labels: {materialize.cloud/organization-name: own}}}", fleet, "environmentd",
			"spec: {issuerRef: {name: fleet}, duration: 10h, renewBefore: 1h, secretTemplate: {labels: {a: null, materialize.cloud/organization-name: main}}, dnsNames: [own, " +
				prefix + "environmentd, " + prefix + "environmentd.ns.svc.cluster.local]}",
		},
		"RSA":     {"Its default size is one that it can have.", "consoleExternalCertificateSpec: {privateKeyAlgorithm: RSA}", fleet, "console", "spec: {privateKey: {algorithm: RSA, size: 4096}}"},
		"ECDSA":   {"A size is kept.", "consoleExternalCertificateSpec: {privateKeySize: 384}", fleet, "console", "spec: {privateKey: {algorithm: ECDSA, size: 384}}"},
		"Ed25519": {"It has no size.", "internalCertificateSpec: {privateKeySize: 384}", fleet, "environmentd", "spec: {privateKey: {algorithm: Ed25519, size: null}}"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			shared := accepted(t, tc.spec, tc.values).Shared([]api.Generation{})
			holds(t, tc.reason, tc.want, find[compose.Object](shared, tc.name+"-external"))
		})
	}
}
