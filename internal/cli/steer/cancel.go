package steer

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/standing"
)

// Cancel returns the verb.
func Cancel(flags cluster.Flags) *cobra.Command {
	c := &cancellation{}
	cmd := &cobra.Command{
		Use:   "cancel NAME",
		Short: "Drop the present candidate, unless it is committed",
		Long: `Drop the present candidate, unless its promotion is committed. The same rollout
does not start again until you run restart.`,
		Example: "  kubectl materialize cancel main",
	}
	c.addFlag(cmd)
	return bind(cmd, flags, c)
}

type cancellation struct {
	target
}

// ripe does not wait while there is a candidate, which could be committed meanwhile.
func (*cancellation) ripe(mz *api.Materialize) bool {
	return mz.Status.CandidateID != "" || standing.UnseenRequest(mz) == ""
}

func (x *cancellation) decide(mz *api.Materialize) decision {
	c, record := x.find(mz), mz.Status.Record
	switch {
	case c == nil && record.Serving != nil && record.Serving.ID() == x.id:
		return refuse("%s has been promoted, and it is too late to cancel.", describe(record.Serving))
	case !x.ripe(mz):
		return refuse("There is no candidate, but the function has yet to see %s. Revert that, or try again.", standing.UnseenRequest(mz))
	case c == nil && x.done(mz):
		return say("Generation %d has been cancelled already.", record.Highest)
	case c == nil:
		return x.missing(mz, "cancel")
	case c.Committed():
		return refuse("%s is committed, and it is too late to cancel: it may have fenced its predecessor. If it is stuck, edit the spec and force that rollout with spec.forcePromote.", describe(&c.Generation))
	}
	rest := "Nothing serves until you run kubectl materialize restart or edit the spec."
	if unseen := standing.UnseenRequest(mz); unseen != "" {
		rest = "But the function has yet to see " + unseen + ", which may start another rollout. To prevent that, revert it or set spec.suspend."
	} else if record.Serving != nil {
		rest = describe(record.Serving) + " stays. To try again, run kubectl materialize restart."
	}
	return say("%s will be dropped. %s", describe(&c.Generation), rest).setting(api.AnnotationCancel, c.ID())
}

// done reports whether this verb dropped the latest generation.
func (x *cancellation) done(mz *api.Materialize) bool {
	record, id := mz.Status.Record, mz.Annotations[api.AnnotationCancel]
	if len(record.History) == 0 || cmp.Or(x.id, id) != id {
		return false
	}
	last := record.History[len(record.History)-1]
	return last.Outcome == api.OutcomeCancelled && last.Generation == record.Highest && strings.HasPrefix(id, strconv.FormatInt(last.Generation, 10)+"-")
}
