package steer

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/standing"
)

// Restart returns the verb.
func Restart(flags cluster.Flags) *cobra.Command {
	return bind(&cobra.Command{
		Use:   "restart NAME",
		Short: "Roll out a new generation, or retry a rollout",
		Long: `Roll out a new generation of the present spec and settings, with every pending
change and by the instance's own strategy. This also retries a rollout that was
cancelled or timed out. While a restart is under way, another changes nothing.`,
		Example: "  kubectl materialize restart main",
	}, flags, restart{})
}

type restart struct{}

func (restart) ripe(mz *api.Materialize) bool { return mz.Status.ObservedGeneration == mz.Generation }

func (restart) decide(mz *api.Materialize) decision {
	record := mz.Status.Record
	c, next := record.Candidate, record.NextRestart()
	switch open := standing.OpenRestart(mz); {
	case mz.Spec.Hibernate:
		return refuse("The instance is hibernated. Unset spec.hibernate first.")
	case record.Highest == 0:
		return refuse("No generation has started, so there is nothing to restart. %s", mz.Status.Message)
	case open == next, open > 0 && c != nil && open <= c.Number && !cancelling(mz, c):
		return say("A restart is under way already. To begin it afresh, cancel it first.").setting(api.AnnotationRestart, mz.Annotations[api.AnnotationRestart])
	}

	text := "A new generation will start"
	switch {
	case c != nil && c.Committed():
		text += " once generation " + strconv.FormatInt(c.Number, 10) + " is promoted"
	case c != nil:
		text += " in place of the candidate " + c.ID()
	}
	if mz.Status.NextWindow != nil {
		text += ", when the window is open"
	}
	text += ". " + strategies[mz.Spec.RolloutStrategy] + suspension(mz, nil)
	if changes := mz.Status.PendingChanges; len(changes) > 0 {
		text += "\nIt takes these pending changes along:\n  " + strings.Join(changes, "\n  ")
	}
	return decision{message: text}.setting(api.AnnotationRestart, strconv.FormatInt(next, 10))
}

const whenCaughtUp = "It will be promoted once it has caught up, and has met any checks and soak."

var strategies = map[api.Strategy]string{
	"":                                    whenCaughtUp,
	api.WaitUntilReady:                    whenCaughtUp,
	api.ManuallyPromote:                   "It will wait for kubectl materialize promote.",
	api.ImmediatelyPromoteCausingDowntime: "The serving generation is stopped first, so the instance will be down until the new one has booted.",
}
