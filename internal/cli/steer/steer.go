// Package steer holds the verbs that steer a rollout: promote, cancel and restart.
// Each sets one annotation, and never touches the spec.
package steer

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/exit"
	"github.com/function-materialize/function-materialize/internal/cli/standing"
)

const (
	// patience outlasts the function's slowest poll during a rollout.
	patience = 20 * time.Second
	pause    = 200 * time.Millisecond
	// maxConflicts is far more than the status writes of a whole rollout.
	maxConflicts = 50
)

// An order decides what a verb does to an instance that has a record.
type order interface {
	// ripe reports whether status is recent enough to decide on.
	ripe(mz *api.Materialize) bool
	decide(mz *api.Materialize) decision
}

// A decision is what to say and, unless it is refused or done already, what to set.
type decision struct {
	refused           bool
	message           string
	annotation, value string
}

func refuse(format string, args ...any) decision {
	return decision{refused: true, message: fmt.Sprintf(format, args...)}
}

func say(format string, args ...any) decision {
	return decision{message: fmt.Sprintf(format, args...)}
}

func (d decision) setting(annotation, value string) decision {
	d.annotation, d.value = annotation, value
	return d
}

// bind makes cmd give an order to the instance that its argument names.
func bind(cmd *cobra.Command, flags cluster.Flags, o order) *cobra.Command {
	cmd.ValidArgsFunction = cluster.CompleteName(flags)
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return fmt.Errorf("name one instance, as in: %s main", cmd.CommandPath())
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := cluster.Connect(flags)
		if err != nil {
			return err
		}
		return give(cmd.Context(), c, args[0], o, cmd.OutOrStdout(), cmd.ErrOrStderr())
	}
	return cmd
}

func give(ctx context.Context, c *cluster.Cluster, name string, o order, out, errOut io.Writer) error {
	deadline := time.Now().Add(patience)
	for conflicts := 0; ; conflicts++ {
		mz, err := read(ctx, c, name, o, deadline)
		if err != nil {
			return err
		}
		d := refuse("The function does not run this instance yet. %s", standing.Of(mz).Message)
		if mz.Status.Record != nil {
			d = o.decide(mz)
		}
		if d.annotation != "" && mz.Annotations[d.annotation] != d.value {
			err = annotate(ctx, c, mz, d.annotation, d.value)
		}
		switch {
		case apierrors.IsConflict(err) && conflicts < maxConflicts:
			continue
		case err != nil:
			return err
		case d.refused:
			fmt.Fprintln(errOut, "refused:", d.message)
			return exit.Refused
		}
		fmt.Fprintln(out, d.message)
		if d.annotation != "" {
			advise(errOut, mz)
		}
		return nil
	}
}

// read gives the function until the deadline to see an edit that came just before the verb.
func read(ctx context.Context, c *cluster.Cluster, name string, o order, deadline time.Time) (*api.Materialize, error) {
	for {
		mz, err := c.Instance(ctx, name)
		if err != nil || o.ripe(mz) || standing.Of(mz).Reason != standing.ReasonNotObserved || time.Now().After(deadline) {
			return mz, err
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// annotate fails with a conflict unless the instance is still as it was read.
// The function's commit has the same lock, so a cancel and a commit cannot both succeed.
func annotate(ctx context.Context, c *cluster.Cluster, mz *api.Materialize, key, value string) error {
	patch, err := json.Marshal(metav1.PartialObjectMetadata{
		ObjectMeta: metav1.ObjectMeta{ResourceVersion: mz.ResourceVersion, Annotations: map[string]string{key: value}},
	})
	if err != nil {
		return err
	}
	_, err = c.Dynamic.Resource(cluster.Materializes).Namespace(mz.Namespace).
		Patch(ctx, mz.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: cluster.FieldManager})
	return err
}

// advise says what may keep an order from taking effect, and how to see that it does.
func advise(w io.Writer, mz *api.Materialize) {
	s := standing.Of(mz)
	if s.Blocked && s.Reason != api.ReasonRolloutTimeout || s.Reason == standing.ReasonPaused {
		fmt.Fprintf(w, "Until now it was held by %s: %s\n", s.Reason, s.Message)
	}
	fmt.Fprintf(w, "To follow it: kubectl materialize status %s --namespace %s --watch\n", mz.Name, mz.Namespace)
}
