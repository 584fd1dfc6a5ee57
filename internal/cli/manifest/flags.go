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

// Read returns what the flags' files hold, and the part of its values that came with --values.
func (f *Flags) Read(reader *Reader) (Set, []Values, error) {
	set, err := reader.Read(f.Files...)
	if err != nil {
		return Set{}, nil, err
	}
	// --values must not turn files that have lost their last instance into a values file.
	set.listsInstances = len(f.Files) > 0 && !set.OnlySettings()
	values, err := reader.ReadValues(f.Values...)
	set.Values = append(set.Values, values...)
	return set, values, err
}
