package cluster

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/rig"
	"github.com/function-materialize/function-materialize/test/rig/kubelet"
)

func TestApprovalIsForOneCandidate(t *testing.T) {
	t.Parallel()
	s := installed(t, manually)
	s.setVersion(secondVersion)
	first := s.awaitPhase(api.PhaseReadyToPromote, api.ReasonReadyToPromote).CandidateID

	s.setVersion(thirdVersion)
	s.await(func(status api.Status) bool { return status.CandidateID != first })
	s.annotate(api.AnnotationApprove, first)
	second := s.awaitPhase(api.PhaseReadyToPromote, api.ReasonReadyToPromote).CandidateID
	s.reconcile()
	s.same("Phase with another candidate's approval", api.PhaseReadyToPromote, s.status().Phase)

	s.annotate(api.AnnotationApprove, second)
	status := s.awaitApplied(thirdVersion)
	s.same("History", []api.Outcome{api.OutcomePromoted, api.OutcomeSuperseded, api.OutcomePromoted}, outcomes(status))
	s.servedBy(1, 3)
	s.awaitOnly(3)
}

func TestOnlyForceSkipsCatchUp(t *testing.T) {
	t.Parallel()
	s := installed(t, manually)
	s.neverCatchUp(2)
	s.setVersion(secondVersion)
	status := s.await(func(status api.Status) bool { return status.CandidateID != "" })
	s.annotate(api.AnnotationApprove, status.CandidateID)
	s.runs(2)
	s.reconcile()
	s.same("Phase when approved", api.PhaseApplying, s.status().Phase)

	s.patch("spec: {forcePromote: %q}", status.RequestedRolloutHash)
	s.awaitApplied(secondVersion)
	s.servedBy(1, 2)
}

func TestForceByRequest(t *testing.T) {
	t.Parallel()
	s := installed(t, "requestRollout: "+uuid.NewString())
	s.neverCatchUp(2)
	s.setVersion(secondVersion)
	s.awaitPhase(api.PhaseWaitingForApproval, api.ReasonWaitingForApproval)
	s.patch("spec: {requestRollout: %[1]q, forcePromote: %[1]q}", uuid.NewString())
	s.awaitApplied(secondVersion)
	s.servedBy(1, 2)
}

func TestDowntimeStrategy(t *testing.T) {
	t.Parallel()
	s := installed(t, "rolloutStrategy: "+string(api.ImmediatelyPromoteCausingDowntime))
	s.neverCatchUp(2)
	schedule := s.rig.Pods.Inject(kubelet.Unschedulable, s.Namespace, s.id.Pod(2))
	s.setVersion(secondVersion)
	s.awaitGone(func(o *unstructured.Unstructured) bool { return o.GetKind() == "Pod" && generationOf(o.GetName()) == 1 })
	s.awaitReady(false)

	schedule()
	s.awaitApplied(secondVersion)
	s.servedBy(1, 2)
	s.awaitOnly(2)
}

func TestDroppedCandidate(t *testing.T) {
	t.Parallel()
	first := uuid.NewString()
	for name, tc := range map[string]struct {
		reason, spec string
		drop         func(s *subject, candidate string)
		phase        api.Phase
		why          api.Reason
		outcome      api.Outcome
	}{
		"Revert": {
			reason: "Restoring the spec leaves the instance up to date.",
			drop:   func(s *subject, _ string) { s.setVersion(firstVersion) },
			phase:  api.PhaseApplied, why: api.ReasonApplied, outcome: api.OutcomeCancelled,
		},
		"Cancel": {
			reason: "The edit stays pending, and does not start again.",
			drop:   func(s *subject, candidate string) { s.annotate(api.AnnotationCancel, candidate) },
			phase:  api.PhaseWaitingForApproval, why: api.ReasonCancelled, outcome: api.OutcomeCancelled,
		},
		"WithdrawRequest": {
			reason: "This is how the operator's users cancel.",
			spec:   "requestRollout: " + first,
			drop:   func(s *subject, _ string) { s.patch("spec: {requestRollout: %q}", first) },
			phase:  api.PhaseWaitingForApproval, why: api.ReasonWaitingForApproval, outcome: api.OutcomeCancelled,
		},
		"Timeout": {
			reason: "No event marks the deadline, so the function must ask to be called.",
			drop:   func(s *subject, _ string) { s.patch("spec: {rolloutRequestTimeout: 20s}") },
			phase:  api.PhaseFailed, why: api.ReasonRolloutTimeout, outcome: api.OutcomeTimedOut,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			t.Log(tc.reason)
			s := installed(t, tc.spec)
			runs := s.runs(1)
			request := func() {
				if tc.spec != "" {
					s.patch("spec: {requestRollout: %q}", uuid.NewString())
				}
			}
			s.neverCatchUp(2)
			s.setVersion(secondVersion)
			request()
			s.runs(2)

			tc.drop(s, s.status().CandidateID)
			s.awaitPhase(tc.phase, tc.why)
			s.awaitOnly(1)
			s.same("History", []api.Outcome{api.OutcomePromoted, tc.outcome}, outcomes(s.status()))
			s.same("Containers", runs, s.runs(1))

			s.patch("spec: {rolloutRequestTimeout: 1h, forceRollout: %q}", uuid.NewString())
			request()
			s.servedBy(1, 3)
		})
	}
}

func TestEditAfterCommitWaitsItsTurn(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	release := s.holdUpgrade(api.PhasePromoting)
	candidate := s.status().CandidateID
	s.annotate(api.AnnotationCancel, candidate)
	s.setVersion(thirdVersion)
	s.reconcile()
	s.same("Candidate", candidate, s.status().CandidateID)

	release()
	status := s.awaitApplied(thirdVersion)
	s.same("History", []api.Outcome{api.OutcomePromoted, api.OutcomePromoted, api.OutcomePromoted}, outcomes(status))
	s.servedBy(1, 2, 3)
}

