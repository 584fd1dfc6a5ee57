// Package plan is the verb that says what a change would do, before it is applied.
package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/function-materialize/function-materialize/internal/cli/cluster"
	"github.com/function-materialize/function-materialize/internal/cli/exit"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
)

var errNothing = exit.Refusal(errors.New("the files hold neither a Materialize nor values"))

type options struct {
	manifest.Flags

	kubectl      cluster.Flags
	from, failOn []string
	output       string
	fieldManager string
}

// Command returns the verb.
func Command(flags cluster.Flags) *cobra.Command {
	o := &options{kubectl: flags}
	cmd := &cobra.Command{
		Use:   "plan [--from OLD] -f NEW",
		Short: "Say what a change to a manifest or to the values would do",
		Long: `Compare manifests or values files with the cluster or, with --from, with their old versions.

It runs the function itself and changes nothing. Each instance gets one verdict:
` + strings.Join(verdictNames(" "), ", ") + `.
It exits with 1 if any is refused, or has a verdict named in --fail-on.`,
		Example: `  kubectl materialize plan -f materialize.yaml
  kubectl materialize plan -f values.yaml
  kubectl materialize plan --from old.yaml -f new.yaml --values values.yaml -o markdown --fail-on downtime
  kubectl materialize plan --from old-values.yaml -f values.yaml -f materialize.yaml`,
		// With --from and -f, a stray argument could belong to either side.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	o.Register(cmd)
	cmd.Flags().StringSliceVar(&o.from, "from", nil, "The old file or folder, in place of the cluster. May be repeated.")
	cmd.Flags().StringVarP(&o.output, "output", "o", "text", "One of "+strings.Join(formatNames(), ", ")+".")
	cmd.Flags().StringSliceVar(&o.failOn, "fail-on", nil, "Verdicts that also exit with 1, such as downtime,new-generation.")
	cmd.Flags().StringVar(&o.fieldManager, "field-manager", "", "Plan a server-side apply by this manager. By default, an apply like the last one.")
	cobra.CheckErr(errors.Join(
		cmd.MarkFlagFilename("from", "yaml", "yml", "json"),
		cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formatNames(), cobra.ShellCompDirectiveNoFileComp)),
		cmd.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(verdictNames("-"), cobra.ShellCompDirectiveNoFileComp)),
	))
	cmd.MarkFlagsOneRequired("filename", "values")
	cmd.MarkFlagsMutuallyExclusive("from", "field-manager")
	return cmd
}

func formatNames() []string { return slices.Sorted(maps.Keys(formats)) }

func (o *options) run(cmd *cobra.Command) error {
	write, ok := formats[o.output]
	if !ok {
		return fmt.Errorf("--output is %q, and must be one of %s", o.output, strings.Join(formatNames(), ", "))
	}
	failing := []Verdict{Refused}
	for _, name := range o.failOn {
		verdict := Verdict(strings.ReplaceAll(name, "-", " "))
		if !slices.Contains(verdicts, verdict) {
			return fmt.Errorf("--fail-on has %q, which is not one of %s", name, strings.Join(verdictNames("-"), ", "))
		}
		failing = append(failing, verdict)
	}

	compare := o.withCluster
	if cmd.Flags().Changed("from") {
		compare = o.withOldFiles
	}
	instances, err := compare(cmd)
	if err != nil {
		return err
	}
	if err := write(cmd.OutOrStdout(), newReport(instances)); err != nil {
		return err
	}
	if slices.ContainsFunc(instances, func(in Instance) bool { return slices.Contains(failing, in.Verdict) }) {
		return exit.Refused
	}
	return nil
}
