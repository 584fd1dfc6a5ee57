package cli

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/internal/cli/cluster"
)

// completer is the program that kubectl asks to complete a plugin's arguments. A link to the plugin will do.
const completer = "kubectl_complete-materialize"

// arguments returns what the root command is to run, given the process's arguments.
func arguments(process []string) []string {
	if strings.TrimSuffix(filepath.Base(process[0]), ".exe") == completer {
		return append([]string{cobra.ShellCompRequestCmd}, process[1:]...)
	}
	return process[1:]
}

// completeFlags completes those of kubectl's flags that people type.
func completeFlags(root *cobra.Command, flags cluster.Flags) {
	cobra.CheckErr(root.RegisterFlagCompletionFunc("context", func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		config, err := flags.ToRawKubeConfigLoader().RawConfig()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		return slices.Sorted(maps.Keys(config.Contexts)), cobra.ShellCompDirectiveNoFileComp
	}))
	cobra.CheckErr(root.RegisterFlagCompletionFunc("namespace", func(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		c, err := cluster.Connect(flags)
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		namespaces, err := c.Kube.CoreV1().Namespaces().List(cmd.Context(), metav1.ListOptions{})
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		var names []cobra.Completion
		for _, namespace := range namespaces.Items {
			names = append(names, namespace.Name)
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}))
}
