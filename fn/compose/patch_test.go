package compose_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	psaapi "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
	"pgregory.net/rapid"
)

// template gives a component's pod template a spec.
func template(component, podSpec string) string {
	return component + ": {podTemplate: {spec: {" + podSpec + "}}}\n"
}

func TestPodTemplateMerges(t *testing.T) {
	const restricted = "{runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}"
	cases := map[string]struct{ reason, component, patch, want string }{
		"Sidecar": {
			"The main container stays first, and an added one is restricted.", "environmentd", "containers: [{name: proxy, image: p}], initContainers: [{name: wait, image: w}]",
			"{containers: [{name: environmentd}, {name: proxy, terminationMessagePolicy: FallbackToLogsOnError, securityContext: " + restricted + "}], initContainers: [{securityContext: " + restricted + "}]}",
		},
		"RootSidecar": {
			"What it says stands, and the rest is restricted.", "balancerd", "containers: [{name: a, image: a, securityContext: {runAsUser: 0, capabilities: {add: [NET_ADMIN]}}}]",
			"containers: [{}, {securityContext: {runAsNonRoot: null, allowPrivilegeEscalation: false, capabilities: {add: [NET_ADMIN], drop: [ALL]}}}]",
		},
		"PrivilegedSidecar": {
			"The API server refuses it without escalation.", "balancerd", "containers: [{name: a, image: a, securityContext: {privileged: true}}]",
			"containers: [{}, {securityContext: {allowPrivilegeEscalation: null, capabilities: null}}]",
		},
		"Variables": {
			"Ours come first, so that the owner's can refer to them.", "console", "containers: [{name: console, env: [{name: A, value: $(MZ_ENDPOINT)}], envFrom: [{secretRef: {name: s}}]}]",
			"containers: [{env: [{name: MZ_ENDPOINT}, {name: MZ_NGINX_LISTENER_CONFIG}, {name: A}], envFrom: [{secretRef: {name: s}}]}]",
		},
		"Volume": {
			"It joins ours.", "console", "volumes: [{name: a, emptyDir: {}}], containers: [{name: console, volumeMounts: [{name: a, mountPath: /a}]}]",
			"{volumes: [{name: app-config}, {name: a}], containers: [{volumeMounts: [{name: a}, {name: app-config}]}]}",
		},
		"ProbeTiming": {
			"One field changes, and the check stays.", "environmentd", "containers: [{name: environmentd, livenessProbe: {failureThreshold: 60}}]",
			"containers: [{livenessProbe: {failureThreshold: 60, periodSeconds: 10, tcpSocket: {port: 6875}}}]",
		},
		"ProbeHandler": {
			"A probe may have only one.", "environmentd", "containers: [{name: environmentd, readinessProbe: {httpGet: {path: /api/readyz, port: 6878}}}]",
			"containers: [{readinessProbe: {httpGet: {port: 6878}, tcpSocket: null}}]",
		},
		"Tolerations": {
			"The owner's replace the fleet's, and a lost node is still left quickly.", "environmentd", "tolerations: [{key: a}, {key: node.kubernetes.io/unreachable, tolerationSeconds: 5}]",
			"tolerations: [{key: node.kubernetes.io/not-ready}, {key: a}, {tolerationSeconds: 5}]",
		},
		"AssignedUser": {
			"null removes a field, for clusters that assign their own ids.", "environmentd", "securityContext: {runAsUser: null, fsGroup: 1000}",
			"securityContext: {runAsUser: null, runAsGroup: 999, fsGroup: 1000}",
		},
		"Spreading": {
			"Constraints merge by their key.", "balancerd", "topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule}]",
			"topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]",
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			in := accepted(t, template(tc.component, tc.patch), "environmentd: {tolerations: [{key: fleet}]}")
			holds(t, tc.reason, tc.want, pods(in)[tc.component].Spec)
		})
	}
}

