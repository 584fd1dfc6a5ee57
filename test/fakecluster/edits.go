package fakecluster

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/function-materialize/function-materialize/api"
)

// An Edit changes an instance as its owner or the function would.
type Edit = func(*api.Materialize)

// ID returns the id of generation n.
func ID(n int64) string { return generation(n).ID() }

func generation(n int64) *api.Generation {
	return &api.Generation{Number: n, Digest: "0123456789", Version: "v26.30.0"}
}

// Named renames the instance.
func Named(name string) Edit {
	return func(mz *api.Materialize) { mz.Name, mz.UID = name, types.UID(name) }
}

// Annotated sets an annotation.
func Annotated(key, value string) Edit {
	return func(mz *api.Materialize) { metav1.SetMetaDataAnnotation(&mz.ObjectMeta, key, value) }
}

// Edited is an edit to the spec that the function has not seen.
func Edited(mz *api.Materialize) { mz.Generation++ }

// Condition sets a condition.
func Condition(name string, holds bool, reason api.Reason) Edit {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	return func(mz *api.Materialize) {
		meta.SetStatusCondition(&mz.Status.Conditions, metav1.Condition{Type: name, Status: status, Reason: string(reason), Message: message(reason)})
	}
}

func message(reason api.Reason) string { return "It is " + string(reason) + "." }

// At sets the phase and its reason.
func At(phase api.Phase, reason api.Reason) Edit {
	return func(mz *api.Materialize) {
		mz.Status.Phase, mz.Status.Reason, mz.Status.Message = phase, reason, message(reason)
		Condition(api.ConditionUptodate, phase == api.PhaseApplied, reason)(mz)
		Condition(api.ConditionBlocked, phase == api.PhaseFailed, reason)(mz)
	}
}

// Blocked makes the present reason a fault.
func Blocked(mz *api.Materialize) { Condition(api.ConditionBlocked, true, mz.Status.Reason)(mz) }

// Candidate makes generation n the candidate, since 90 seconds.
func Candidate(n int64, phase api.Phase, reason api.Reason) Edit {
	return func(mz *api.Materialize) {
		c := &api.Candidate{Generation: *generation(n), Phase: phase, StartedAt: metav1.NewTime(time.Now().Add(-90 * time.Second))}
		if phase == api.PhasePromoting {
			c.CommittedAt = new(metav1.Now())
		}
		mz.Status.Record.Candidate, mz.Status.Record.Highest, mz.Status.CandidateID = c, n, c.ID()
		At(phase, reason)(mz)
	}
}

// Ended adds generation n to the history.
func Ended(n int64, outcome api.Outcome) Edit {
	return func(mz *api.Materialize) {
		r := mz.Status.Record
		r.Highest = n
		r.History = append(r.History, api.Rollout{Generation: n, To: "v26.30.0", Outcome: outcome, StartedAt: metav1.Now(), FinishedAt: metav1.Now()})
	}
}

// Promoted makes generation n serve.
func Promoted(n int64) Edit {
	return func(mz *api.Materialize) {
		Ended(n, api.OutcomePromoted)(mz)
		mz.Status.Record.Serving, mz.Status.ActiveGeneration, mz.Status.Version = generation(n), n, "v26.30.0"
		At(api.PhaseApplied, api.ReasonApplied)(mz)
	}
}

// Abandoned gives up the rollout of generation n.
func Abandoned(n int64, outcome api.Outcome) Edit {
	return func(mz *api.Materialize) {
		Ended(n, outcome)(mz)
		mz.Status.Record.Abandoned = &api.Abandoned{Generation: n, Outcome: outcome}
		if outcome == api.OutcomeTimedOut {
			At(api.PhaseFailed, api.ReasonRolloutTimeout)(mz)
		} else {
			At(api.PhaseWaitingForApproval, api.ReasonCancelled)(mz)
		}
	}
}
