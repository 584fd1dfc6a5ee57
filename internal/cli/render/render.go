// Package render is the verb that prints what instances compose, without a cluster.
package render

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/cli/admission"
	"github.com/function-materialize/function-materialize/internal/cli/exit"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
	"github.com/function-materialize/function-materialize/internal/cli/preview"
)

// Command returns the verb.
func Command() *cobra.Command {
	var flags manifest.Flags
	cmd := &cobra.Command{
		Use:   "render -f FILE... [--values FILE]",
		Short: "Print the objects that an instance settles at",
		Long: `Print as YAML every object but the Secrets that each Materialize in the files settles at.

It needs no cluster. A backend Secret that is absent or holds placeholders gets a stand-in.
If any instance is refused, it prints no objects and exits with 1.`,
		Example: `  kubectl materialize render -f materialize.yaml --values values.yaml
  kustomize build prod | kubectl materialize render -f -`,
		RunE: func(cmd *cobra.Command, more []string) error {
			if len(flags.Files) == 0 {
				return errors.New("name a file with -f")
			}
			namespace, _ := cmd.Flags().GetString("namespace") // The root has it.
			// A shell expands -f *.yaml to one flag and further arguments.
			flags.Files = append(flags.Files, more...)
			set, _, err := flags.Read(flags.Reader(cmd, namespace))
			if err != nil {
				return err
			}
			if len(set.Instances) == 0 {
				return exit.Refusal(fmt.Errorf("no %s is in %s", api.Kind, strings.Join(flags.Files, ", ")))
			}
			return run(cmd, set)
		},
	}
	flags.Register(cmd)
	return cmd
}

func run(cmd *cobra.Command, set manifest.Set) error {
	r := renderer{set: set, files: preview.NewFiles(set.Others, preview.Nothing{})}
	var refusals []error
	for _, d := range set.Instances {
		remarks, err := r.render(cmd.Context(), d)
		for _, remark := range remarks {
			cmd.PrintErrln(remark)
		}
		if _, refused := errors.AsType[exit.RefusedError](err); refused {
			refusals = append(refusals, fmt.Errorf("%s: %s is refused: %w", d.File, d.ID(), err))
		} else if err != nil {
			return err
		}
	}
	// Half of a fleet, piped to something that prunes, would be worse than none.
	if len(refusals) > 0 {
		return errors.Join(refusals...)
	}
	_, err := r.out.WriteTo(cmd.OutOrStdout())
	return err
}

type renderer struct {
	set   manifest.Set
	files *preview.Files
	out   bytes.Buffer
}

func (r *renderer) render(ctx context.Context, d manifest.Document) (remarks []string, err error) {
	var installed *preview.Installation
	admitted, refusal := admission.AdmitFor(ctx, d.Unstructured, func(admitted *unstructured.Unstructured) {
		settings, _ := r.set.SettingsFor(admitted)
		installed, err = preview.Install(ctx, r.files, admitted, settings, wire.Object{})
	})
	if refusal != nil {
		return nil, exit.Refusal(refusal)
	}
	if err != nil {
		return nil, err
	}
	for _, note := range slices.Concat(installed.Notes, r.set.UnusedComposition(admitted)) {
		remarks = append(remarks, "note: "+d.ID()+": "+note)
	}
	for _, warning := range installed.Status.Warnings {
		remarks = append(remarks, "warning: "+d.ID()+": "+warning)
	}
	if installed.Refusal != "" {
		return remarks, exit.Refusal(errors.New(installed.Refusal))
	}
	r.files.Claim(installed.Outcome)

	for _, key := range slices.Sorted(maps.Keys(installed.Objects)) {
		o := installed.Objects[key]
		if o.Kind() == "Secret" {
			continue
		}
		text, err := asYAML(o)
		if err != nil {
			return nil, err
		}
		r.out.WriteString("---\n")
		r.out.Write(text)
	}
	return remarks, nil
}
