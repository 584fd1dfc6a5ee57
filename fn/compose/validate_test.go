package compose_test

import (
	"strings"
	"testing"

	"github.com/function-materialize/function-materialize/fn/compose"
)

// secret stands in each value that no error may quote.
const secret = "hunter2"

// refusedAt expects a spec to be refused at these paths under spec, and nowhere else.
func refusedAt(t *testing.T, spec string, want ...string) {
	t.Helper()
	errs, _ := instance(t, spec, "").Validate()
	var got []string
	for _, err := range errs {
		got = append(got, strings.TrimPrefix(err.Field, "spec."))
		if strings.Contains(err.Error(), secret) {
			t.Errorf("A value is quoted: %v", err)
		}
	}
	same(t, spec[:min(len(spec), 200)], want, got)
}

func TestRefusals(t *testing.T) {
	for spec, path := range map[string]string{
		"environmentdImageRef: environmentd@sha256:ab":                        "environmentdImageRef",
		"environmentdVersion: v26.1.0":                                        "environmentdImageRef",
		"authenticatorKind: Kerberos":                                         "authenticatorKind",
		"backendSecretName: ''":                                               "backendSecretName",
		"serviceAccountName: A":                                               "serviceAccountName",
		"imagePullSecrets: [{}]":                                              "imagePullSecrets[0].name",
		"balancerdReplicas: -1":                                               "balancerdReplicas",
		"podLabels: {a: b c}":                                                 "podLabels[a]",
		"podLabels: {materialize.cloud/app: console}":                         "podLabels[materialize.cloud/app]",
		"podLabels: {cluster.environmentd.materialize.cloud/generation: a}":   "podLabels[cluster.environmentd.materialize.cloud/generation]",
		"podAnnotations: {materialize.cloud/generation: a}":                   "podAnnotations[materialize.cloud/generation]",
		"podAnnotations: {a=b: c}":                                            "podAnnotations",
		"commonMetadata: {annotations: {materialize.cloud/go: a}}":            "commonMetadata.annotations[materialize.cloud/go]",
		"commonMetadata: {labels: {crossplane.io/composite: a}}":              "commonMetadata.labels[crossplane.io/composite]",
		"{systemParameters: {}, systemParameterConfigmapName: a}":             "systemParameters",
		image("v26.0.0") + "systemParameters: {}":                             "systemParameters",
		"consoleResourceRequirements: {requests: {cpu: 2}, limits: {cpu: 1}}": "consoleResourceRequirements.requests[cpu]",
		"clusterd: {tolerations: [{operator: Exists, value: a}]}":             "clusterd.tolerations[0].value",

		"environmentdExtraArgs: [--a, --deploy-generation=9]":                                           "environmentdExtraArgs[1]",
		"environmentdExtraArgs: [--metadata-backend-url, " + secret + "]":                               "environmentdExtraArgs[0]",
		"environmentdExtraArgs: [$(FLAG)]":                                                              "environmentdExtraArgs[0]",
		"environmentdExtraArgs: ['--$(FLAG)=9']":                                                        "environmentdExtraArgs[0]",
		"environmentdExtraArgs: ['--']":                                                                 "environmentdExtraArgs[0]",
		"environmentdExtraArgs: [--orchestrator-kubernetes-service-label, materialize.cloud/name=a]":    "environmentdExtraArgs[0]",
		"environmentdExtraArgs: [--sentry-dsn=a, --sentry-dsn, " + secret + "]":                         "environmentdExtraArgs[1]",
		"environmentdExtraArgs: ['" + parameter + "a=1;b=1', '" + parameter + "b=" + secret + "']":      "environmentdExtraArgs[1]",
		"environmentdExtraEnv: [{name: MZ_DEPLOY_GENERATION, value: " + secret + "}]":                   "environmentdExtraEnv[0].name",
		"environmentdExtraEnv: [{name: A, value: b}, {name: A, value: " + secret + "}]":                 "environmentdExtraEnv[1]",
		"environmentdExtraEnv: [{name: A, value: " + secret + ", valueFrom: {secretKeyRef: {key: a}}}]": "environmentdExtraEnv[0]",
		"rolloutChecks: [{name: a, image: b, env: [{name: MZ_HOST}]}]":                                  "rolloutChecks[0].env[0].name",

		"consoleExternalCertificateSpec: {issuerRef: {name: a}}":                            "consoleExternalCertificateSpec.dnsNames",
		"balancerdExternalCertificateSpec: {privateKeySize: 2048}":                          "balancerdExternalCertificateSpec.privateKeySize",
		"internalCertificateSpec: {privateKeyAlgorithm: RSA, privateKeySize: 1024}":         "internalCertificateSpec.privateKeySize",
		"internalCertificateSpec: {renewBefore: 30d}":                                       "internalCertificateSpec.renewBefore",
		"console: {service: {type: LoadBalancer}}":                                          "console.service.type",
		"console: {service: {loadBalancerClass: a}}":                                        "console.service",
		"console: {strategy: {type: Recreate, rollingUpdate: {}}}":                          "console.strategy.rollingUpdate",
		"console: {strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}}":           "console.strategy.rollingUpdate",
		"console: {strategy: {rollingUpdate: {maxSurge: many}}}":                            "console.strategy.rollingUpdate.maxSurge",
		"console: {strategy: {rollingUpdate: {maxUnavailable: 101%}}}":                      "console.strategy.rollingUpdate.maxUnavailable",
		"console: {podTemplate: {metadata: {labels: {app: a}}}}":                            "console.podTemplate.metadata.labels[app]",
		"console: {files: {/etc/../a: " + secret + "}}":                                     "console.files",
		"environmentd: {files: {/listeners/listeners.json: a}}":                             "environmentd.files[/listeners/listeners.json]",
		"environmentd: {files: {/a: b, /a/b: c}}":                                           "environmentd.files[/a/b]",
		"network: {sql: [{}]}":                                                              "network.sql[0]",
		"network: {http: [{ipBlock: {cidr: 10.0.0.0/8, except: [11.0.0.0/16]}}]}":           "network.http[0].ipBlock.except[0]",
		"network: {metrics: [{podSelector: {matchExpressions: [{key: a, operator: In}]}}]}": "network.metrics[0].podSelector.matchExpressions[0].values",
		"network: {egress: [{ports: [{port: 90, endPort: 80}]}]}":                           "network.egress[0].ports[0].endPort",
	} {
		refusedAt(t, spec, path)
	}
}

