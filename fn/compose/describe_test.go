package compose_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Each edit sets one field of the spec.
var (
	inPlaceEdits = []string{
		"balancerdReplicas: 5",
		"consoleResourceRequirements: {limits: {cpu: 1}}",
		"balancerdConfigmapName: own",
		"consoleExternalCertificateSpec: {issuerRef: {name: a}, dnsNames: [b]}",
		"serviceAccountAnnotations: {a: b}",
		"environmentdScratchVolumeStorageRequirement: 1Gi",
		"rolloutStrategy: ManuallyPromote",
		"rolloutChecks: [{name: a, image: b}]",
		"balancerd: {image: a, autoscaled: true, service: {}, files: {/a: b}, strategy: {type: Recreate}}",
		"console: {podTemplate: {spec: {nodeSelector: {a: b}}}}",
		"jobs: {image: a}",
		"commonMetadata: {labels: {a: b}, annotations: {c: d}}",
		"network: {policy: DenyByDefault}",
		"allowUnauthenticatedExposure: true",
		// These spell out what is there already.
		"authenticatorKind: None",
		"enableRbac: false",
		"environmentdVersion: v26.30.0",
		"forceRollout: 00000000-0000-0000-0000-000000000000",
		"environmentd: {files: {}, podTemplate: {metadata: {}, spec: {}}}",
		"clusterd: {affinity: {}, nodeSelector: {}, tolerations: []}",
		"imagePullSecrets: []",
		"podLabels: {}",
		"systemParameters: null",
		"internalCertificateSpec: {}",
		"environmentdResourceRequirements: {}",
	}
	generationEdits = []string{
		"environmentdImageRef: materialize/environmentd:v26.31.0",
		"backendSecretName: other",
		"authenticatorKind: Password",
		"enableRbac: true",
		"environmentdExtraArgs: [--a]",
		"environmentdExtraEnv: [{name: A}]",
		"environmentdResourceRequirements: {limits: {cpu: 1}}",
		"serviceAccountName: own",
		"podLabels: {a: b}",
		"podAnnotations: {a: b}",
		"systemParameterConfigmapName: own",
		"systemParameters: {}",
		"internalCertificateSpec: {issuerRef: {name: a}}",
		"forceRollout: 00000000-0000-0000-0000-000000000001",
		"imagePullSecrets: [{name: a}]",
		"environmentd: {files: {/a: b}}",
		"environmentd: {podTemplate: {metadata: {labels: {a: b}}}}",
		"environmentd: {podTemplate: {metadata: {annotations: {a: b}}}}",
		"environmentd: {podTemplate: {spec: {nodeSelector: {a: b}}}}",
		"clusterd: {image: a}",
		"clusterd: {nodeSelector: {a: b}}",
		"clusterd: {affinity: {podAffinity: {}}}",
		"clusterd: {tolerations: [{key: a}]}",
		"clusterd: {schedulerName: a}",
	}
)

type generation struct{ Hash, Objects string }

// generationOf applies edits in order. A later one replaces an earlier one of its field.
func generationOf(t tester, edits ...string) generation {
	t.Helper()
	fields := map[string]string{}
	for _, edit := range edits {
		name, _, _ := strings.Cut(edit, ":")
		fields[name] = edit
	}
	in := instance(t, strings.Join(slices.Collect(maps.Values(fields)), "\n"), "")
	return generation{in.Describe().Hash, asJSON(t, in.Generation(1))}
}

func TestHashNeverChanges(t *testing.T) {
	same(t, "Another hash would give every instance a new generation when the function is upgraded.",
		[]string{"1c094fccd284f2fbca2d42ef8384c82c1d2084b9db4999ef44a30d203d5c01c5", "b96f2ee9f16468600d4f0b4023105e76219284d9ff58c5f864481916bf9ea1d0"},
		[]string{generationOf(t).Hash, generationOf(t, generationEdits...).Hash})
}

func TestInstanceKeepsItsGeneration(t *testing.T) {
	plain := generationOf(t)
	for _, edit := range inPlaceEdits {
		same(t, edit, plain, generationOf(t, edit))
	}
	same(t, "System parameters apply live.", generationOf(t, "systemParameters: {}"), generationOf(t, "systemParameters: {a: 1}"))
	same(t, "The certificate is reissued in place.",
		generationOf(t, "internalCertificateSpec: {issuerRef: {name: a}}"), generationOf(t, "internalCertificateSpec: {issuerRef: {name: b}, duration: 1h}"))
}

func TestEditStartsAGeneration(t *testing.T) {
	plain := generationOf(t)
	for _, edit := range generationEdits {
		if edited := generationOf(t, edit); edited.Hash == plain.Hash || edited.Objects == plain.Objects {
			t.Errorf("%s does not change both the hash and the objects", edit)
		}
	}
}

func TestNoEditIsLost(t *testing.T) {
	edit := rapid.SampledFrom(slices.Concat(inPlaceEdits, generationEdits))
	rapid.Check(t, func(t *rapid.T) {
		edits := rapid.SliceOfN(edit, 1, 12).Draw(t, "edits")
		before, after := generationOf(t, edits[:len(edits)-1]...), generationOf(t, edits...)
		if before.Hash == after.Hash {
			same(t, "The objects change, and no rollout would start.", before.Objects, after.Objects)
		}
	})
}

func TestBuildersLeaveTheirInputAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := rapid.SampledFrom(slices.Concat(inPlaceEdits, generationEdits)).Draw(t, "spec")
		const values = "{environmentd: {nodeSelector: {f: g}, tolerations: [{key: f}]}, clusterd: {nodeSelector: {f: g}}, tls: {defaultCertificateSpecs: {internal: {issuerRef: {name: f}, dnsNames: [g]}}}}"
		in := accepted(t, spec, values)
		first := asJSON(t, everything(in))
		same(t, "Settings are shared by a whole fleet.", instance(t, spec, values), in)
		same(t, "A second rendering", first, asJSON(t, everything(in)))
	})
}
