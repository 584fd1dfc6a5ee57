package standing

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/input"
	fake "github.com/function-materialize/function-materialize/test/fakecluster"
)

func TestOf(t *testing.T) {
	type edits = []fake.Edit
	ready := fake.Candidate(2, api.PhaseReadyToPromote, api.ReasonReadyToPromote)
	restart := func(n string) fake.Edit { return fake.Annotated(api.AnnotationRestart, n) }
	hashed := func(mz *api.Materialize) {
		settings, _, err := input.Parse([]byte(`{"tls": {"defaultCertificateSpecs": {"internal": {"issuerRef": {"name": "ca", "kind": "Issuer"}}}}}`))
		if err != nil {
			t.Fatal(err)
		}
		in := compose.Instance{Spec: &mz.Spec, Settings: settings, ForceAnnotation: mz.Annotations[api.AnnotationForceRollout]}
		mz.Status.RequestedRolloutHash = in.Describe().Hash
	}
	astray := func(mz *api.Materialize) {
		fake.Candidate(2, api.PhaseApplying, api.ReasonOtherCatalog)(mz)
		fake.Blocked(mz)
		mz.Status.Record.LedUnasked = 2
	}
	confirmed := fake.Annotated(api.AnnotationConfirmBackend, "2")
	done := Standing{State: Done, Reason: api.ReasonApplied}
	unseen := Standing{State: Progressing, Reason: ReasonNotObserved}
	moving := func(reason api.Reason) Standing { return Standing{State: Progressing, Reason: reason} }
	waiting := func(reason api.Reason) Standing { return Standing{State: Waiting, Reason: reason} }
	blocked := func(state State, reason api.Reason) Standing {
		return Standing{State: state, Reason: reason, Blocked: true}
	}

	cases := map[string]struct {
		edits edits
		want  Standing
	}{
		"Applied":          {nil, done},
		"New":              {edits{func(mz *api.Materialize) { mz.Status = api.Status{} }}, unseen},
		"Edited":           {edits{fake.Edited}, unseen},
		"FailureCorrected": {edits{fake.At(api.PhaseFailed, api.ReasonInvalidSpec), fake.Edited}, unseen},
		"Deleting":         {edits{func(mz *api.Materialize) { mz.DeletionTimestamp = new(metav1.Now()) }}, Standing{State: Failed, Reason: ReasonDeleted}},

		"RestartUnseen":          {edits{restart("2")}, unseen},
		"RestartUnreadable":      {edits{restart("soon")}, unseen},
		"RestartDone":            {edits{restart("2"), fake.Promoted(2)}, done},
		"RestartGivenUp":         {edits{restart("2"), func(mz *api.Materialize) { mz.Status.Record.CompletedRestart = 2 }}, done},
		"RestartAfterTimeout":    {edits{fake.Abandoned(2, api.OutcomeTimedOut), restart("3")}, unseen},
		"RestartAfterCancel":     {edits{fake.Abandoned(2, api.OutcomeCancelled), restart("3")}, unseen},
		"RestartOverCandidate":   {edits{ready, restart("3")}, unseen},
		"RestartAwaitsApproval":  {edits{ready, restart("2")}, waiting(api.ReasonReadyToPromote)},
		"RestartOfRefusedInput":  {edits{fake.At(api.PhaseFailed, api.ReasonInvalidSpec), restart("2")}, blocked(Failed, api.ReasonInvalidSpec)},
		"RestartWhileSuspended":  {edits{fake.At(api.PhaseSuspended, api.ReasonSuspended), restart("2")}, waiting(api.ReasonSuspended)},
		"LastKnownUnseen":        {edits{fake.Annotated(api.AnnotationLastKnownGeneration, "7")}, unseen},
		"LastKnownPassed":        {edits{fake.Annotated(api.AnnotationLastKnownGeneration, "7"), fake.Promoted(8)}, done},
		"ForceRolloutUnseen":     {edits{hashed, fake.Annotated(api.AnnotationForceRollout, "a")}, unseen},
		"ForceRolloutRemoved":    {edits{fake.Annotated(api.AnnotationForceRollout, "a"), hashed, func(mz *api.Materialize) { mz.Annotations = nil }}, unseen},
		"ForceRolloutSeen":       {edits{fake.Annotated(api.AnnotationForceRollout, "a"), hashed}, done},
		"ConfirmationUnseen":     {edits{fake.At(api.PhaseFailed, api.ReasonBackendChanged), fake.Annotated(api.AnnotationConfirmBackend, "1")}, unseen},
		"ApprovalUnseen":         {edits{ready, fake.Annotated(api.AnnotationApprove, fake.ID(2))}, unseen},
		"ApprovalOfAnother":      {edits{ready, fake.Annotated(api.AnnotationApprove, fake.ID(1))}, waiting(api.ReasonReadyToPromote)},
		"CancelUnseen":           {edits{ready, fake.Annotated(api.AnnotationCancel, fake.ID(2))}, unseen},
		"ForceOverAFailedCheck":  {edits{fake.Candidate(2, api.PhaseReadyToPromote, api.ReasonCheckFailed), fake.Blocked, fake.Annotated(api.AnnotationForcePromote, fake.ID(2))}, unseen},
		"ApprovalOfAFailedCheck": {edits{fake.Candidate(2, api.PhaseReadyToPromote, api.ReasonCheckFailed), fake.Blocked, fake.Annotated(api.AnnotationApprove, fake.ID(2))}, blocked(Failed, api.ReasonCheckFailed)},

		"OtherCatalogRestarted":     {edits{astray, confirmed, restart("3")}, unseen},
		"OtherCatalogRestored":      {edits{astray, fake.Annotated(api.AnnotationLastKnownGeneration, "2")}, unseen},
		"OtherCatalogInDoubt":       {edits{astray, confirmed, func(mz *api.Materialize) { mz.Status.Record.Candidate.BackendInDoubt = true }}, unseen},
		"OtherCatalogEdited":        {edits{astray, confirmed, hashed}, unseen},
		"OtherCatalogOnlyConfirmed": {edits{astray, confirmed}, blocked(Failed, api.ReasonOtherCatalog)},
		"OtherCatalogUnconfirmed":   {edits{astray, restart("3")}, blocked(Failed, api.ReasonOtherCatalog)},
		"OtherCatalogForced":        {edits{astray, confirmed, fake.Annotated(api.AnnotationForcePromote, fake.ID(2))}, blocked(Failed, api.ReasonOtherCatalog)},
		"RestartBehindAnotherFault": {edits{fake.At(api.PhaseWaitingForApproval, api.ReasonSetupFailed), fake.Blocked, restart("2")}, unseen},
		"CancelWhileSuspended":      {edits{fake.Candidate(2, api.PhaseReadyToPromote, api.ReasonSuspended), fake.Annotated(api.AnnotationCancel, fake.ID(2))}, unseen},

		"Soaking":          {edits{fake.Candidate(2, api.PhaseReadyToPromote, api.ReasonSoaking)}, moving(api.ReasonSoaking)},
		"Window":           {edits{fake.At(api.PhaseWaitingForWindow, api.ReasonWaitingForWindow)}, moving(api.ReasonWaitingForWindow)},
		"Hibernated":       {edits{fake.At(api.PhaseHibernated, api.ReasonHibernated)}, waiting(api.ReasonHibernated)},
		"Cancelled":        {edits{fake.Abandoned(2, api.OutcomeCancelled)}, Standing{State: Failed, Reason: api.ReasonCancelled}},
		"TimedOut":         {edits{fake.Abandoned(2, api.OutcomeTimedOut)}, blocked(Failed, api.ReasonRolloutTimeout)},
		"Unschedulable":    {edits{fake.Candidate(2, api.PhaseApplying, api.ReasonUnschedulable), fake.Blocked}, blocked(Progressing, api.ReasonUnschedulable)},
		"RefusedInACommit": {edits{fake.Candidate(2, api.PhasePromoting, api.ReasonInvalidSpec), fake.Blocked}, blocked(Progressing, api.ReasonInvalidSpec)},
		"FaultOfTheServingGeneration": {
			edits{fake.Candidate(2, api.PhaseApplying, api.ReasonOtherCatalog), fake.Blocked, fake.Condition(api.ConditionUptodate, false, api.ReasonApplying)},
			blocked(Progressing, api.ReasonOtherCatalog),
		},

		"NotServing":     {edits{fake.Condition(api.ConditionServing, false, api.ReasonStarting)}, moving(api.ReasonStarting)},
		"ConditionsLag":  {edits{fake.Condition(api.ConditionUptodate, false, api.ReasonPromoting)}, unseen},
		"BlockerIsNewer": {edits{func(mz *api.Materialize) { mz.Status.Reason = api.ReasonSetupFailed }}, unseen},
		"SetupPending":   {edits{func(mz *api.Materialize) { mz.Spec.Setup = []api.Script{{Name: "roles"}} }}, moving(ReasonSettingUp)},
		"Unsynced":       {edits{fake.Condition("Synced", false, "ReconcileError")}, blocked(Progressing, "ReconcileError")},
		"Paused":         {edits{fake.Condition("Synced", false, ReasonPaused), fake.Annotated("crossplane.io/paused", "true")}, waiting(ReasonPaused)},
		"NotMigrated": {
			edits{func(mz *api.Materialize) { mz.Status = api.Status{} }, fake.Condition(api.ConditionBlocked, true, api.ReasonNotMigrated)},
			blocked(Failed, api.ReasonNotMigrated),
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got := Of(fake.Instance(tc.edits...))
			if got.Message == "" {
				t.Error("There is no message")
			}
			got.Message = ""
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
