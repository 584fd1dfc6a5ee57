// Package cli is the kubectl plugin. Its verbs are in the folders below.
package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/function-materialize/function-materialize/internal/cli/doctor"
	"github.com/function-materialize/function-materialize/internal/cli/exit"
	"github.com/function-materialize/function-materialize/internal/cli/migrate"
	"github.com/function-materialize/function-materialize/internal/cli/plan"
	"github.com/function-materialize/function-materialize/internal/cli/render"
	"github.com/function-materialize/function-materialize/internal/cli/status"
	"github.com/function-materialize/function-materialize/internal/cli/steer"
)

// Main runs the plugin on the process's arguments, and returns its exit status.
func Main(ctx context.Context) int {
	root := newRoot()
	root.SetArgs(arguments(os.Args))
	var code exit.Status
	if err := root.ExecuteContext(ctx); err != nil && !errors.As(err, &code) {
		root.PrintErrln("error:", err)
		code = exit.Trouble
		if errors.As(err, &exit.RefusedError{}) {
			code = exit.Refused
		}
	}
	return int(code)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "kubectl-materialize",
		Short:         "Preview, follow and steer Materialize instances",
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl materialize"},
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := genericclioptions.NewConfigFlags(true)
	flags.AddFlags(root.PersistentFlags())
	completeFlags(root, flags)
	root.AddCommand(versionCommand())

	addGroup(root, "Before a change:", render.Command(), plan.Command(flags))

	addGroup(root, "During a rollout:", status.Command(flags), steer.Promote(flags), steer.Cancel(flags), steer.Restart(flags))

	addGroup(root, "Setting up:", doctor.Command(flags), migrate.Command(flags))
	return root
}

func addGroup(root *cobra.Command, title string, verbs ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, verb := range verbs {
		verb.GroupID = title
		root.AddCommand(verb)
	}
}
