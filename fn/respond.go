package fn

import (
	"errors"
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/wire"
)

func (p *pass) respond() (*fnv1.RunFunctionResponse, error) {
	p.fillStatus()
	conditions := p.conditions()
	p.status.ObservedGeneration = p.observedGeneration(conditions)
	status, err := wire.From(&p.status)
	if err := errors.Join(append(p.errs, err)...); err != nil {
		return nil, err
	}

	rsp := p.responseWith(status, p.ttl())
	rsp.Desired.Composite.Ready = fnv1.Ready_READY_FALSE
	if p.decision.Service.Serving {
		rsp.Desired.Composite.Ready = fnv1.Ready_READY_TRUE
	}
	p.announce(rsp)
	p.conclude(rsp, conditions)
	return rsp, nil
}

// conclude sets the conditions, and tells the observer where the instance stands.
func (p *pass) conclude(rsp *fnv1.RunFunctionResponse, conditions []metav1.Condition) {
	setConditions(rsp, conditions...)
	if p.options.Observe != nil {
		p.status.Conditions = conditions
		p.options.Observe(&p.xr.Materialize, &p.status)
	}
}

// responseWith adds our objects and status to what earlier steps desire.
func (p *pass) responseWith(status wire.Object, ttl time.Duration) *fnv1.RunFunctionResponse {
	earlier := p.req.GetDesired()
	resources := make(map[string]*fnv1.Resource, len(earlier.GetResources())+len(p.desired))
	maps.Copy(resources, earlier.GetResources())
	for key, o := range p.desired {
		// Readiness is set on the composite. An unready object would cost an event on every pass.
		resources[key] = &fnv1.Resource{Resource: o.Struct, Ready: fnv1.Ready_READY_TRUE}
	}

	composite := &fnv1.Resource{}
	proto.Merge(composite, earlier.GetComposite())
	if composite.GetResource() == nil {
		composite.Resource = &structpb.Struct{}
	}
	xr := wire.Object{Struct: composite.GetResource()}
	for name, v := range status.Struct.GetFields() {
		xr.Set(v, "status", name)
	}
	// This makes the status write a compare-and-swap, so a stale pass cannot overwrite a newer record.
	p.onlyOver(xr, p.xr.raw)

	rsp := responseTo(p.req, ttl)
	rsp.Desired = &fnv1.State{Composite: composite, Resources: resources}
	rsp.Requirements = &p.required.asked
	return rsp
}

// askAgain answers a call that lacked something that it needs. Crossplane
// discards the answer; should one ever not, it changes nothing.
func (p *pass) askAgain() *fnv1.RunFunctionResponse {
	clear(p.desired)
	p.holdAll()
	return p.responseWith(p.xr.raw.At("status").Without("conditions"), ttlActing)
}

// touchNothing stops the pipeline. Any other answer would replace the refs,
// which are the only evidence of what a restore has yet to bring.
func (p *pass) touchNothing(hold *rollout.Hold) *fnv1.RunFunctionResponse {
	return p.unmanaged(fatal(p.req, errors.New(hold.Message)), hold)
}

// leaveToOperator composes nothing for a resource that Materialize's operator still manages.
func (p *pass) leaveToOperator() *fnv1.RunFunctionResponse {
	hold := rollout.Blocked(api.ReasonNotMigrated, "Materialize's operator still holds this resource, so it is left alone. Take it over with kubectl materialize migrate.")
	if len(p.req.GetObserved().GetResources()) > 0 {
		return p.touchNothing(hold)
	}
	rsp := p.responseWith(wire.Object{}, ttlSettled)
	rsp.Desired.Composite.Ready = fnv1.Ready_READY_FALSE
	return p.unmanaged(rsp, hold)
}

func (p *pass) unmanaged(rsp *fnv1.RunFunctionResponse, hold *rollout.Hold) *fnv1.RunFunctionResponse {
	p.status.Phase, p.status.Reason = api.PhaseFailed, hold.Reason
	p.conclude(rsp, []metav1.Condition{
		uptodate(rollout.Standing{Phase: api.PhaseFailed, Hold: *hold}),
		{Type: api.ConditionServing, Status: metav1.ConditionUnknown, Reason: string(hold.Reason)},
		condition(api.ConditionBlocked, true, hold),
	})
	return rsp
}

// announce makes one event of each transition. A pass whose status write
// conflicts ends before its events are sent, so none is sent twice.
func (p *pass) announce(rsp *fnv1.RunFunctionResponse) {
	was, is := &p.xr.Status, &p.status
	if was.Phase != is.Phase || was.Reason != is.Reason || was.CandidateID != is.CandidateID {
		severity := fnv1.Severity_SEVERITY_NORMAL
		if p.blocker() != nil {
			severity = fnv1.Severity_SEVERITY_WARNING
		}
		addEvent(rsp, severity, is.Reason, is.Message)
		p.options.Log.Debug(is.Message, "namespace", p.xr.Namespace, "name", p.xr.Name, "phase", is.Phase, "reason", is.Reason)
	}
	for _, warning := range is.Warnings {
		if !slices.Contains(was.Warnings, warning) {
			addEvent(rsp, fnv1.Severity_SEVERITY_WARNING, "Advice", warning)
		}
	}
}