func TestRepeatsAndReferencesPass(t *testing.T) {
	refusedAt(t, "environmentdExtraArgs: [--log-format=text, --log-format, text, --cors-allowed-origin=a, --cors-allowed-origin=b, --frontegg-jwk, $(KEY), --frontegg-tenant=$(TENANT)]")
	refusedAt(t, template("environmentd", "serviceAccountName: main, containers: [{name: environmentd, env: [{name: AWS_REGION, value: kind}]}]"))
}

func TestPodTemplateConflicts(t *testing.T) {
	main := func(fields string) string { return "containers: [{name: environmentd, " + fields + "}]" }
	for patch, path := range map[string]string{
		"containers: [{name: a, image: a}, {name: a, image: b}]":                   ".containers[1].name",
		"initContainers: [{name: a, image: a}], containers: [{name: a, image: b}]": ".containers[0].name",
		"initContainers: [{name: environmentd, image: a}]":                         ".initContainers[0].name",
		"containers: [{name: materialize}]":                                        ".containers[0].image",
		"containers: null":                                                         "",
		"volumes: [{name: a}, {name: a}]":                                          ".volumes[1].name",
		"volumes: [{name: license-key, emptyDir: {}}]":                             ".volumes[0]",
		"volumes: null": ".volumes",
		"volumes: [{name: a, emptyDir: {sizeLimit: 1GB}}]": ".volumes[0].emptyDir.sizeLimit",
		"nodeSelecter: {}":                               ".nodeSelecter",
		"nodeSelector: {a: true}":                        ".nodeSelector",
		"$patch: replace":                                ".$patch",
		"serviceAccountName: other":                      ".serviceAccountName",
		"automountServiceAccountToken: false":            ".automountServiceAccountToken",
		"hostNetwork: true":                              ".hostNetwork",
		"activeDeadlineSeconds: 60":                      ".activeDeadlineSeconds",
		main("image: other"):                             ".containers[0].image",
		main("args: [" + secret + "]"):                   ".containers[0].args",
		main("command: [sh]"):                            ".containers[0].command",
		main("volumeMounts: [{name: a, mountPath: /a}]"): ".containers[0].volumeMounts[0].name",
		main("volumeMounts: [{name: license-key, mountPath: /listeners}]"):         ".containers[0].volumeMounts[0]",
		main("volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /a}]"): ".containers[0].volumeMounts[1].mountPath",
		main("env: [{name: A, value: a}, {name: A, value: " + secret + "}]"):       ".containers[0].env[1].name",
		main("env: [{name: AWS_REGION, value: " + secret + "}]"):                   ".containers[0].env[0]",
		main("env: [{name: MZ_ENVIRONMENT_ID, value: a}]"):                         ".containers[0].env[0].name",
		main("ports: [{containerPort: 6875, name: other}]"):                        ".containers[0].ports[0]",
		main("resources: {limits: {memory: 4GB}}"):                                 ".containers[0].resources.limits.memory",
		main("resources: {limits: {memory: 1Gi}}"):                                 ".containers[0].resources.requests[memory]",
		main("startupProbe: {failureThreshold: 60}"):                               ".containers[0].startupProbe",
	} {
		refusedAt(t, template("environmentd", patch), "environmentd.podTemplate.spec"+path)
	}
	// A Jobs' template must fit each of them, whichever exist today.
	refusedAt(t, template("jobs", "volumes: [{name: scripts, emptyDir: {}}]"), "jobs.podTemplate.spec.volumes[0]")
	refusedAt(t, template("jobs", "containers: [{name: job, volumeMounts: [{name: password, mountPath: /a}]}]"), "jobs.podTemplate.spec.containers[0].volumeMounts[0].name")
	refusedAt(t, template("console", "serviceAccountName: "+prefix+"handoff"), "console.podTemplate.spec.serviceAccountName")
}

