// Package standing says how far an instance is from what its owner asked for.
// It takes status at its word only where the function has seen the request.
package standing

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

// A State is an instance's standing in one word.
type State string

// The states. Only Progressing ends without the owner.
const (
	// Done means that what is asked for serves.
	Done State = "Done"
	// Progressing includes a wait for the window, and a blocker that may clear.
	Progressing State = "Progressing"
	// Waiting means that the next step is the owner's, and nothing is wrong.
	Waiting State = "Waiting"
	// Failed means that the request was refused or given up.
	Failed State = "Failed"
)

// Reasons that are not the function's.
const (
	// ReasonNotObserved means that status is older than the request.
	ReasonNotObserved api.Reason = "NotObserved"
	// ReasonDeleted means that the resource is gone, or going.
	ReasonDeleted api.Reason = "Deleted"
	// ReasonSettingUp means that a setup script has yet to run.
	ReasonSettingUp api.Reason = "SettingUp"
	// ReasonPaused is Crossplane's.
	ReasonPaused api.Reason = "ReconcilePaused"
)

// A Standing is a state and its cause.
type Standing struct {
	State   State      `json:"state"`
	Reason  api.Reason `json:"reason"`
	Message string     `json:"message"`
	// Blocked means that the cause is a fault.
	Blocked bool `json:"blocked"`
}

// Deleted is the standing of an instance that is gone, or going.
var Deleted = Standing{State: Failed, Reason: ReasonDeleted, Message: "The resource was deleted."}

// mayClear holds the blockers that can end with no edit, as when a node is added or a registry comes back.
var mayClear = []api.Reason{
	api.ReasonUnschedulable, api.ReasonImagePullFailed, api.ReasonPodNotStarting, api.ReasonCrashLoop,
	api.ReasonFenced, api.ReasonUnreachable, api.ReasonLoginRefused, api.ReasonCertificateUntrusted,
	api.ReasonJobNotStarted, api.ReasonBindingNotSynced, api.ReasonRestoring,
}

// AnnotationPaused keeps Crossplane from calling the function at all.
const AnnotationPaused = "crossplane.io/paused"

// Paused reports whether an instance asks Crossplane to leave it alone.
func Paused(instance metav1.Object) bool {
	return instance.GetAnnotations()[AnnotationPaused] == "true"
}

// Of returns an instance's standing.
func Of(mz *api.Materialize) Standing {
	s := &mz.Status
	synced, blocked := condition(mz, "Synced"), condition(mz, api.ConditionBlocked)
	switch {
	case mz.DeletionTimestamp != nil:
		return Deleted
	case synced.Reason == string(ReasonPaused) && Paused(mz):
		return Standing{State: Waiting, Reason: ReasonPaused, Message: "Nothing happens until the annotation " + AnnotationPaused + " is removed."}
	case s.ObservedGeneration == 0 && blocked.Status == metav1.ConditionTrue:
		// An instance that awaits migration or a restore has conditions and no other status.
		return blockedBy(api.Reason(blocked.Reason), blocked.Message)
	case synced.Status == metav1.ConditionFalse:
		// Crossplane then writes no status, so the rest may be of any age.
		return Standing{State: Progressing, Reason: api.Reason(synced.Reason), Blocked: true, Message: "Crossplane is not in sync: " + cmp.Or(synced.Message, synced.Reason)}
	}
	if request := cmp.Or(UnseenRequest(mz), unseenOrder(mz)); request != "" {
		return Standing{State: Progressing, Reason: ReasonNotObserved, Message: "The function has yet to see " + request + "."}
	}

	stated := Standing{State: Progressing, Reason: s.Reason, Message: s.Message}
	// Conditions are written after the rest, so one with another reason is of an earlier pass.
	stated.Blocked = s.Phase == api.PhaseFailed || blocked.Status == metav1.ConditionTrue && blocked.Reason == string(s.Reason)
	switch {
	case s.Phase == api.PhasePromoting:
	case stated.Blocked && s.CandidateID != "" && condition(mz, api.ConditionUptodate).Message != s.Message:
		// The fault is not the rollout's, which goes on and may be its cure.
	case stated.Blocked:
		return blockedBy(s.Reason, s.Message)
	case s.Reason == api.ReasonCancelled:
		stated.State = Failed
	case s.Phase == api.PhaseApplied:
		return applied(mz, stated)
	case slices.Contains([]api.Reason{api.ReasonWaitingForApproval, api.ReasonReadyToPromote, api.ReasonSuspended, api.ReasonHibernated}, s.Reason):
		stated.State = Waiting
	}
	return stated
}

func blockedBy(reason api.Reason, message string) Standing {
	s := Standing{State: Failed, Reason: reason, Message: message, Blocked: true}
	if slices.Contains(mayClear, reason) {
		s.State = Progressing
	}
	return s
}

// applied holds the phase Applied to the same terms as the GitOps health checks do.
func applied(mz *api.Materialize, stated Standing) Standing {
	if stated.Reason != api.ReasonApplied || !meta.IsStatusConditionTrue(mz.Status.Conditions, api.ConditionUptodate) || !meta.IsStatusConditionTrue(mz.Status.Conditions, "Synced") {
		return Standing{State: Progressing, Reason: ReasonNotObserved, Message: "Crossplane has yet to write the conditions."}
	}
	if serving := condition(mz, api.ConditionServing); serving.Status != metav1.ConditionTrue {
		return Standing{State: Progressing, Reason: api.Reason(serving.Reason), Message: serving.Message}
	}
	for _, script := range mz.Spec.Setup {
		if !slices.Contains(mz.Status.CompletedSetup, script.Name) {
			return Standing{State: Progressing, Reason: ReasonSettingUp, Message: fmt.Sprintf("The setup script %q has yet to finish.", script.Name)}
		}
	}
	stated.State = Done
	return stated
}

func condition(mz *api.Materialize, name string) *metav1.Condition {
	return cmp.Or(meta.FindStatusCondition(mz.Status.Conditions, name), &metav1.Condition{})
}
