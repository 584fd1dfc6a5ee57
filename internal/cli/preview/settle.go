package preview

import (
	"context"
	"fmt"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// maxPasses is several times what two rollouts with every gate take.
const maxPasses = 100

// An Outcome is where an instance settles, and what it went through.
type Outcome struct {
	// Status has a Record, however empty.
	Status api.Status
	// Refusal is what needs the owner, with Status.Reason as its reason. It is empty when nothing does.
	Refusal string
	// Objects are what the function asks for, by key. Some are Secrets.
	Objects map[string]wire.Object

	// Stopped means that the serving generation was stopped for a rollout.
	Stopped bool
	// Forced means that a candidate skipped catch-up although another generation served.
	Forced bool
	// Window is when the rollout window opened, if a rollout waited for it.
	Window time.Time
	// Soak is how long a candidate soaked.
	Soak time.Duration
	// Jobs are the names of those that ran, apart from handoff Jobs.
	Jobs []string
}

// Settle runs passes until nothing more happens without the owner. Time jumps over windows and soaks.
func (in *Instance) Settle(ctx context.Context) (*Outcome, error) {
	function := fn.New(fn.Options{Now: func() time.Time { return in.now }})
	out := &Outcome{Status: api.Status{Record: &api.Record{}}}
	for range maxPasses {
		rsp, err := in.call(ctx, function)
		if err != nil {
			return nil, err
		}
		if out.stoppedBy(rsp) {
			return out, nil
		}
		changed := in.apply(rsp)
		if err := out.follow(in); err != nil {
			return nil, err
		}
		acted, err := in.play(ctx, out.Status.Record)
		if err != nil {
			return nil, err
		}
		if !changed && !acted && !in.wait(out) {
			out.conclude(rsp)
			return out, nil
		}
	}
	return nil, fmt.Errorf("%s/%s does not settle: %s", in.namespace(), in.xr.Name(), out.Status.Message)
}

// stoppedBy reports whether a response stops the pipeline.
func (out *Outcome) stoppedBy(rsp *fnv1.RunFunctionResponse) bool {
	for _, result := range rsp.GetResults() {
		if result.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
			out.Status.Reason = "" // It is that of an earlier pass.
			out.conclude(rsp)
			out.Refusal = result.GetMessage()
			return true
		}
	}
	return false
}

// Present returns the instance as it is, without a pass. Its objects have the API server's defaults.
func (in *Instance) Present() (*Outcome, error) {
	out := &Outcome{Objects: map[string]wire.Object{}}
	for _, key := range in.composed {
		out.Objects[key] = bare(in.objects[key].Echo())
	}
	return out, out.follow(in)
}

func (out *Outcome) follow(in *Instance) error {
	out.Status = api.Status{Record: &api.Record{}}
	if err := in.xr.At("status").Into(&out.Status); err != nil {
		return err
	}
	record := out.Status.Record
	out.Stopped = out.Stopped || record.Stopped
	if c := record.Candidate; c != nil && c.SkipsCatchUp && record.Serving != nil && !record.Stopped {
		out.Forced = true
	}
	for _, key := range in.composed {
		if o := in.objects[key]; o.Kind() == "Job" && !isHandoff(o, record) && !slices.Contains(out.Jobs, o.Name()) {
			out.Jobs = append(out.Jobs, o.Name())
		}
	}
	slices.Sort(out.Jobs)
	return nil
}

// wait lets the time pass that a rollout waits for, and reports whether there was any.
func (in *Instance) wait(out *Outcome) bool {
	switch status := &out.Status; {
	case status.Reason == api.ReasonWaitingForWindow && status.NextWindow != nil:
		in.now, out.Window = status.NextWindow.Time, status.NextWindow.Time
	case status.Reason == api.ReasonSoaking:
		out.Soak, _ = api.Duration(in.xr.Text("spec", "rolloutSoak")).Parse(0) // The function has read it.
		in.now = status.Record.Candidate.ReadySince.Add(out.Soak + time.Second)
	default:
		return false
	}
	return true
}

func (out *Outcome) conclude(rsp *fnv1.RunFunctionResponse) {
	for _, c := range rsp.GetConditions() {
		if c.GetType() == api.ConditionBlocked && c.GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE {
			out.Status.Reason, out.Refusal = api.Reason(c.GetReason()), c.GetMessage()
		}
	}
	out.Objects = map[string]wire.Object{}
	for key, resource := range rsp.GetDesired().GetResources() {
		out.Objects[key] = bare(wire.Object{Struct: resource.GetResource()})
	}
}

// bare returns an object without what only tells Crossplane which one it is.
func bare(o wire.Object) wire.Object {
	o = editable(o)
	metadata := o.At("metadata")
	metadata.Delete("resourceVersion", "uid")
	metadata.At("annotations").Delete(wire.AnnotationKey)
	if len(metadata.At("annotations").Struct.GetFields()) == 0 {
		metadata.Delete("annotations")
	}
	return o
}
