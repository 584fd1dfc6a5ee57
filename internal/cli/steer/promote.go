package steer

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/standing"
)

// Promote returns the verb.
func Promote(flags cluster.Flags) *cobra.Command {
	p := &promotion{}
	cmd := &cobra.Command{
		Use:   "promote NAME",
		Short: "Approve the present candidate, or force its promotion",
		Long: `Approve the present candidate. It is promoted once it has caught up and has met
its checks, soak and window. A promotion cannot be undone.`,
		Example: `  kubectl materialize promote main
  kubectl materialize promote main --candidate 7-3fa9c1d2 --force`,
	}
	p.addFlag(cmd)
	cmd.Flags().BoolVar(&p.force, "force", false, "Skip catch-up, checks, soak and window. Queries stall until the new generation has caught up")
	return bind(cmd, flags, p)
}

type promotion struct {
	target

	force bool
}

func (*promotion) ripe(mz *api.Materialize) bool { return standing.UnseenRequest(mz) == "" }

func (p *promotion) decide(mz *api.Materialize) decision {
	c, serving := p.find(mz), mz.Status.Record.Serving
	switch {
	case c == nil && serving != nil && serving.ID() == p.id:
		return say("%s has been promoted already.", describe(serving))
	case !p.ripe(mz) && (c == nil || !c.Committed()):
		return refuse("The function has yet to see %s, so the candidate may change. Try again once kubectl materialize status shows it.", standing.UnseenRequest(mz))
	case c == nil && p.id == "" && promotedByOrder(mz):
		return say("%s has been promoted already.", describe(serving))
	case c == nil:
		return p.missing(mz, "promote")
	case cancelling(mz, c):
		return refuse("%s has been cancelled. To try again, run kubectl materialize restart.", describe(&c.Generation))
	case p.force:
		return say("%s will be promoted as soon as it has booted, caught up or not.%s", describe(&c.Generation), suspension(mz, c)).
			setting(api.AnnotationForcePromote, c.ID())
	case c.Committed():
		return say("%s is being promoted already.", describe(&c.Generation))
	}
	return say("%s is approved, and will be promoted %s.%s", describe(&c.Generation), waits(mz, c), suspension(mz, c)).
		setting(api.AnnotationApprove, c.ID())
}

// promotedByOrder reports whether this verb promoted what serves, and nothing was asked for since.
func promotedByOrder(mz *api.Materialize) bool {
	if mz.Status.Phase != api.PhaseApplied {
		return false
	}
	serving := mz.Status.Record.Serving
	return serving.Number == mz.Status.Record.Highest &&
		(mz.Annotations[api.AnnotationApprove] == serving.ID() || mz.Annotations[api.AnnotationForcePromote] == serving.ID())
}

// waits says what an approval does not skip.
func waits(mz *api.Materialize, c *api.Candidate) string {
	var left []string
	// The function names the approval only once checks and soak are behind.
	if mz.Status.Reason != api.ReasonReadyToPromote {
		if c.Phase == api.PhaseApplying {
			left = append(left, "it has caught up")
		}
		if len(mz.Spec.RolloutChecks) > 0 {
			left = append(left, "its checks have passed")
		}
		if mz.Spec.RolloutSoak != "" {
			left = append(left, "its soak is over")
		}
	}
	if mz.Status.NextWindow != nil {
		left = append(left, "the window is open")
	}
	if len(left) == 0 {
		return "next"
	}
	return "once " + strings.Join(left, " and ")
}

// suspension is a sentence to append, or empty.
func suspension(mz *api.Materialize, c *api.Candidate) string {
	if mz.Spec.Suspend && (c == nil || !c.Committed()) {
		return " That waits until spec.suspend is unset."
	}
	return ""
}