func TestAuthenticatorNeedsItsVersion(t *testing.T) {
	for kind, tags := range map[string][2]string{"Password": {"v0.146.9", "v0.147.0"}, "Sasl": {"v0.158.9", "v0.159.0"}, "Oidc": {"v26.11.9", "v26.12.0"}} {
		refusedAt(t, image(tags[0])+"authenticatorKind: "+kind, "authenticatorKind")
		refusedAt(t, image(tags[1])+"authenticatorKind: "+kind)
	}
}

func TestSizeLimits(t *testing.T) {
	text := func(size int) string { return strings.Repeat("a", size) }
	for path, sized := range map[string]func(over int) string{
		"console.files": func(over int) string {
			return "environmentd: {files: {/a: a}}\nconsole: {files: {/a: " + text(compose.MaxFilesSize-1+over) + "}}"
		},
		"systemParameters": func(over int) string {
			return "systemParameters: {a: " + text(compose.MaxParametersSize-len(`{"a":""}`)+over) + "}"
		},
		"jobs.podTemplate.spec": func(over int) string {
			return template("jobs", "hostname: "+text(compose.MaxTemplateSize-len(`{"hostname":""}`)+over))
		},
	} {
		refusedAt(t, sized(0))
		refusedAt(t, sized(1), path)
	}
}
