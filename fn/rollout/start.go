package rollout

import (
	"cmp"
	"time"

	"github.com/function-materialize/function-materialize/api"
)

// pending reports whether what leads is not, or may not be, what the spec and settings describe.
func (m *machine) pending() bool {
	return m.Serving == nil || m.unresolved() || m.mustReplace() || !m.current(m.Serving)
}

// current reports whether today's spec and settings ask for nothing that g lacks.
// The operator's objects are never exactly ours, so migration vouches for them.
func (m *machine) current(g *api.Generation) bool {
	return m.rendersAs(g) || g.Matches != "" && m.ask.valid() && m.facts.Digest(g.Number) == g.Matches
}

// unresolved reports whether a generation above the serving one may have fenced
// it. Only a promotion above them all settles that.
func (m *machine) unresolved() bool {
	return len(m.Kept) > 0 || m.Candidate != nil && m.mayHaveFenced(m.Candidate)
}

// mustReplace reports whether a new generation is due whatever requestRollout says.
func (m *machine) mustReplace() bool {
	var serving int64
	switch {
	case m.Serving != nil:
		serving = m.Serving.Number
	case len(m.Kept) == 0 || m.Candidate != nil || m.resumable() != nil:
		return true
	}
	return m.ask.LastKnown > serving || m.ask.Restart > max(serving, m.CompletedRestart) || m.Serving != nil && m.lost(m.Serving)
}

// asked reports whether somebody has asked to roll out what is pending. Settings
// and the function's version are not in the hash, so they never ask.
func (m *machine) asked() bool {
	switch {
	case m.mustReplace():
		return true
	case m.ask.Gated:
		return m.requested()
	default:
		return m.unresolved() || m.ask.Want.Hash != m.Serving.Hash
	}
}

func (m *machine) requested() bool {
	return m.ask.Want.Request != "" && m.ask.Want.Request != m.CompletedRequest
}

// completeNoOp records a request or an edit that changes no object as done.
func (m *machine) completeNoOp() {
	if m.Candidate != nil || m.pending() {
		return
	}
	m.relabel(m.Serving)
	m.Abandoned = nil
	m.completeRequest()
}

// relabel records that g, as it is, runs today's spec. That may have come to state
// its image's version, which then stays known.
func (m *machine) relabel(g *api.Generation) {
	g.Hash, g.Version = m.ask.Want.Hash, cmp.Or(m.ask.Want.Version, g.Version)
}

func (m *machine) completeRequest() {
	if m.requested() {
		m.CompletedRequest = m.ask.Want.Request
	}
}

// start begins a rollout when one is pending and nothing holds it back.
func (m *machine) start() {
	if m.Candidate != nil || !m.pending() || m.holdOnStart() != nil {
		return
	}
	c := &api.Candidate{Generation: m.ask.Want, Phase: api.PhaseApplying, StartedAt: *m.now()}
	if kept := m.resumable(); kept != nil {
		c.Generation, c.Found = *kept, true
		m.relabel(&c.Generation)
		c.Request = m.ask.Want.Request
		m.Kept = m.Kept[:len(m.Kept)-1]
	} else {
		c.Number = max(m.Highest+1, m.floor())
		c.Digest = m.facts.Digest(c.Number)
	}
	m.Candidate, m.Highest = c, c.Number
}

// floor returns the lowest number that a new generation may have.
func (m *machine) floor() int64 {
	return max(m.ask.LastKnown+1, m.ask.Restart, m.facts.Selected+1)
}

// resumable returns the kept generation that can be the candidate again, so that
// its catch-up is not wasted.
func (m *machine) resumable() *api.Generation {
	if len(m.Kept) == 0 {
		return nil
	}
	g := &m.Kept[len(m.Kept)-1]
	wanted := g.Hash == m.ask.Want.Hash || m.rendersAs(g)
	if !wanted || g.Committed() || g.SkipsCatchUp || g.Number != m.Highest || g.Number < m.floor() || !m.reproducible(g) {
		return nil
	}
	return g
}

// holdOnStart returns what keeps a pending rollout from starting.
func (m *machine) holdOnStart() *Hold {
	if refusal := m.refusal(); refusal != nil {
		return refusal
	}
	switch {
	case m.ask.Hibernate:
		return m.hibernationHold()
	case m.Abandoned != nil:
		return m.abandonedHold()
	case !m.asked():
		return m.approvalHold()
	case m.ask.Suspend:
		return suspendedHold()
	case m.facts.WindowClosed && !m.forced() && m.hasLivePredecessor():
		return m.windowHold()
	}
	return m.facts.Gate
}

func (m *machine) approvalHold() *Hold {
	if !m.ask.Gated {
		return Waiting(api.ReasonWaitingForApproval,
			"The settings or the function's version would change the generation; see status.pendingChanges. To roll that out, set a new spec.forceRollout or run kubectl materialize restart.")
	}
	return Waiting(api.ReasonWaitingForApproval,
		"Changes wait for spec.requestRollout; see status.pendingChanges. Set it to a new UUID to roll them out. "+
			`To have edits roll out by themselves, use apiVersion %s and remove the field, which v1alpha1 defaults: kubectl patch materializes.v1.%s NAME --type=merge -p '{"spec":{"requestRollout":null}}'`,
		api.APIVersion, api.Group)
}

func suspendedHold() *Hold {
	return Waiting(api.ReasonSuspended, "The rollout waits until spec.suspend is unset.")
}

func (m *machine) windowHold() *Hold {
	return Waiting(api.ReasonWaitingForWindow, "The rollout waits for spec.rolloutWindow, which opens at %s.", m.facts.NextWindow.Format(time.RFC3339))
}
