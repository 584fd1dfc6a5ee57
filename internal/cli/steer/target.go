package steer

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/function-materialize/function-materialize/api"
)

// A target is the candidate that an order is for: the one that the user names,
// else the first that is read. A retry never passes the order on to its successor.
type target struct {
	id string
}

func (t *target) addFlag(cmd *cobra.Command) {
	cmd.Flags().Func("candidate", "Refuse unless the candidate has this `ID`, as status shows it", func(id string) error {
		if id == "" {
			return errors.New("give the candidate's id, or leave the flag out")
		}
		t.id = id
		return nil
	})
}

// find returns the candidate, or nil if there is none or it is another.
func (t *target) find(mz *api.Materialize) *api.Candidate {
	c := mz.Status.Record.Candidate
	if c == nil {
		return nil
	}
	if t.id = cmp.Or(t.id, c.ID()); t.id != c.ID() {
		return nil
	}
	return c
}

// missing says why find returned nil.
func (t *target) missing(mz *api.Materialize, verb string) decision {
	if c := mz.Status.Record.Candidate; c != nil {
		return refuse("The candidate is %s (%s), not %s. Look at it with kubectl materialize status.", c.ID(), c.Release(), t.id)
	}
	return refuse("There is no candidate to %s. %s", verb, mz.Status.Message)
}

func describe(g *api.Generation) string {
	return fmt.Sprintf("Generation %d (%s)", g.Number, g.Release())
}

func cancelling(mz *api.Materialize, c *api.Candidate) bool {
	return !c.Committed() && mz.Annotations[api.AnnotationCancel] == c.ID()
}
