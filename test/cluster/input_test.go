package cluster

import (
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

func TestBadInputRemovesNothing(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		reason     string
		spoil, fix func(*subject)
		want       api.Reason
		names      string
	}{
		"SecretMissing": {
			reason: "Running pods keep what they were given.",
			spoil:  func(s *subject) { s.kubectl("delete", "secret", rig.BackendSecret) },
			fix:    func(s *subject) { s.setBackend(nil) },
			want:   api.ReasonSecretMissing, names: rig.BackendSecret,
		},
		"KeyMissing": {
			reason: "The message names the key.",
			spoil:  func(s *subject) { s.setBackend(map[string]string{api.SecretKeyPersistURL: ""}) },
			fix:    func(s *subject) { s.setBackend(nil) },
			want:   api.ReasonSecretKeyMissing, names: api.SecretKeyPersistURL,
		},
		"LicenseUnreadable": {
			reason: "A placeholder is not a key.",
			spoil:  func(s *subject) { s.setBackend(map[string]string{api.SecretKeyLicense: "PASTE-KEY-HERE"}) },
			fix:    func(s *subject) { s.setBackend(nil) },
			want:   api.ReasonLicenseUnreadable, names: api.SecretKeyLicense,
		},
		"LicenseMismatch": {
			reason: "A key for another environment cannot change this one's id.",
			spoil: func(s *subject) {
				s.setBackend(map[string]string{api.SecretKeyLicense: rig.LicenseKey(uuid.NewString())})
			},
			fix:  func(s *subject) { s.setBackend(nil) },
			want: api.ReasonLicenseMismatch, names: rig.BackendSecret,
		},
		"InvalidSpec": {
			reason: "The API server cannot judge a schedule, so the function does.",
			spoil:  func(s *subject) { s.patch("spec: {rolloutWindow: {schedule: 'at dawn on any day', duration: 1h}}") },
			fix:    func(s *subject) { s.patch("spec: {rolloutWindow: null}") },
			want:   api.ReasonInvalidSpec, names: "spec.rolloutWindow",
		},
		"InvalidSettings": {
			reason: "Nothing validates a Composition's input but the function.",
			spoil:  func(s *subject) { s.setSettings("environmentd: {nodeSelector: [a, b]}") },
			fix:    func(s *subject) { s.setSettings("") },
			want:   api.ReasonInvalidSettings, names: "nodeSelector",
		},
		"RegionChanged": {
			reason: "The region is part of the name of the stored data.",
			spoil:  func(s *subject) { s.setSettings("operator: {cloudProvider: {region: elsewhere}}") },
			fix:    func(s *subject) { s.setSettings("") },
			want:   api.ReasonIdentityChanged, names: "operator.cloudProvider.region",
		},
		"Downgrade": {
			reason: "An older binary cannot read the catalog.",
			spoil:  func(s *subject) { s.setVersion("v26.1.0") },
			fix:    func(s *subject) { s.setVersion(firstVersion) },
			want:   api.ReasonUpgradeRefused, names: "spec.environmentdImageRef",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			t.Log(tc.reason)
			s := newSubject(t, shared(t))
			s.setSettings("")
			s.install(firstVersion, "")
			s.awaitOnly(1)
			objects, runs := s.identities(), s.runs(1)

			tc.spoil(s)
			s.awaitBlocked(tc.want, tc.names)
			s.reconcile()
			s.awaitReady(true)
			tc.fix(s)
			s.awaitApplied(firstVersion)

			s.same("Objects", objects, s.identities())
			s.same("Containers", runs, s.runs(1))
			s.servedBy(1)
		})
	}
}

func TestInstallWaitsForItsSecret(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	s.kubectl("delete", "secret", rig.BackendSecret)
	s.apply(firstVersion, "")
	s.same("Environment id before the Secret is read", "", s.awaitBlocked(api.ReasonSecretMissing, rig.BackendSecret).EnvironmentID)

	audience := uuid.NewString()
	s.setBackend(map[string]string{api.SecretKeyLicense: rig.LicenseKey(audience)})
	s.same("Environment id", audience, s.awaitApplied(firstVersion).EnvironmentID)
}

func TestBadInputDoesNotHoldUpPromotion(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	release := s.holdUpgrade(api.PhasePromoting)
	s.annotate(api.AnnotationLastKnownGeneration, "several")
	// The refusal itself may not show yet: what the Job says of the held pod comes first.
	s.await(func(status api.Status) bool { return status.RequestedRolloutHash == "" })
	release()
	s.await(func(status api.Status) bool { return status.ActiveGeneration == 2 })
	s.awaitBlocked(api.ReasonInvalidSpec, api.AnnotationLastKnownGeneration)
	s.servedBy(1, 2)
}

func TestDuplicateEnvironmentID(t *testing.T) {
	t.Parallel()
	spec := "environmentId: " + uuid.NewString()
	original := installed(t, spec)
	runs := original.runs(1)

	newcomer := newSubject(t, shared(t))
	newcomer.setBackend(rig.Backend(original.Namespace))
	newcomer.apply(firstVersion, spec)
	newcomer.awaitBlocked(api.ReasonDuplicateEnvironmentID, original.Namespace)
	newcomer.reconcile()
	newcomer.same("The newcomer's StatefulSets", "", newcomer.kubectl("get", "statefulsets", "-o=name"))

	original.same("The original's containers", runs, original.runs(1))
	original.upgrade(secondVersion)
	original.servedBy(1, 2)
}

func TestV1alpha1ToV1(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	old := strings.Replace(rig.Manifest(s.Name, firstVersion, ""), api.APIVersion, api.Group+"/v1alpha1", 1)
	s.kubectl("apply", "-f", s.file(old))
	s.awaitApplied(firstVersion)
	s.startWriter()

	s.kubectl("apply", "-f", s.file(rig.Manifest(s.Name, secondVersion, "")))
	status := s.awaitPhase(api.PhaseWaitingForApproval, api.ReasonWaitingForApproval)
	const removal = `{"spec":{"requestRollout":null}}`
	s.mentions(status.Message, "spec.requestRollout", removal)

	s.kubectl("patch", "materializes.v1."+api.Group, s.Name, "--type=merge", "-p", removal)
	s.awaitApplied(secondVersion)
	s.servedBy(1, 2)
}
