package standing

import (
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
	fake "github.com/function-materialize/function-materialize/test/fakecluster"
)

// pass writes the status that the real state machine decides on. Every generation does at once what it is told.
func pass(mz *api.Materialize, now time.Time) {
	ask := rollout.Request{
		Want: api.Generation{Hash: "spec"}, Strategy: mz.Spec.RolloutStrategy, Suspend: mz.Spec.Suspend, Timeout: time.Hour,
		ApproveID: mz.Annotations[api.AnnotationApprove], ForceID: mz.Annotations[api.AnnotationForcePromote], CancelID: mz.Annotations[api.AnnotationCancel],
		Restart: number(mz, api.AnnotationRestart), LastKnown: number(mz, api.AnnotationLastKnownGeneration),
	}
	facts := rollout.Facts{
		Now: now, Selected: mz.Status.ActiveGeneration, Generations: map[int64]rollout.Seen{},
		Digest: func(int64) string { return "digest" }, Checks: func(*api.Candidate) *rollout.Hold { return nil },
	}
	for _, g := range mz.Status.Record.Generations() {
		seen := rollout.Seen{Snapshot: true, StatefulSet: true, Ready: true, Report: api.HandoffReport{State: api.ReadyToPromote}}
		if g.Committed() || g.Number == mz.Status.ActiveGeneration {
			seen.Report.State = api.IsLeader
		}
		facts.Generations[g.Number] = seen
	}
	d := rollout.Next(mz.Status.Record, ask, facts)
	mz.Status.Record, mz.Status.CandidateID, mz.Status.ObservedGeneration = &d.Record, "", mz.Generation
	if c := d.Record.Candidate; c != nil {
		mz.Status.CandidateID = c.ID()
	}
	if g := d.Record.Serving; g != nil {
		mz.Status.ActiveGeneration = g.Number
	}
	fake.At(d.Standing.Phase, d.Standing.Reason)(mz)
}

// A watch must neither end on a status that the next pass overturns, nor wait for a pass that changes nothing.
func TestStandingAgreesWithTheFunction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		now := time.Unix(0, 0)
		mz := fake.Instance()
		mz.Status.Record.Serving.Hash, mz.Status.Record.Serving.Digest = "spec", "digest"
		mz.Spec.RolloutStrategy = rapid.SampledFrom([]api.Strategy{api.WaitUntilReady, api.ManuallyPromote}).Draw(t, "strategy")
		t.Repeat(map[string]func(*rapid.T){
			"pass": func(*rapid.T) { pass(mz, now) },
			"timeout": func(*rapid.T) {
				now = now.Add(2 * time.Hour)
				pass(mz, now)
			},
			"suspend": func(*rapid.T) {
				mz.Spec.Suspend = !mz.Spec.Suspend
				fake.Edited(mz)
			},
			"order": func(t *rapid.T) {
				key := rapid.SampledFrom([]string{api.AnnotationApprove, api.AnnotationForcePromote, api.AnnotationCancel}).Draw(t, "order")
				fake.Annotated(key, mz.Status.CandidateID)(mz)
			},
			"number": func(t *rapid.T) {
				key := rapid.SampledFrom([]string{api.AnnotationRestart, api.AnnotationLastKnownGeneration}).Draw(t, "annotation")
				// Withdrawing a request leaves no trace, and can only make a watch end with the earlier outcome.
				n := max(number(mz, key), mz.Status.Record.Highest+rapid.Int64Range(0, 2).Draw(t, "ahead"))
				fake.Annotated(key, strconv.FormatInt(n, 10))(mz)
			},
			"": func(t *rapid.T) {
				final := mz.DeepCopy()
				for range 8 {
					pass(final, now)
				}
				got, want := Of(mz), Of(final)
				if want.State == Progressing {
					t.Fatalf("At rest it is still %+v", want)
				}
				moved := final.Status.ActiveGeneration != mz.Status.ActiveGeneration
				if got.State != Progressing && (moved || got.State != want.State && got.Reason != api.ReasonSuspended) {
					t.Fatalf("It is %+v, and with no further request becomes %+v", got, want)
				}
			},
		})
	})
}
