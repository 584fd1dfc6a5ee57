package rollout

import (
	"github.com/function-materialize/function-materialize/api"
)

// stopForDowntime stops the serving generation for as long as a candidate is on
// its way under ImmediatelyPromoteCausingDowntime, and wakes it when that
// candidate is dropped or cannot be promoted.
func (m *machine) stopForDowntime() {
	c := m.Candidate
	switch {
	case m.Serving == nil || m.Stopped && c != nil && c.Committed():
		// It is about to be fenced, and waking it would help nobody.
	case c == nil || m.ask.Strategy != api.ImmediatelyPromoteCausingDowntime || m.ask.Suspend || m.refusal() != nil || m.onAnotherCatalog():
		m.Stopped = false
	case !c.Committed() && m.facts.Gate == nil && (!m.facts.WindowClosed || m.forced()):
		m.Stopped = true
	}
}

// hibernate stops every generation once a commit has finished, and wakes them.
func (m *machine) hibernate() {
	m.Hibernated = m.ask.Hibernate && (m.Hibernated || m.Candidate == nil && m.withoutSnapshot() == nil)
}

// withoutSnapshot returns a running generation that could not be woken as it is.
func (m *machine) withoutSnapshot() *api.Generation {
	for _, g := range m.Generations() {
		if seen := m.seen(&g); seen.StatefulSet && !seen.Snapshot {
			return &g
		}
	}
	return nil
}

func (m *machine) hibernationHold() *Hold {
	if g := m.withoutSnapshot(); g != nil && !m.Hibernated {
		return Blocked(api.ReasonSnapshotLost,
			"Generation %d has no snapshot, so it could not be woken and is not stopped. Restore ConfigMap %q, or unset spec.hibernate and run kubectl materialize restart first.",
			g.Number, m.Identity.Snapshot(g.Number))
	}
	return Waiting(api.ReasonHibernated, "The instance has no pods until spec.hibernate is unset.")
}
