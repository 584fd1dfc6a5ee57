package cluster

import (
	"context"
	"strings"
	"testing"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/rig"
)

func TestEmptyBackendIsNeverPromoted(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	s.tune(2, func(_ context.Context, c *environmentd.Container) { c.Backends = &environmentd.Backends{} })
	s.setVersion(secondVersion)
	status := s.awaitBlocked(api.ReasonOtherCatalog)

	s.patch("spec: {forcePromote: %q}", status.RequestedRolloutHash)
	s.annotate(api.AnnotationForcePromote, status.CandidateID)
	s.reconcile()
	s.same("Phase when forced", api.PhaseApplying, s.awaitBlocked(api.ReasonOtherCatalog).Phase)
	s.same("Selected generation", int64(1), s.selected())

	s.setVersion(firstVersion)
	status = s.awaitApplied(firstVersion)

	// The candidate has deleted the serving generation's clusterd, and status gives the cure.
	s.mentions(strings.Join(status.Warnings, "\n"), "delete pod "+s.id.Pod(1))
	s.kubectl("delete", "pod", s.id.Pod(1))
	s.awaitOnly(1)
	s.servedBy(1)
}

func TestDifferentBackendIsNeverPromoted(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	s.setBackend(rig.Backend(s.Namespace + "-other"))
	s.awaitBlocked(api.ReasonBackendChanged, rig.BackendSecret)
	s.setVersion(secondVersion)
	s.reconcile()
	s.same("Candidate", "", s.awaitBlocked(api.ReasonBackendChanged).CandidateID)

	// The owner vouches for it, wrongly.
	s.annotate(api.AnnotationConfirmBackend, "1")
	s.awaitBlocked(api.ReasonOtherCatalog)
	s.reconcile()
	s.same("Selected generation", int64(1), s.selected())
	s.servedBy(1)
}

func TestNewBackendCredentialsAreNoMove(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	s.setBackend(map[string]string{api.SecretKeyMetadataURL: "postgres://other:rotated@postgres.example.com:5432/" + s.Namespace})
	s.upgrade(secondVersion)
	s.servedBy(1, 2)
}
