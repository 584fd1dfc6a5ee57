package rollout

import (
	"maps"
	"slices"

	"github.com/function-materialize/function-materialize/api"
)

// recover takes in the generations whose numbers the record has not reached,
// as after a restore or a migration, and reports whether there were any. The
// one that the public Service selects has led. Any higher one may have fenced it.
func (m *machine) recover() bool {
	var found []*api.Origin
	for _, n := range slices.Sorted(maps.Keys(m.facts.Generations)) {
		if origin := m.facts.Generations[n].Origin; origin != nil && n > m.Highest {
			found = append(found, origin)
		}
	}
	if len(found) == 0 {
		return false
	}

	if m.Candidate != nil {
		m.Candidate.Found = m.Candidate.Found || m.facts.Selected == m.Candidate.Number
		m.drop(api.OutcomeSuperseded)
	}
	for _, origin := range found {
		g := origin.Generation
		m.Identity, m.Highest = origin.Identity, g.Number
		switch {
		case g.Number == m.facts.Selected:
			m.serve(g)
		case g.Number > m.facts.Selected:
			m.Kept = append(m.Kept, g)
		}
	}
	m.Hibernated = m.ask.Hibernate && !slices.ContainsFunc(m.Generations(), func(g api.Generation) bool { return m.seen(&g).StatefulSet })
	m.assumeDealtWith(found[len(found)-1].Generation)
	return true
}

// assumeDealtWith spends the one-off requests whose fate was lost with the
// record, so that none replaces a healthy leader. Only those that an unfinished
// rollout answers to stay alive.
func (m *machine) assumeDealtWith(newest api.Generation) {
	unfinished := len(m.Kept) > 0
	if !unfinished || newest.Request != m.ask.Want.Request {
		m.CompletedRequest = m.ask.Want.Request
	}
	if !unfinished || newest.Number < m.ask.Restart {
		m.CompletedRestart = m.ask.Restart
	}
	m.SpentForce = m.ask.Force
}
