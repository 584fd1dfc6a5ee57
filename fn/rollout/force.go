package rollout

import (
	"strings"
)

// forced reports whether the owner wants the present rollout promoted without waiting.
func (m *machine) forced() bool {
	return m.forcedByRequest() || m.forcedByHash() || m.Candidate != nil && m.ask.ForceID == m.Candidate.ID()
}

func (m *machine) forcedByRequest() bool {
	return m.requested() && strings.EqualFold(m.ask.Force, m.ask.Want.Request)
}

func (m *machine) forcedByHash() bool {
	return m.ask.valid() && m.ask.Force == m.ask.Want.Hash && m.ask.Force != m.SpentForce
}

// hurried reports whether the candidate waits for nothing but its own boot.
func (m *machine) hurried() bool { return m.forced() || !m.hasLivePredecessor() }

// skipCatchUp tells a hurried candidate to end its catch-up. That cannot be taken back.
func (m *machine) skipCatchUp() {
	c := m.Candidate
	if c == nil {
		return
	}
	forThisOne := !c.Committed() || c.Hash == m.ask.Want.Hash && c.Request == m.ask.Want.Request || m.ask.ForceID == c.ID()
	if m.forced() && forThisOne && m.refusal() == nil || !m.hasLivePredecessor() && m.ask.valid() {
		c.SkipsCatchUp = true
	}
}

// spendForce voids a forcePromote that names no rollout. A request is used only
// once, but a hash returns whenever its spec does, and a force that was left in
// Git would then skip that later rollout's catch-up.
func (m *machine) spendForce() {
	if !m.ask.valid() {
		return
	}
	namesRollout := m.forcedByHash() && m.Abandoned == nil &&
		(m.Candidate != nil || m.Serving == nil || m.Serving.Hash != m.ask.Want.Hash || m.asked())
	if namesRollout {
		m.SpentForce = ""
	} else {
		m.SpentForce = m.ask.Force
	}
}
