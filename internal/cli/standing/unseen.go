package standing

import (
	"math"
	"slices"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/input"
)

// An annotation does not raise metadata.generation. So status is known to
// predate one only by saying what the function would not say after seeing it.

// UnseenRequest names a request for another generation that status predates, or is empty.
func UnseenRequest(mz *api.Materialize) string {
	s := &mz.Status
	switch {
	case s.ObservedGeneration != mz.Generation || s.Record == nil:
		return "the present spec"
	case s.RequestedRolloutHash != "" && s.RequestedRolloutHash != rolloutHash(mz):
		return "the annotation " + api.AnnotationForceRollout + ", unless this plugin is too old for the spec"
	case awaitsConfirmation(s) && number(mz, api.AnnotationConfirmBackend) == s.Record.Highest:
		return "the annotation " + api.AnnotationConfirmBackend
	case !steerable(s) && !vouchedFor(mz):
		return ""
	}
	var latest int64
	if c := s.Record.Candidate; c != nil {
		latest = c.Number
	} else if a := s.Record.Abandoned; a != nil {
		latest = a.Generation
	}
	switch lastKnown := number(mz, api.AnnotationLastKnownGeneration); {
	case OpenRestart(mz) > latest:
		return "the restart"
	case lastKnown > s.ActiveGeneration && lastKnown >= latest:
		return "the annotation " + api.AnnotationLastKnownGeneration
	}
	return ""
}

// unseenOrder names an order for the candidate that status predates, or is empty.
func unseenOrder(mz *api.Materialize) string {
	s := &mz.Status
	switch id := s.CandidateID; {
	case id == "":
	case mz.Annotations[api.AnnotationCancel] == id && (steerable(s) || s.Reason == api.ReasonSuspended):
		return "the cancel"
	case !steerable(s):
	case mz.Annotations[api.AnnotationForcePromote] == id:
		return "the forced promotion"
	case mz.Annotations[api.AnnotationApprove] == id && s.Reason == api.ReasonReadyToPromote:
		return "the approval"
	}
	return ""
}

// awaitsConfirmation reports whether confirming the backend moves the instance on, with no restart.
func awaitsConfirmation(s *api.Status) bool {
	c := s.Record.Candidate
	outdated := c == nil || c.BackendInDoubt || c.Hash != s.RequestedRolloutHash
	return s.Reason == api.ReasonBackendChanged || heldByOtherCatalog(s) && outdated
}

// heldByOtherCatalog reports whether the reason is a candidate that led unasked, and not the serving generation.
func heldByOtherCatalog(s *api.Status) bool {
	c := s.Record.Candidate
	return s.Reason == api.ReasonOtherCatalog && (s.Phase == api.PhaseFailed || c != nil && c.Number == s.Record.LedUnasked)
}

// vouchedFor reports whether the owner has answered OtherCatalog, which then holds back no other generation.
func vouchedFor(mz *api.Materialize) bool {
	record := mz.Status.Record
	return heldByOtherCatalog(&mz.Status) &&
		(number(mz, api.AnnotationConfirmBackend) == record.Highest || number(mz, api.AnnotationLastKnownGeneration) >= record.LedUnasked)
}

// steerable reports whether the instance rests where an annotation moves it on.
// Refused input, a suspension and the like outlast any annotation.
func steerable(s *api.Status) bool {
	return s.Phase == api.PhaseApplied || s.Phase == api.PhaseWaitingForApproval ||
		slices.Contains([]api.Reason{api.ReasonReadyToPromote, api.ReasonCheckFailed, api.ReasonRolloutTimeout}, s.Reason)
}

// OpenRestart returns the generation that a restart asks for, or 0 once that has led or was given up.
func OpenRestart(mz *api.Materialize) int64 {
	if n := number(mz, api.AnnotationRestart); n > max(mz.Status.ActiveGeneration, mz.Status.Record.CompletedRestart) {
		return n
	}
	return 0
}

// number reads a generation's number. Other text, which the function refuses, is a number never reached.
func number(mz *api.Materialize, annotation string) int64 {
	n, err := api.GenerationIn(mz.Annotations, annotation)
	if err != nil {
		return math.MaxInt64
	}
	return n
}

// rolloutHash needs no settings, since they are not in the hash.
func rolloutHash(mz *api.Materialize) string {
	in := compose.Instance{Name: mz.Name, Namespace: mz.Namespace, Spec: &mz.Spec, ForceAnnotation: mz.Annotations[api.AnnotationForceRollout], Settings: &input.Settings{}}
	return in.Describe().Hash
}
