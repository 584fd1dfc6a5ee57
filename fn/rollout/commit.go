package rollout

import (
	"time"

	"github.com/function-materialize/function-materialize/api"
)

// commit decides the promotion. Once it is stored there is no way back.
func (m *machine) commit() {
	c := m.Candidate
	if c == nil || c.Phase != api.PhaseReadyToPromote || m.holdOnCommit() != nil {
		return
	}
	c.Phase, c.CommittedAt = api.PhasePromoting, m.now()
}

// holdOnCommit returns what keeps a caught-up candidate from being promoted.
func (m *machine) holdOnCommit() *Hold {
	c := m.Candidate
	if refusal := m.refusal(); refusal != nil {
		return refusal
	}
	switch {
	case m.ask.Suspend:
		return suspendedHold()
	case !m.seen(&c.Generation).Snapshot:
		return Waiting(api.ReasonPreparing, "Generation %d waits for its snapshot.", c.Number)
	case m.facts.Gate != nil:
		return m.facts.Gate
	}
	if hold := m.unfit(&c.Generation); hold != nil || m.hurried() {
		return hold
	}
	if hold := m.facts.Checks(c); hold != nil {
		return hold
	}
	switch {
	case m.facts.Now.Before(m.soakEnd()):
		return Waiting(api.ReasonSoaking, "Generation %d has caught up, and must stay so until %s.", c.Number, m.soakEnd().UTC().Format(time.RFC3339))
	case m.ask.Strategy == api.ManuallyPromote && m.ask.ApproveID != c.ID():
		return Waiting(api.ReasonReadyToPromote,
			"Generation %d has caught up and waits for approval. Run kubectl materialize promote, or annotate this resource with %s=%s.",
			c.Number, api.AnnotationApprove, c.ID())
	case m.facts.WindowClosed:
		return m.windowHold()
	}
	return nil
}

// unfit returns why promoting g would leave nobody serving. environmentd can be
// caught up in a pod that a sidecar keeps out of the Service, or with its Job gone.
func (m *machine) unfit(g *api.Generation) *Hold {
	switch seen := m.seen(g); {
	case seen.Report.State == api.IsLeader:
		return nil // It has nobody left to fence.
	case seen.Report.Reason != "":
		return m.trouble(g)
	case !seen.Ready:
		return Waiting(api.ReasonApplying, "Generation %d has caught up, and waits until every container of Pod %q is ready.", g.Number, m.Identity.Pod(g.Number))
	}
	return nil
}

// soakEnd returns when the candidate's soak is over, or zero without one.
func (m *machine) soakEnd() time.Time {
	if m.ask.Soak == 0 || m.Candidate == nil || m.Candidate.ReadySince == nil {
		return time.Time{}
	}
	// ReadySince was rounded down to a second.
	return m.Candidate.ReadySince.Add(time.Second).Add(m.ask.Soak)
}
