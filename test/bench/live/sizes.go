package live

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The sizes of instance.
const (
	Smallest = "smallest"
	Full     = "full"
	Tenfold  = "tenfold"
)

// everyFeature leaves out only cloud identity and the secret provider, which need a cloud.
const everyFeature = `authenticatorKind: Password
generateSystemPassword: true
connectionSecretName: connection
deletionProtection: true
internalCertificateSpec: {issuerRef: {name: rig}}
balancerdExternalCertificateSpec: {dnsNames: [sql.example.com], issuerRef: {name: rig}}
consoleExternalCertificateSpec: {dnsNames: [console.example.com], issuerRef: {name: rig}}
environmentdResourceRequirements: {requests: {cpu: "2", memory: 8Gi}, limits: {memory: 8Gi}}
imagePullSecrets: [{name: registry}]
rolloutWindow: {schedule: "0 * * * *", duration: 2h, timeZone: Europe/Berlin}
setup: [{name: schemas, sql: "CREATE SCHEMA app; CREATE TABLE app.orders (id bigint, total numeric)"}]
rolloutSoak: 1s
rolloutChecks: [{name: smoke, image: example.com/smoke-check:v1}]
network:
  policy: DenyByDefault
  publicEgress: true
  sql: [{namespaceSelector: {matchLabels: {team: data}}}]
  http: [{ipBlock: {cidr: 10.0.0.0/8}}]
  metrics: [{namespaceSelector: {matchLabels: {team: monitoring}}}]
clusterd: {nodeSelector: {pool: compute}, tolerations: [{key: compute, operator: Exists}]}
balancerd: {service: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8]}}
console: {podTemplate: {spec: {nodeSelector: {pool: web}}}}
jobs: {podTemplate: {metadata: {labels: {sidecar: none}}}}
`

// Spec returns the fields that a size adds to rig.Manifest.
func Spec(size string) string {
	switch size {
	case Full:
		return everyFeature + bulk(1)
	case Tenfold:
		return everyFeature + bulk(10)
	}
	return ""
}

// bulk returns so many times the usual labels, arguments, variables, parameters and
// file sizes. They are random, so that the function cannot be tuned to them.
func bulk(times int) string {
	entries := func(usual int, format string) string {
		list := make([]string, usual*times)
		for i := range list {
			list[i] = fmt.Sprintf(format, word(10), word(16))
		}
		return strings.Join(list, ", ")
	}
	const pair = "example.com/%s: v%s"
	return fmt.Sprintf(`commonMetadata: {labels: {%s}, annotations: {%s}}
podLabels: {%s}
podAnnotations: {%s}
environmentdExtraArgs: [%s]
environmentdExtraEnv: [%s]
systemParameters: {%s}
environmentd: {files: {/etc/extra/notes.txt: %s}, podTemplate: {spec: {tolerations: [%s]}}}
`,
		entries(3, pair), entries(2, pair), entries(3, pair), entries(2, pair),
		entries(4, "--system-parameter-default=%s=%s"), entries(3, "{name: X_%s, value: v%s}"), entries(4, "p_%s: v%s"),
		word(1000*times), entries(1, "{key: k%s, value: v%s}"))
}

func word(length int) string {
	letters := make([]byte, length)
	for i := range letters {
		letters[i] = 'a' + rand.N[byte](26)
	}
	return string(letters)
}

// version returns the release that generation n runs.
func version(n int64) string { return fmt.Sprintf("v26.40.%d", n) }
