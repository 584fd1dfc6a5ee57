package fn

import (
	"errors"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/snapshot"
)

// A pass is one call's work on one instance.
type pass struct {
	*Function

	req *fnv1.RunFunctionRequest
	now time.Time

	// What is observed.
	xr       *composite
	required requirements
	objects  objects
	backend  backend
	password password

	// What is asked for. While frozen, the spec or the settings cannot be
	// built from, and whatever follows from them stays as it is.
	in         *compose.Instance
	frozen     bool
	renderings map[int64]snapshot.Snapshot

	// yieldsClaim means that another instance has the better claim to the environment id.
	yieldsClaim bool

	// What is decided.
	ask      rollout.Request
	facts    rollout.Facts
	decision rollout.Decision
	// recordChanges means that the decision's record is not the stored one.
	recordChanges bool
	// record is the one that objects follow: the stored one, never the one being written.
	record *api.Record

	// What is answered.
	desired desired
	status  api.Status
	// trouble is what needs the owner outside the rollout itself.
	trouble *rollout.Hold
	// advice holds warnings about the spec and the settings. There can be many, so they yield to the rest.
	advice []string
	errs   []error
}

func (f *Function) run(req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	xr, err := readComposite(req)
	if err != nil {
		return nil, err
	}
	p := &pass{
		Function: f, req: req, now: f.options.Now(), xr: xr,
		required: requirements{req: req}, renderings: map[int64]snapshot.Snapshot{}, desired: desired{},
	}
	if slices.Contains(xr.Finalizers, api.OperatorFinalizer) {
		return p.leaveToOperator(), nil
	}

	p.observe()
	p.readInput()
	awaited := p.awaitRestore()
	if awaited == nil {
		p.decide()
		p.compose()
	}

	switch err := errors.Join(p.errs...); {
	case p.required.pending:
		return p.askAgain(), nil
	case err != nil:
		return nil, err
	case awaited != nil:
		return p.touchNothing(awaited), nil
	}
	return p.respond()
}

func (p *pass) decide() {
	record := *p.xr.record()
	record.Identity = p.in.Identity
	p.decision = rollout.Next(&record, p.ask, p.facts)
	p.recordChanges = !equality.Semantic.DeepEqual(p.xr.Status.Record, &p.decision.Record)

	// A resource that was never stored can race with nothing, so one pass both
	// decides and acts. That is how crossplane render shows a new instance.
	p.record = &record
	if !p.xr.stored() {
		p.record = &p.decision.Record
	}
	p.in.Identity = p.decision.Record.Identity
}

func (p *pass) compose() {
	// Crossplane writes status last, and not at all once an object is refused. So that
	// no such object can hold up a timeout or a commit, a pass that changes the record
	// creates nothing, and after an aborted pass it changes nothing either.
	recording := p.xr.stored() && p.recordChanges
	if p.decision.Recovered && p.xr.stored() || recording && p.xr.aborted() {
		p.holdAll()
		return
	}
	p.composeGenerations()
	p.composeBackendPin()
	p.composePassword()
	p.composeConnection()
	p.composeSecretSync()
	p.composeShared()
	p.composeFrontEnds()
	p.composePublicService()
	p.composeJobs()
	p.decorate()
	p.reclaimLeaks()
	if recording {
		p.desired.keepOnly(p.objects.exists)
	}
}

// check notes a failure that no input should cause. It makes the pass Fatal.
func (p *pass) check(err error) {
	if err != nil {
		p.errs = append(p.errs, err)
	}
}

// refuse notes what is wrong with the input. The first cause is the one that is reported.
func (p *pass) refuse(reason api.Reason, format string, args ...any) {
	if p.facts.Refusal == nil {
		p.facts.Refusal = rollout.Blocked(reason, format, args...)
	}
}

// freeze refuses input from which nothing may be built.
func (p *pass) freeze(reason api.Reason, format string, args ...any) {
	p.refuse(reason, format, args...)
	p.frozen = true
}

// gate holds new generations back for a prerequisite.
func (p *pass) gate(hold *rollout.Hold) {
	if p.facts.Gate == nil {
		p.facts.Gate = hold
	}
}

// noteTrouble keeps the first thing that needs the owner outside the rollout.
func (p *pass) noteTrouble(hold *rollout.Hold) {
	if p.trouble == nil {
		p.trouble = hold
	}
}

func (p *pass) warn(warning string) {
	p.status.Warnings = append(p.status.Warnings, warning)
}
