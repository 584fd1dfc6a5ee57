// Package migrate takes a running instance over from Materialize's operator.
//
// It surveys the cluster, plans the writes that are still missing, and makes them.
// The function leaves the instance alone until the last one, so a migration can
// stop anywhere and be run again. The function then finds the generation as it
// would after a restore, and writes the record itself.
package migrate

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/exit"
	"github.com/function-materialize/function-materialize/internal/cli/output"
)

// Crossplane writes to the instance meanwhile, and each conflict costs a new plan.
var replanning = wait.Backoff{Steps: 10, Duration: 200 * time.Millisecond}

type migration struct {
	*cluster.Cluster

	cmd     *cobra.Command
	name    string
	dryRun  bool
	timeout time.Duration
	output  output.Format
}

// Command returns the verb.
func Command(flags cluster.Flags) *cobra.Command {
	m := &migration{}
	m.cmd = &cobra.Command{
		Use:   "migrate NAME",
		Short: "Take an instance over from Materialize's operator",
		Long: "Take a running instance over from Materialize's operator, without restarting a pod, and print the fields to commit to Git.\n" +
			"If it is interrupted, run it again.",
		Example: "  kubectl materialize migrate main --dry-run\n  kubectl materialize migrate main",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if m.Cluster, err = cluster.Connect(flags); err != nil {
				return err
			}
			m.name = args[0]
			return m.run(cmd.Context())
		},
	}
	m.cmd.Flags().BoolVar(&m.dryRun, "dry-run", false, "Check the instance and list the writes, but make none")
	m.cmd.Flags().DurationVar(&m.timeout, "timeout", 2*time.Minute, "How long to wait for the function to take over; 0 does not wait")
	m.output.AddFlag(m.cmd)
	m.cmd.ValidArgsFunction = cluster.CompleteName(flags)
	return m.cmd
}

func (m *migration) run(ctx context.Context) error {
	var p *plan
	if err := retry.RetryOnConflict(replanning, func() error {
		s, err := m.survey(ctx)
		if err != nil {
			return err
		}
		if p, err = newPlan(s); err != nil {
			return err
		}
		return m.write(ctx, p.writes)
	}); err != nil {
		return err
	}
	if len(p.refusals) > 0 {
		m.list(fmt.Sprintf("Cannot migrate %s/%s:", m.Namespace, m.name), p.refusals)
		return exit.Refused
	}
	if err := m.report(p); err != nil || m.dryRun || m.timeout == 0 {
		return err
	}
	return m.awaitFunction(ctx)
}

func (m *migration) write(ctx context.Context, writes []write) error {
	for _, w := range writes {
		if m.dryRun {
			m.cmd.PrintErrln(w, "(dry run)")
			continue
		}
		if err := w.send(ctx, m.Dynamic); err != nil {
			return fmt.Errorf("cannot write %s, so the migration is unfinished; run it again: %w", w.target(), err)
		}
		m.cmd.PrintErrln(w)
	}
	return nil
}

func (m *migration) awaitFunction(ctx context.Context) error {
	var mz *api.Materialize
	err := wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, m.timeout, true, func(ctx context.Context) (bool, error) {
		o, err := m.Dynamic.Resource(cluster.Materializes).Namespace(m.Namespace).Get(ctx, m.name, metav1.GetOptions{})
		if err != nil {
			return false, err
		}
		if mz, err = cluster.Typed(o); err != nil {
			return false, err
		}
		// The first pass only rebuilds the record, and composes nothing.
		composed, _, _ := unstructured.NestedSlice(o.Object, "spec", "crossplane", "resourceRefs")
		return len(composed) > 0 && mz.Status.ObservedGeneration == mz.Generation && meta.IsStatusConditionTrue(mz.Status.Conditions, "Synced"), nil
	})
	if err != nil {
		return fmt.Errorf("every write is made, but the function was not seen to take over; see kubectl materialize status %s: %w", m.name, err)
	}
	m.cmd.PrintErrf("%s/%s is migrated. %s: %s\n", m.Namespace, m.name, mz.Status.Phase, mz.Status.Message)
	if mz.Status.Phase == api.PhaseFailed {
		return exit.Refused
	}
	return nil
}
