package steer

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/exit"
	fake "github.com/function-materialize/function-materialize/test/fakecluster"
)

type edits = []fake.Edit

var (
	applying  = fake.Candidate(2, api.PhaseApplying, api.ReasonApplying)
	ready     = fake.Candidate(2, api.PhaseReadyToPromote, api.ReasonReadyToPromote)
	committed = fake.Candidate(2, api.PhasePromoting, api.ReasonPromoting)
	approved  = fake.Annotated(api.AnnotationApprove, fake.ID(2))
	cancelled = fake.Annotated(api.AnnotationCancel, fake.ID(2))
)

func patch(annotation, value string) []string {
	return []string{`{"metadata":{"resourceVersion":"1","annotations":{"` + annotation + `":"` + value + `"}}}`}
}

func patches(client *dynamicfake.FakeDynamicClient) (all []string) {
	for _, action := range client.Actions() {
		if p, ok := action.(clienttesting.PatchAction); ok {
			all = append(all, string(p.GetPatch()))
		}
	}
	return all
}

func TestOrders(t *testing.T) {
	restarted := func(n string) fake.Edit { return fake.Annotated(api.AnnotationRestart, n) }
	cases := map[string]struct {
		order order
		edits edits
		// meanwhile is what the instance becomes between the first read and the first patch.
		meanwhile edits

		wantPatches []string
		wantText    string
		wantErr     error
	}{
		"Promote":           {order: &promotion{}, edits: edits{ready}, wantPatches: patch(api.AnnotationApprove, fake.ID(2)), wantText: "promoted next"},
		"PromoteEarly":      {order: &promotion{}, edits: edits{applying}, wantPatches: patch(api.AnnotationApprove, fake.ID(2)), wantText: "once it has caught up"},
		"PromoteTwice":      {order: &promotion{}, edits: edits{ready, approved}, wantText: "is approved"},
		"PromoteCommitted":  {order: &promotion{}, edits: edits{committed}, wantText: "being promoted already"},
		"PromoteAfterwards": {order: &promotion{}, edits: edits{approved, fake.Promoted(2)}, wantText: "promoted already"},
		"PromoteNothing":    {order: &promotion{}, wantErr: exit.Refused, wantText: "no candidate"},
		"PromoteAfterALaterRolloutFailed": {
			order: &promotion{}, edits: edits{approved, fake.Promoted(2), fake.Abandoned(3, api.OutcomeTimedOut)}, wantErr: exit.Refused, wantText: "no candidate",
		},
		"PromoteAnother":   {order: &promotion{target: target{fake.ID(1) + "0"}}, edits: edits{ready}, wantErr: exit.Refused, wantText: "The candidate is " + fake.ID(2)},
		"PromoteCancelled": {order: &promotion{force: true}, edits: edits{ready, cancelled}, wantErr: exit.Refused, wantText: "has been cancelled"},
		"PromoteStale":     {order: &promotion{}, edits: edits{ready, fake.Edited}, wantErr: exit.Refused, wantText: "yet to see"},
		"PromoteReplaced": {
			order: &promotion{}, edits: edits{ready}, meanwhile: edits{fake.Candidate(3, api.PhaseApplying, api.ReasonApplying)},
			wantPatches: patch(api.AnnotationApprove, fake.ID(2)), wantErr: exit.Refused, wantText: "The candidate is " + fake.ID(3),
		},
		"PromoteSuspended": {
			order: &promotion{}, edits: edits{applying, func(mz *api.Materialize) { mz.Spec.Suspend = true }},
			wantPatches: patch(api.AnnotationApprove, fake.ID(2)), wantText: "spec.suspend",
		},
		"Force": {order: &promotion{force: true}, edits: edits{applying}, wantPatches: patch(api.AnnotationForcePromote, fake.ID(2)), wantText: "caught up or not"},
		"ForceOverRefusedInput": {
			order: &promotion{force: true}, edits: edits{fake.Candidate(2, api.PhaseApplying, api.ReasonSecretMissing), fake.Blocked},
			wantPatches: patch(api.AnnotationForcePromote, fake.ID(2)), wantText: "SecretMissing",
		},

		"Cancel":           {order: &cancellation{}, edits: edits{ready, approved}, wantPatches: patch(api.AnnotationCancel, fake.ID(2)), wantText: "Generation 1 (v26.30.0) stays"},
		"CancelStale":      {order: &cancellation{}, edits: edits{ready, fake.Edited}, wantPatches: patch(api.AnnotationCancel, fake.ID(2)), wantText: "yet to see the present spec, which may start another"},
		"CancelTwice":      {order: &cancellation{}, edits: edits{ready, cancelled}, wantText: "will be dropped"},
		"CancelAfterwards": {order: &cancellation{}, edits: edits{cancelled, fake.Abandoned(2, api.OutcomeCancelled)}, wantText: "cancelled already"},
		"CancelAfterALaterPromotion": {
			order: &cancellation{}, edits: edits{cancelled, fake.Ended(2, api.OutcomeCancelled), fake.Promoted(3)}, wantErr: exit.Refused, wantText: "no candidate",
		},
		"CancelAnUnseenEdit": {
			order: &cancellation{}, edits: edits{cancelled, fake.Abandoned(2, api.OutcomeCancelled), fake.Edited}, wantErr: exit.Refused, wantText: "yet to see",
		},
		"CancelCommitted": {order: &cancellation{}, edits: edits{committed}, wantErr: exit.Refused, wantText: "too late"},
		"CancelLosesTheRace": {
			order: &cancellation{}, edits: edits{ready}, meanwhile: edits{committed},
			wantPatches: patch(api.AnnotationCancel, fake.ID(2)), wantErr: exit.Refused, wantText: "too late",
		},
		"CancelAfterAConflict": {
			order: &cancellation{}, edits: edits{applying}, meanwhile: edits{ready},
			wantPatches: append(patch(api.AnnotationCancel, fake.ID(2)), patch(api.AnnotationCancel, fake.ID(2))...), wantText: "will be dropped",
		},

		"Restart":              {order: restart{}, wantPatches: patch(api.AnnotationRestart, "2"), wantText: "will start"},
		"RestartTwice":         {order: restart{}, edits: edits{restarted("2")}, wantText: "under way already"},
		"RestartWhileItRuns":   {order: restart{}, edits: edits{restarted("2"), ready}, wantText: "under way already"},
		"RestartAgainLater":    {order: restart{}, edits: edits{restarted("2"), fake.Promoted(2)}, wantPatches: patch(api.AnnotationRestart, "3")},
		"RestartAfterACancel":  {order: restart{}, edits: edits{restarted("2"), ready, cancelled}, wantPatches: patch(api.AnnotationRestart, "3")},
		"RestartAfterTimeout":  {order: restart{}, edits: edits{fake.Abandoned(4, api.OutcomeTimedOut)}, wantPatches: patch(api.AnnotationRestart, "5")},
		"RestartAfterARestore": {order: restart{}, edits: edits{restarted("2"), func(mz *api.Materialize) { mz.Status.Record.CompletedRestart = 2 }}, wantPatches: patch(api.AnnotationRestart, "3")},
		"RestartOverAnEdit":    {order: restart{}, edits: edits{ready}, wantPatches: patch(api.AnnotationRestart, "3"), wantText: "in place of the candidate"},
		"RestartWithChanges": {
			order: restart{}, edits: edits{func(mz *api.Materialize) { mz.Status.PendingChanges = []string{"the image"} }},
			wantPatches: patch(api.AnnotationRestart, "2"), wantText: "the image",
		},
		"RestartWithDowntime": {
			order: restart{}, edits: edits{func(mz *api.Materialize) { mz.Spec.RolloutStrategy = api.ImmediatelyPromoteCausingDowntime }},
			wantPatches: patch(api.AnnotationRestart, "2"), wantText: "will be down",
		},
		"RestartHibernated": {order: restart{}, edits: edits{func(mz *api.Materialize) { mz.Spec.Hibernate = true }}, wantErr: exit.Refused, wantText: "spec.hibernate"},
		"RestartUnmanaged":  {order: restart{}, edits: edits{func(mz *api.Materialize) { mz.Status = api.Status{} }}, wantErr: exit.Refused, wantText: "does not run"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c, client := fake.New(t, fake.Instance(tc.edits...))
				raced := tc.meanwhile == nil
				client.PrependReactor("patch", "*", func(clienttesting.Action) (bool, runtime.Object, error) {
					if raced {
						return false, nil, nil
					}
					raced = true
					if err := client.Tracker().Update(cluster.Materializes, fake.Object(t, fake.Instance(tc.meanwhile...)), fake.Namespace); err != nil {
						t.Error(err)
					}
					return true, nil, apierrors.NewConflict(cluster.Materializes.GroupResource(), "main", errors.New("it has changed"))
				})

				var text strings.Builder
				if err := give(t.Context(), c, "main", tc.order, &text, &text); !errors.Is(err, tc.wantErr) {
					t.Errorf("Want error %v, got %v", tc.wantErr, err)
				}
				if diff := cmp.Diff(tc.wantPatches, patches(client)); diff != "" {
					t.Errorf("Patches: -want +got:\n%s", diff)
				}
				if !strings.Contains(text.String(), tc.wantText) {
					t.Errorf("Want %q in: %s", tc.wantText, &text)
				}
			})
		})
	}
}
