// Package status is the verb that shows instances and follows their rollouts.
package status

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/output"
)

type verb struct {
	cluster     *cluster.Cluster
	out, errOut io.Writer

	selection cluster.Selection
	format    output.Format
	watches   bool
	timeout   time.Duration
}

// Command returns the verb.
func Command(flags cluster.Flags) *cobra.Command {
	v := &verb{}
	cmd := &cobra.Command{
		Use:   "status [NAME]",
		Short: "Show one instance or the fleet, or follow a rollout",
		Long: `Show one instance or the fleet.

With --watch, print each change until no instance moves on by itself. The exit
status is then 0 if what was asked for serves, 1 if it was refused, cancelled or
timed out, 3 if it waits for you, and 2 if --timeout came first.`,
		Example: `  kubectl materialize status --all-namespaces
  kubectl materialize status main --watch --timeout 2h`,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			switch {
			case v.timeout < 0:
				return errors.New("--timeout cannot be negative")
			case v.timeout > 0 && !v.watches:
				return errors.New("--timeout needs --watch")
			}
			if v.cluster, err = cluster.Connect(flags); err != nil {
				return err
			}
			v.out, v.errOut = cmd.OutOrStdout(), cmd.ErrOrStderr()
			if v.watches {
				return v.watch(cmd.Context())
			}
			return v.show(cmd.Context())
		},
	}
	v.selection.Bind(cmd, flags)
	v.format.AddFlag(cmd)
	cmd.Flags().BoolVarP(&v.watches, "watch", "w", false, "Follow the rollout, and exit with its outcome")
	cmd.Flags().DurationVar(&v.timeout, "timeout", 0, "How long to watch, as in 90m; 0 means no limit")
	return cmd
}

func (v *verb) show(ctx context.Context) error {
	list, err := v.cluster.Select(ctx, v.selection)
	if err != nil {
		return err
	}
	reports := make([]report, len(list.Items))
	for i := range list.Items {
		reports[i] = reportOf(&list.Items[i])
	}
	switch named := v.selection.Name != ""; {
	case named && v.format == output.Text:
		return printInstance(v.out, reports[0])
	case named:
		return v.format.Print(v.out, reports[0])
	case v.format != output.Text:
		return v.format.Print(v.out, fleet{Items: reports})
	case len(reports) == 0:
		fmt.Fprintf(v.errOut, "No instances found%s.\n", v.scope())
		return nil
	}
	return printFleet(v.out, reports, v.selection.AllNamespaces)
}

func (v *verb) scope() string {
	if v.selection.AllNamespaces {
		return ""
	}
	return fmt.Sprintf(" in namespace %q", v.cluster.Namespace)
}
