package fn

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
)

// maxWarnings keeps status readable.
const maxWarnings = 20

// fillStatus completes the status from the next record.
func (p *pass) fillStatus() {
	s, record := &p.status, &p.decision.Record
	s.Record = record
	s.Phase = p.decision.Standing.Phase
	cause := cmp.Or(p.blocker(), &p.decision.Standing.Hold)
	s.Reason, s.Message = cause.Reason, cause.Message
	s.ResourceID, s.EnvironmentID = record.Identity.ResourceID, record.Identity.EnvironmentID
	s.LastCompletedRolloutRequest = cmp.Or(record.CompletedRequest, api.NilUUID)
	s.PendingChanges = p.pendingChanges()

	if g := record.Serving; g != nil {
		s.ActiveGeneration, s.Version, s.ResourcesHash = g.Number, g.Release(), g.Digest
		s.LastCompletedRolloutEnvironmentdImageRef, s.LastCompletedRolloutHash = g.Image, g.Hash
		s.Endpoints = p.xr.Status.Endpoints
		if !p.frozen {
			s.Endpoints = p.in.Endpoints(*g)
		}
	}
	if c := record.Candidate; c != nil {
		s.CandidateID = c.ID()
	}
	if p.facts.WindowClosed {
		s.NextWindow = &metav1.Time{Time: p.facts.NextWindow}
	}
	if force := p.ask.Force; force != "" && force == record.SpentForce && force == s.RequestedRolloutHash && record.Candidate != nil && !record.Candidate.SkipsCatchUp {
		p.warn("spec.forcePromote is left from an earlier rollout and does not force this one. Clear it and set it again, or run kubectl materialize promote --force.")
	}
	if g := record.Serving; g != nil && record.LedUnasked > g.Number {
		p.warn(fmt.Sprintf("Generation %d led on another catalog, and a leader deletes the clusterd of lower generations. If those of generation %d are gone, restart its environmentd, which makes them again: kubectl -n %s delete pod %s",
			record.LedUnasked, g.Number, p.xr.Namespace, record.Identity.Pod(g.Number)))
	}
	s.Warnings = append(s.Warnings, p.advice...)
	s.Warnings = s.Warnings[:min(len(s.Warnings), maxWarnings)]
}

// blocker returns what needs the owner, or nil.
func (p *pass) blocker() *rollout.Hold {
	for _, hold := range []*rollout.Hold{&p.decision.Standing.Hold, &p.decision.Service.Hold, p.trouble} {
		if hold != nil && hold.NeedsOwner {
			return hold
		}
	}
	return nil
}

func (p *pass) conditions() []metav1.Condition {
	blocker := p.blocker()
	return []metav1.Condition{
		uptodate(p.decision.Standing),
		condition(api.ConditionServing, p.decision.Service.Serving, &p.decision.Service.Hold),
		condition(api.ConditionBlocked, blocker != nil, cmp.Or(blocker, &rollout.Hold{Reason: api.ReasonUnblocked})),
	}
}

func condition(conditionType string, holds bool, cause *rollout.Hold) metav1.Condition {
	c := metav1.Condition{Type: conditionType, Status: metav1.ConditionFalse, Reason: string(cause.Reason), Message: cause.Message}
	if holds {
		c.Status = metav1.ConditionTrue
	}
	return c
}

// uptodate returns the operator's condition, with its statuses and reasons.
func uptodate(s rollout.Standing) metav1.Condition {
	status, reason := metav1.ConditionFalse, api.ReasonWaitingForApproval
	switch s.Phase {
	case api.PhaseApplied:
		status, reason = metav1.ConditionTrue, api.ReasonApplied
	case api.PhaseApplying, api.PhaseReadyToPromote, api.PhasePromoting:
		status, reason = metav1.ConditionUnknown, api.Reason(s.Phase)
	case api.PhaseFailed:
		reason = api.ReasonFailedDeploy
		if s.Reason == api.ReasonRolloutTimeout {
			reason = s.Reason
		}
	case api.PhaseWaitingForApproval, api.PhaseWaitingForWindow, api.PhaseSuspended, api.PhaseHibernated:
	}
	return metav1.Condition{Type: api.ConditionUptodate, Status: status, Reason: string(reason), Message: s.Message}
}

// observedGeneration vouches for the conditions. Crossplane writes them after
// the rest of status, so it waits for a True that no longer holds to be gone:
// kubectl wait would otherwise pass on it.
func (p *pass) observedGeneration(conditions []metav1.Condition) int64 {
	for _, c := range conditions {
		if c.Type != api.ConditionBlocked && c.Status != metav1.ConditionTrue && meta.IsStatusConditionTrue(p.xr.Status.Conditions, c.Type) {
			return p.xr.Status.ObservedGeneration
		}
	}
	return p.xr.Generation
}
