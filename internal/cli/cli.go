// Package cli is the kubectl plugin. Each verb has a folder.
package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/function-materialize/function-materialize/internal/cli/exit"
)

// Main runs the plugin on the process's arguments, and returns its exit status.
func Main(ctx context.Context) int {
	root := newRoot()
	var status exit.Status
	if err := root.ExecuteContext(ctx); err != nil && !errors.As(err, &status) {
		root.PrintErrln("error:", err)
		status = exit.Trouble
	}
	return int(status)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "kubectl-materialize",
		Short:         "Preview, follow and steer Materialize instances",
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl materialize"},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := genericclioptions.NewConfigFlags(true)
	flags.AddFlags(root.PersistentFlags())

	addGroup(root, "Before a change:")

	addGroup(root, "During a rollout:")

	addGroup(root, "Setting up:")
	return root
}

func addGroup(root *cobra.Command, title string, verbs ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, verb := range verbs {
		verb.GroupID = title
		root.AddCommand(verb)
	}
}
