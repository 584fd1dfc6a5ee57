package fn

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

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
