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
	case m.seen(&c.Generation).Unpinned:
		return Waiting(api.ReasonPreparing, "Generation %d waits for Secret %q.", c.Number, m.Identity.BackendPin())
	case m.facts.Gate != nil:
		return m.facts.Gate
	case m.trouble(&c.Generation) != nil && m.seen(&c.Generation).Report.State != api.IsLeader:
		return m.trouble(&c.Generation) // As when its Job has died, and the report is old.
	case m.hurried():
		return nil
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

// soakEnd returns when the candidate's soak is over, or zero without one.
func (m *machine) soakEnd() time.Time {
	if m.ask.Soak == 0 || m.Candidate == nil || m.Candidate.ReadySince == nil {
		return time.Time{}
	}
	// ReadySince was rounded down to a second.
	return m.Candidate.ReadySince.Add(time.Second).Add(m.ask.Soak)
}
