package rollout

import (
	"time"

	"github.com/function-materialize/function-materialize/api"
)

// reviewCandidate drops a candidate that is no longer the one to promote.
func (m *machine) reviewCandidate() {
	c := m.Candidate
	switch {
	case c == nil:
	case c.Committed():
		if m.overtaken(c) {
			m.drop(api.OutcomeSuperseded)
		}
	case m.ask.CancelID == c.ID():
		m.abandon(api.OutcomeCancelled)
	case m.timedOut():
		m.abandon(api.OutcomeTimedOut)
	case !m.ask.valid():
		// Nothing is known of what is wanted instead.
	case m.reverted(c):
		m.drop(api.OutcomeCancelled)
		m.completeRequest()
	case !m.asked() || m.ask.Hibernate:
		m.drop(api.OutcomeCancelled)
	case m.refusal() != nil:
		// An edit that is refused replaces nothing.
	case m.outdated(c):
		m.drop(api.OutcomeSuperseded)
	default:
		m.relabel(&c.Generation)
		c.Request = m.ask.Want.Request
	}
}

// reverted reports whether the spec is back to the serving generation's.
func (m *machine) reverted(c *api.Candidate) bool {
	if m.Serving == nil || m.unresolved() {
		return false
	}
	return !m.pending() || m.ask.Want.Hash == m.Serving.Hash && c.Hash != m.Serving.Hash
}

// outdated reports whether an uncommitted candidate must give way to the next number.
func (m *machine) outdated(c *api.Candidate) bool {
	edited := c.Hash != m.ask.Want.Hash || c.Request != m.ask.Want.Request
	// Having skipped catch-up, it claims a readiness that it has not earned.
	unforced := c.SkipsCatchUp && !m.hurried()
	return edited && !m.rendersAs(&c.Generation) || unforced || c.BackendInDoubt ||
		c.Number <= m.ask.LastKnown || c.Number < m.ask.Restart || !m.reproducible(&c.Generation)
}

// overtaken reports whether a committed candidate makes room for a higher one.
// It stays, kept, until that one leads.
func (m *machine) overtaken(c *api.Candidate) bool {
	if m.refusal() != nil || m.facts.Gate != nil || m.ask.Suspend || m.ask.Hibernate {
		return false
	}
	newer := m.forcedByHash() && c.Hash != m.ask.Want.Hash || m.forcedByRequest() && c.Request != m.ask.Want.Request
	return newer && (!m.ask.Gated || m.requested()) || c.Number < m.ask.LastKnown || m.lost(&c.Generation)
}

// deadline returns when the candidate times out, or zero when it does not: one
// that is all there is must not be taken away.
func (m *machine) deadline() time.Time {
	c := m.Candidate
	if c == nil || c.Committed() || m.Serving == nil || m.hurried() && m.refusal() == nil && !m.ask.Suspend && !m.onAnotherCatalog() {
		return time.Time{}
	}
	return c.StartedAt.Add(m.ask.Timeout)
}

func (m *machine) timedOut() bool {
	deadline := m.deadline()
	return !deadline.IsZero() && !m.facts.Now.Before(deadline)
}

// drop ends the candidate's rollout. One that may have fenced its predecessor is kept.
func (m *machine) drop(outcome api.Outcome) {
	if m.mayHaveFenced(m.Candidate) {
		m.Kept = append(m.Kept, m.Candidate.Generation)
	}
	m.finish(outcome)
}

func (m *machine) finish(outcome api.Outcome) {
	c := m.Candidate
	m.remember(c.Generation, c.StartedAt, outcome)
	if m.ask.Force == c.Hash {
		m.SpentForce = m.ask.Force
	}
	m.Candidate = nil
}

// abandon drops the candidate so that the same rollout does not start again.
func (m *machine) abandon(outcome api.Outcome) {
	c := m.Candidate
	m.Abandoned = &api.Abandoned{Request: requestKey(&c.Generation), Outcome: outcome, Generation: c.Number}
	if m.ask.Want.Request == c.Request {
		m.completeRequest()
	}
	m.CompletedRestart = min(m.ask.Restart, c.Number)
	m.drop(outcome)
}

// forgetAbandoned lets a rollout start again once anything new is asked for.
func (m *machine) forgetAbandoned() {
	a := m.Abandoned
	if a != nil && m.ask.valid() && (a.Request != requestKey(&m.ask.Want) || m.floor() > a.Generation) {
		m.Abandoned = nil
	}
}

func requestKey(g *api.Generation) string { return g.Hash + g.Request }

func (m *machine) abandonedHold() *Hold {
	retry := "spec.forceRollout"
	if m.ask.Gated {
		retry = "spec.requestRollout"
	}
	const next = "To try again, set a new %s or run kubectl materialize restart. To stay as you are, revert the edit."
	if m.Abandoned.Outcome == api.OutcomeTimedOut {
		return Blocked(api.ReasonRolloutTimeout, "Generation %d was not promoted within spec.rolloutRequestTimeout, and was dropped. "+next, m.Abandoned.Generation, retry)
	}
	return Waiting(api.ReasonCancelled, "The rollout of generation %d was cancelled. "+next, m.Abandoned.Generation, retry)
}
