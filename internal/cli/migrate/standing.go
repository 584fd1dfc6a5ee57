package migrate

import (
	"cmp"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// checkStanding refuses an instance unless one generation serves, and no other is on its way.
func (p *plan) checkStanding() {
	const settle = "Let the operator finish or cancel it."
	status, id, n := &p.mz.Status, p.in.Identity, p.number()
	condition := meta.FindStatusCondition(status.Conditions, operatorCondition)
	request, completed := p.mz.Spec.RequestRollout.Canonical(), api.UUID(status.LastCompletedRolloutRequest).Canonical()
	selected := p.running[wire.Key("Service", id.PublicService())].Text("spec", "selector", api.LabelName)

	switch {
	case p.mz.DeletionTimestamp != nil:
		p.refuse("It is being deleted.")
	case condition != nil && condition.Status == metav1.ConditionUnknown:
		p.refuse("A rollout is under way (%s). "+settle, condition.Reason)
	case n == 0:
		p.refuse("Its status names no generation above 0. Let the operator complete a rollout.")
	case request != "" && request != completed:
		p.refuse("A rollout is requested. Let the operator finish it, or set spec.requestRollout back to %s.", cmp.Or(completed, api.NilUUID))
	case !p.statefulSet().Exists() || p.statefulSet().Dying() || p.statefulSet().Int("spec", "replicas") != 1:
		p.refuse("StatefulSet %s is missing, being deleted or not at one replica. Mend that, or let the operator roll out a new generation.", id.Environmentd(n))
	case selected != id.Environmentd(n):
		p.refuse("Service %s does not select generation %d, so a promotion is unfinished. Let the operator finish it.", id.PublicService(), n)
	}
	// The operator leaves a candidate behind when a failed rollout is cancelled.
	mend := settle
	if len(p.refusals) == 0 {
		mend = "No rollout is under way, so it is left over: delete it."
	}
	for _, o := range p.objects {
		if _, other := api.ParseGenerationName(o.GetName()); o.GetKind() == "StatefulSet" && other > 0 && other != n {
			p.refuse("StatefulSet %s is from a rollout beside generation %d. %s", o.GetName(), n, mend)
		}
	}

	// The operator reads this once. For the function, a higher number starts a rollout.
	const key = api.AnnotationLastKnownGeneration
	if known, err := api.GenerationIn(p.mz.Annotations, key); err != nil || known > n {
		p.refuse("The annotation %s is %q, but generation %d serves. Remove it.", key, p.mz.Annotations[key], n)
	}
	if given := p.mz.Spec.ResourceID; given != "" && given != id.ResourceID {
		p.refuse("spec.resourceId is %q, but its objects are named after %q. Correct it.", given, id.ResourceID)
	}
}
