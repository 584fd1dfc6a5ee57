package rollout

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

// acknowledgeLeader makes the highest generation that is known to lead the serving one.
func (m *machine) acknowledgeLeader() {
	if c := m.Candidate; c != nil && m.mayHaveFenced(c) && m.leads(&c.Generation) {
		m.finish(api.OutcomePromoted)
		m.serve(c.Generation)
		return
	}
	for _, g := range slices.Backward(m.Kept) {
		if m.leads(&g) {
			m.remember(g, *m.now(), api.OutcomePromoted)
			m.serve(g)
			return
		}
	}
}

func (*machine) mayHaveFenced(c *api.Candidate) bool { return c.Committed() || c.Found }

// leads reports whether g, which may have been promoted, was. Without a commit
// to show for it, IsLeader could also mean another catalog; then the serving
// generation is unharmed, so it must be seen to have gone.
func (m *machine) leads(g *api.Generation) bool {
	if m.seen(g).Report.State != api.IsLeader {
		return false
	}
	return g.Committed() || m.facts.Selected == g.Number || m.Serving == nil || !m.seen(m.Serving).Ready
}

// serve records that g leads. Every lower generation is fenced for good.
func (m *machine) serve(g api.Generation) {
	g.CommittedAt, g.SkipsCatchUp = nil, false
	m.Serving, m.Stopped = &g, false
	m.Kept = slices.DeleteFunc(m.Kept, func(k api.Generation) bool { return k.Number <= g.Number })
	if g.Number >= m.LedUnasked {
		m.LedUnasked = 0
	}
	// A request that the spec has moved on from must not come back to life.
	if g.Request != "" && m.CompletedRequest != m.ask.Want.Request {
		m.CompletedRequest = g.Request
	}
}

// followReport keeps an uncommitted candidate's phase in step with its Job's report.
func (m *machine) followReport() {
	c := m.Candidate
	if c == nil || c.Committed() {
		return
	}
	seen := m.seen(&c.Generation)
	if seen.Go || seen.Report.State == api.Promoting || m.facts.Selected == c.Number || m.hasFenced(c) {
		c.Found = true // Somebody has promoted it, so this record is older than the cluster.
	}
	// One that may have been promoted holds the data, wherever its Secret points now.
	c.BackendInDoubt = c.BackendInDoubt || m.backendChanged() || seen.Moved && !c.Found
	if m.onAnotherCatalog() && !c.Found {
		m.LedUnasked = c.Number
	}

	// environmentd can be caught up in a pod that a sidecar keeps out of every Service.
	caughtUp := seen.Report.State == api.ReadyToPromote && seen.Ready || seen.Report.State == api.IsLeader && !m.onAnotherCatalog()
	switch {
	case !caughtUp:
		c.Phase, c.ReadySince, c.Boot = api.PhaseApplying, nil, ""
	case c.ReadySince == nil || c.Boot != seen.Report.Boot:
		c.Phase, c.ReadySince, c.Boot = api.PhaseReadyToPromote, m.now(), seen.Report.Boot
	}
}

// hasFenced reports whether c leads on the serving generation's backend, and that one is fenced.
func (m *machine) hasFenced(c *api.Candidate) bool {
	return m.Serving != nil && m.seen(m.Serving).Report.Reason == api.ReasonFenced &&
		m.seen(&c.Generation).Report.State == api.IsLeader && !m.facts.BackendMoved
}

// onAnotherCatalog reports whether the candidate leads although nobody promoted
// it and a predecessor holds our catalog.
func (m *machine) onAnotherCatalog() bool {
	c := m.Candidate
	if c == nil || c.Committed() || m.seen(&c.Generation).Report.State != api.IsLeader {
		return false
	}
	return m.Serving != nil || slices.ContainsFunc(m.Kept, func(g api.Generation) bool { return m.seen(&g).Ready })
}

// hasLivePredecessor reports whether a promotion could cut anybody off.
func (m *machine) hasLivePredecessor() bool {
	live := func(g api.Generation) bool {
		fenced := m.ask.LastKnown > g.Number && !m.seen(&g).Ready
		return !fenced && !m.lost(&g)
	}
	return m.Serving != nil && !m.Stopped && live(*m.Serving) || slices.ContainsFunc(m.Kept, live)
}

// historyLength bounds the record, which every pass carries twice.
const historyLength = 10

func (m *machine) remember(g api.Generation, started metav1.Time, outcome api.Outcome) {
	entry := api.Rollout{Generation: g.Number, To: g.Release(), StartedAt: started, FinishedAt: *m.now(), Outcome: outcome}
	if m.Serving != nil {
		entry.From = m.Serving.Release()
	}
	if millis := m.seen(&g).Report.CutOverMillis; millis > 0 {
		entry.CutOver = &metav1.Duration{Duration: time.Duration(millis) * time.Millisecond}
	}
	m.History = append(m.History, entry)
	m.History = m.History[max(0, len(m.History)-historyLength):]
}
