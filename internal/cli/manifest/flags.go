package manifest

import (
	"github.com/spf13/cobra"
)

// Flags are how a verb is told of its files.
type Flags struct {
	Files, Values []string

	recursive bool
}

// Register adds the flags to a verb.
func (f *Flags) Register(cmd *cobra.Command) {
	cmd.Flags().StringSliceVarP(&f.Files, "filename", "f", nil, "A file or folder of manifests, or a values file; - is standard input. May be repeated.")
	cmd.Flags().StringSliceVar(&f.Values, "values", nil, "A file of the operator's Helm values. May be repeated; later files win.")
	cmd.Flags().BoolVarP(&f.recursive, "recursive", "R", false, "Read the folders inside a folder too.")
	for _, name := range []string{"filename", "values"} {
		cobra.CheckErr(cmd.MarkFlagFilename(name, "yaml", "yml", "json"))
	}
}

// Reader returns a reader of the verb's standard input and files, for a namespace that may be empty.
func (f *Flags) Reader(cmd *cobra.Command, namespace string) *Reader {
	return &Reader{Stdin: cmd.InOrStdin(), Namespace: namespace, Recursive: f.recursive, Note: func(note string) { cmd.PrintErrln("note:", note) }}
}