func TestSettingsChangeRestartsNothing(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	s.setSettings("")
	s.install(firstVersion, "")
	runs := s.runs(1)

	s.setSettings("environmentd: {nodeSelector: {pool: databases}}")
	status := s.awaitPhase(api.PhaseWaitingForApproval, api.ReasonWaitingForApproval)
	s.mentions(fmt.Sprint(status.PendingChanges), "nodeSelector")
	s.reconcile()
	s.same("Containers", runs, s.runs(1))

	s.annotate(api.AnnotationForceRollout, "now")
	s.await(func(status api.Status) bool { return status.ActiveGeneration == 2 })
	s.awaitApplied(firstVersion)
	s.same("Pool", "databases", s.kubectl("get", "pod", s.id.Pod(2), "-o=jsonpath={.spec.nodeSelector.pool}"))
	s.servedBy(1, 2)
}

func TestSuspend(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	release := s.holdUpgrade(api.PhasePromoting)
	s.patch("spec: {suspend: true}")
	s.setVersion(thirdVersion)
	release()
	s.same("Version once the commit has finished", secondVersion, s.awaitPhase(api.PhaseSuspended, api.ReasonSuspended).Version)
	s.awaitOnly(2)

	s.kubectl("delete", "service", s.id.PublicService())
	s.kubectl("wait", "--for=create", "service", s.id.PublicService(), "--timeout="+rig.Patience.String())

	s.patch("spec: {suspend: false}")
	s.awaitApplied(thirdVersion)
	s.servedBy(1, 2, 3)
}

func TestHibernate(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	s.patch("spec: {hibernate: true}")
	s.awaitPhase(api.PhaseHibernated, api.ReasonHibernated)
	s.awaitGone(func(o *unstructured.Unstructured) bool { return o.GetKind() == "Pod" })
	s.awaitReady(false)

	s.patch("spec: {hibernate: false}")
	s.awaitApplied(firstVersion)
	s.awaitOnly(1)
	s.servedBy(1)
}

func TestWindow(t *testing.T) {
	t.Parallel()
	opens := time.Now().UTC().Add(12 * time.Hour).Truncate(time.Hour)
	s := installed(t, fmt.Sprintf("rolloutWindow: {schedule: '0 %d * * *', duration: 1h}", opens.Hour()))
	s.setVersion(secondVersion)
	status := s.awaitPhase(api.PhaseWaitingForWindow, api.ReasonWaitingForWindow)
	s.same("Next window", opens, status.NextWindow.UTC())
	s.same("Candidate", "", status.CandidateID)

	s.patch("spec: {rolloutWindow: {duration: 20h}}")
	s.awaitApplied(secondVersion)
	s.servedBy(1, 2)
}

func TestRestartBeginsSoakAgain(t *testing.T) {
	t.Parallel()
	const soak = 8 * time.Second
	s := installed(t, "rolloutSoak: 1h")
	var caughtUp, promoted atomic.Int64
	s.tune(2, func(_ context.Context, c *environmentd.Container) {
		c.OnEvent = func(e environmentd.Event) {
			if at := map[environmentd.EventKind]*atomic.Int64{environmentd.EventReadyToPromote: &caughtUp, environmentd.EventPromoting: &promoted}[e.Kind]; at != nil {
				at.Store(e.At.UnixNano())
			}
		}
	})
	s.setVersion(secondVersion)
	first := s.awaitPhase(api.PhaseReadyToPromote, api.ReasonSoaking).Record.Candidate

	time.Sleep(soak) // The first boot has now soaked for long enough, should it still count.
	s.kill(s.id.Pod(2))
	s.await(func(status api.Status) bool {
		return status.Reason == api.ReasonSoaking && status.Record.Candidate.Boot != first.Boot
	})
	s.patch("spec: {rolloutSoak: %s}", soak)
	s.awaitApplied(secondVersion)
	if soaked := time.Duration(promoted.Load() - caughtUp.Load()); soaked < soak {
		t.Errorf("The second boot was promoted after %s, want %s", soaked, soak)
	}
	s.servedBy(1, 2)
}

func TestChecks(t *testing.T) {
	t.Parallel()
	s := installed(t, "rolloutChecks: [{name: read-only, image: example.com/read-only-check:v1}]")
	var mended atomic.Bool
	// It passes only against a server that refuses writes, as a candidate does.
	s.rig.Pods.Register("read-only-check", func(ctx context.Context, c *kubelet.Container) int {
		conn, err := s.rig.Dial(ctx, "tcp", net.JoinHostPort(c.Env["MZ_HOST"], c.Env["MZ_SQL_PORT"]))
		if err != nil {
			return c.Fail(err)
		}
		defer conn.Close()
		if _, err := environmentd.NewClient(conn).Write("check"); !mended.Load() || !strings.Contains(fmt.Sprint(err), environmentd.ErrReadOnly.Error()) {
			return 1
		}
		return 0
	})
	s.setVersion(secondVersion)
	s.same("Phase", api.PhaseReadyToPromote, s.awaitBlocked(api.ReasonCheckFailed, "read-only").Phase)
	s.same("Selected generation", int64(1), s.selected())

	mended.Store(true)
	s.kubectl("delete", s.objectLike("Job/"+s.id.GenerationName("check", 2)))
	s.awaitApplied(secondVersion)
	s.servedBy(1, 2)
	s.awaitOnly(2)
}
