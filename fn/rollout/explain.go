package rollout

import (
	"cmp"
	"time"

	"github.com/function-materialize/function-materialize/api"
)

// Standing is where a rollout stands, and why.
type Standing struct {
	Hold

	Phase api.Phase
}

// Service is whether clients are served, and why not.
type Service struct {
	Hold

	Serving bool
}

func (m *machine) standing() Standing {
	refusal := m.refusal()
	switch {
	case m.Candidate != nil:
		return Standing{Phase: m.Candidate.Phase, Hold: *m.candidateHold()}
	case refusal != nil:
		return Standing{Phase: api.PhaseFailed, Hold: *refusal}
	case !m.pending() && !m.ask.Hibernate:
		return Standing{Phase: api.PhaseApplied, Hold: *Waiting(api.ReasonApplied, "Generation %d runs %s.", m.Serving.Number, m.Serving.Release())}
	}
	hold := cmp.Or(m.holdOnStart(), Waiting(api.ReasonPreparing, "The record was rebuilt from the instance's objects."))
	return Standing{Phase: cmp.Or(waitingPhases[hold.Reason], api.PhaseApplying), Hold: *hold}
}

// waitingPhases gives the phase of an instance whose rollout does not start.
// Any other hold is a prerequisite on its way.
var waitingPhases = map[api.Reason]api.Phase{
	api.ReasonWaitingForApproval: api.PhaseWaitingForApproval,
	api.ReasonCancelled:          api.PhaseWaitingForApproval,
	api.ReasonWaitingForWindow:   api.PhaseWaitingForWindow,
	api.ReasonSuspended:          api.PhaseSuspended,
	api.ReasonHibernated:         api.PhaseHibernated,
	api.ReasonRolloutTimeout:     api.PhaseFailed,
	api.ReasonSnapshotLost:       api.PhaseFailed,
}

// podPatience spares status a message that is nearly always gone a moment later.
const podPatience = 30 * time.Second

func (m *machine) candidateHold() *Hold {
	c := m.Candidate
	trouble := m.trouble(&c.Generation)
	switch {
	case c.Committed():
		return cmp.Or(trouble, m.refusal(), Waiting(api.ReasonPromoting, "Generation %d (%s) is being promoted.", c.Number, c.Release()))
	case m.onAnotherCatalog():
		return m.otherCatalogHold(c.Number)
	case c.Phase == api.PhaseReadyToPromote:
		return cmp.Or(trouble, m.holdOnCommit(), Waiting(api.ReasonReadyToPromote, "Generation %d has caught up.", c.Number))
	}
	if m.seen(&c.Generation).Report.State == api.ReadyToPromote && m.facts.Now.Sub(c.StartedAt.Time) > podPatience {
		trouble = cmp.Or(trouble, Waiting(api.ReasonApplying, "Generation %d has caught up, and waits until every container of Pod %q is ready.", c.Number, m.Identity.Pod(c.Number)))
	}
	return cmp.Or(m.refusal(), trouble, Waiting(api.ReasonApplying, "Generation %d (%s) is starting and catching up.", c.Number, c.Release()))
}

// trouble returns what g's Job says is wrong with it.
func (m *machine) trouble(g *api.Generation) *Hold {
	if report := m.seen(g).Report; report.Reason != "" {
		return Blocked(report.Reason, "%s", report.Message)
	}
	return nil
}

func (m *machine) service() Service {
	if hold := m.outage(); hold != nil {
		return Service{Hold: *hold}
	}
	return Service{Serving: true, Hold: *Waiting(api.ReasonServing, "Generation %d is serving.", m.Serving.Number)}
}

// outage returns why clients are not served, or nil when they are.
func (m *machine) outage() *Hold {
	s := m.Serving
	switch {
	case m.Hibernated:
		return m.hibernationHold()
	case s == nil:
		return Waiting(api.ReasonStarting, "No generation has led yet.")
	case m.Stopped:
		return Waiting(api.ReasonStopped, "Generation %d was stopped by %s.", s.Number, api.ImmediatelyPromoteCausingDowntime)
	case m.facts.Selected > m.Highest:
		return Blocked(api.ReasonFenced, "Service %q selects generation %d, which this record does not know. If that is what last served, annotate this resource with %s=%d.",
			m.Identity.PublicService(), m.facts.Selected, api.AnnotationLastKnownGeneration, m.facts.Selected)
	case m.facts.Selected != s.Number:
		return Waiting(api.ReasonStarting, "Service %q does not select generation %d.", m.Identity.PublicService(), s.Number)
	}
	seen := m.seen(s)
	if seen.Report.State == api.ReadyToPromote {
		return Blocked(api.ReasonOtherCatalog,
			"Generation %d has restarted read-only, so the catalog in its backend is from before its promotion. If that is the right backend, run kubectl materialize restart.", s.Number)
	}
	// A Job that cannot reach or log in to a ready pod says nothing against it.
	doubted := seen.Report.State != "" && seen.Report.State != api.IsLeader || seen.Report.Reason == api.ReasonFenced || seen.Report.Reason == api.ReasonCrashLoop
	if seen.Ready && !doubted {
		return nil
	}
	return cmp.Or(m.trouble(s), Waiting(api.ReasonStarting, "Pod %q is not ready.", m.Identity.Pod(s.Number)))
}
