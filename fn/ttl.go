package fn

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

// How soon Crossplane calls again if no event makes it. It may drop any event.
const (
	ttlActing  = time.Second
	ttlPolling = 3 * time.Second
	ttlWaiting = 15 * time.Second
	ttlSettled = 10 * time.Minute
)

func (p *pass) ttl() time.Duration {
	ttl := ttlSettled
	switch phase := p.status.Phase; {
	case phase == api.PhasePromoting && p.blocker() == nil || p.acting():
		return ttlActing
	case p.decision.Record.Candidate != nil || phase == api.PhaseApplying || phase == api.PhaseFailed || p.unfinished() ||
		!p.decision.Service.Serving && phase != api.PhaseHibernated:
		ttl = ttlWaiting
		if p.deaf() {
			ttl = ttlPolling
		}
	case p.deaf():
		ttl = ttlWaiting
	}
	if due := p.decision.Due; !due.IsZero() {
		// Crossplane adds up to a tenth.
		ttl = min(ttl, max(ttlActing, due.Sub(p.now)/10*9))
	}
	return ttl
}

// acting reports whether this pass leaves work for the next.
func (p *pass) acting() bool {
	return p.status.ObservedGeneration != p.xr.Generation || p.recordChanges
}

// unfinished reports whether an object is still to be created or deleted, or a Job to end.
func (p *pass) unfinished() bool {
	for key, o := range p.desired {
		if observed := p.objects.observed[key]; !observed.Exists() || observed.Dying() || o.Kind() == "Job" && !succeeded(observed) {
			return true
		}
	}
	return len(p.objects.observed) != len(p.desired)
}

// breakerOpenFor outlasts Crossplane's five minutes. Its condition stays False
// after them, until some event comes.
const breakerOpenFor = 6 * time.Minute

// deaf reports whether Crossplane's circuit breaker is dropping the instance's
// events, edits included. Rollouts in quick succession open it.
// Crossplane sets the condition before it calls, in the pass that opening causes.
func (p *pass) deaf() bool {
	c := meta.FindStatusCondition(p.xr.Status.Conditions, "Responsive")
	return c != nil && c.Status == metav1.ConditionFalse && p.now.Sub(c.LastTransitionTime.Time) < breakerOpenFor
}
