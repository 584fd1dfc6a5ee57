package plan

import (
	"context"
	"strconv"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/preview"
)

// maxApprovals is one for each thing that approve can do.
const maxApprovals = 4

// A forecast is where an instance ends up by itself.
type forecast struct {
	*preview.Outcome

	// approved is where it ends up once its owner has said yes to all that it waits for; nil if it waits for nothing.
	approved *preview.Outcome
}

// nothing is the forecast of an instance that does not exist.
func nothing() forecast {
	return forecast{Outcome: &preview.Outcome{Status: api.Status{Record: &api.Record{}}}}
}

// foresee settles an instance, and uses it up.
func foresee(ctx context.Context, in *preview.Instance) (forecast, error) {
	last, err := in.Settle(ctx)
	f := forecast{Outcome: last}
	for range maxApprovals {
		if err != nil || !approve(in, last) {
			break
		}
		last, err = in.Settle(ctx)
		f.approved = last
	}
	return f, err
}

// approve does what an instance waits for its owner to do, and reports whether there was anything.
func approve(in *preview.Instance, out *preview.Outcome) bool {
	switch status := &out.Status; {
	case out.Refusal != "":
		return false
	case status.Reason == api.ReasonSuspended:
		in.Unset("suspend")
	case status.Phase == api.PhaseHibernated && (len(status.PendingChanges) > 0 || status.Record.Serving == nil):
		in.Unset("hibernate")
	case status.Phase == api.PhaseWaitingForApproval:
		in.Annotate(api.AnnotationRestart, strconv.FormatInt(status.Record.NextRestart(), 10))
	case status.Reason == api.ReasonReadyToPromote:
		in.Annotate(api.AnnotationApprove, status.CandidateID)
	default:
		return false
	}
	return true
}

// serving returns the generation that serves in the end. Its number is 0 if none does.
func serving(out *preview.Outcome) api.Generation {
	if g := out.Status.Record.Serving; g != nil {
		return *g
	}
	return api.Generation{}
}