func TestJobsTemplateReachesEachOfOurJobs(t *testing.T) {
	in := accepted(t, everyJob+eksRoleA+vaultSecrets+"imagePullSecrets: [{name: own}]\njobs: {image: own, podTemplate: {spec: {nodeSelector: {a: b}}}}", "job: {image: fleet, imagePullSecrets: [{name: fleet}]}")
	all := pods(in)
	for _, name := range []string{"handoff", "setup", "canary", "secret"} {
		holds(t, name, "{nodeSelector: {a: b}, containers: [{image: own}], imagePullSecrets: [{name: fleet}, {name: own}]}", all[name].Spec)
	}
	holds(t, "A check has its own template.", "{nodeSelector: null, imagePullSecrets: [{name: own}]}", all["check"].Spec)
}

func TestInlineFiles(t *testing.T) {
	mounted := func(component, content string) (name string) {
		in := accepted(t, component+": {files: {/etc/b: other, /etc/a: "+content+"}}", "")
		pod := pods(in)[component].Spec
		name = pod.Volumes[slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == "inline-files" })].ConfigMap.Name
		files, got := find[*corev1.ConfigMap](everything(in), strings.TrimPrefix(name, prefix)), map[string]string{}
		for _, m := range pod.Containers[0].VolumeMounts {
			if m.Name == "inline-files" {
				got[m.MountPath] = files.Data[m.SubPath]
			}
		}
		same(t, component+"'s files", map[string]string{"/etc/a": content, "/etc/b": "other"}, got)
		return name
	}
	for _, component := range []string{"environmentd", "balancerd", "console"} {
		if name := mounted(component, "one"); name == mounted(component, "two") {
			t.Errorf("%s does not change with its content", name)
		}
	}
}

func TestEveryPodIsRestricted(t *testing.T) {
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	must(t, err)
	const added = "containers: [{name: proxy, image: p}], initContainers: [{name: wait, image: w}]"
	features := []string{
		passwords, allTLS, everyJob, gkeAccount, vaultKeys, "systemParameters: {}\n",
		template("environmentd", added), template("balancerd", added), template("console", added), template("jobs", added),
	}
	seen := map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		spec := strings.Join(rapid.SliceOfDistinct(rapid.SampledFrom(features), rapid.ID).Draw(t, "features"), "")
		for name, pod := range pods(accepted(t, spec, "")) {
			seen[name] = true
			level := psaapi.LevelVersion{Level: psaapi.LevelRestricted, Version: psaapi.LatestVersion()}
			if verdict := policy.AggregateCheckResults(evaluator.EvaluatePod(level, &pod.ObjectMeta, &pod.Spec)); !verdict.Allowed {
				t.Errorf("%s: %s", name, verdict.ForbiddenDetail())
			}
		}
	})
	same(t, "The pods that were judged", []string{"balancerd", "canary", "check", "console", "environmentd", "handoff", "secret", "setup"}, slices.Sorted(maps.Keys(seen)))
}

func TestSparingTheContainersChangesNothing(t *testing.T) {
	fields := []string{
		"nodeSelector: {a: b}", "tolerations: [{key: a}]", "securityContext: {runAsUser: null}",
		"volumes: [{name: a, emptyDir: {}}]", "initContainers: [{name: wait, image: w}]",
	}
	rapid.Check(t, func(t *rapid.T) {
		component := rapid.SampledFrom([]string{"environmentd", "balancerd", "console"}).Draw(t, "component")
		patch := strings.Join(rapid.SliceOfNDistinct(rapid.SampledFrom(fields), 1, -1, rapid.ID).Draw(t, "fields"), ", ")
		encoded := func(patch string) string {
			text, err := json.Marshal(pods(accepted(t, passwords+allTLS+template(component, patch), ""))[component])
			must(t, err)
			return string(text)
		}
		same(t, "The pod", encoded(patch+", containers: [{name: "+component+"}]"), encoded(patch))
	})
}
