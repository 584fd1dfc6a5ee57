package plan

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/function-materialize/function-materialize/internal/cli/output"
)

var formats = map[string]func(io.Writer, Report) error{
	"text":     built(text),
	"markdown": built(markdown),
	"json":     data(output.JSON),
	"yaml":     data(output.YAML),
}

func data(format output.Format) func(io.Writer, Report) error {
	return func(w io.Writer, r Report) error { return format.Print(w, r) }
}

func built(build func(*strings.Builder, Report)) func(io.Writer, Report) error {
	return func(w io.Writer, r Report) error {
		var b strings.Builder
		build(&b, r)
		_, err := io.WriteString(w, b.String())
		return err
	}
}

func (in Instance) title() string {
	return in.Namespace + "/" + in.Name + map[Action]string{Create: " (new)", Delete: " (removed)"}[in.Action]
}

// summary counts the instances of each verdict.
func (r Report) summary() string {
	counts := map[Verdict]int{}
	for _, in := range r.Instances {
		counts[in.Verdict]++
	}
	var parts []string
	for _, v := range slices.Backward(verdicts) {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	return fmt.Sprintf("%d instances: %s.", len(r.Instances), strings.Join(parts, ", "))
}

func text(b *strings.Builder, r Report) {
	for i, in := range r.Instances {
		if i > 0 {
			b.WriteString("\n")
		}
		fmt.Fprintf(b, "%s: %s\n%s", in.title(), in.Verdict, indent(in.Reason+"\n"))
		for _, warning := range in.Warnings {
			b.WriteString(indent("Warning: " + warning + "\n"))
		}
		if details := in.details(""); details != "" {
			b.WriteString("\n" + indent(details))
		}
	}
	if len(r.Instances) > 1 {
		b.WriteString("\n" + r.summary() + "\n")
	}
}

// details lists an instance's changes with their diffs. Each line that is no part of a diff begins with mark.
func (in Instance) details(mark string) string {
	var b strings.Builder
	list := func(changes []Change) {
		for _, c := range changes {
			fmt.Fprintf(&b, "%s%s %s %s\n%s", mark, c.Action, c.Kind, c.Name, c.Diff)
		}
	}
	list(in.Changes)
	if len(in.Pending) > 0 {
		if len(in.Changes) > 0 {
			b.WriteString("\n")
		}
		b.WriteString(mark + "Pending:\n")
		list(in.Pending)
	}
	return b.String()
}

func indent(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			b.WriteString("  ")
		}
		b.WriteString(line)
	}
	return b.String()
}

func markdown(b *strings.Builder, r Report) {
	fmt.Fprintf(b, "### Materialize plan: %s\n\n| Instance | Verdict | Reason |\n|---|---|---|\n", r.Verdict)
	for _, in := range r.Instances {
		fmt.Fprintf(b, "| %s | **%s** | %s |\n", escape(in.title()), in.Verdict, escape(in.Reason))
	}
	for _, in := range r.Instances {
		for _, warning := range in.Warnings {
			fmt.Fprintf(b, "\n> **Warning** for %s: %s\n", escape(in.title()), escape(warning))
		}
		if details := in.details("# "); details != "" {
			// A fence must be longer than any run of backticks inside it.
			fence := "```"
			for strings.Contains(details, fence) {
				fence += "`"
			}
			fmt.Fprintf(b, "\n<details><summary>%s: %s</summary>\n\n%sdiff\n%s%[3]s\n\n</details>\n", in.title(), in.Verdict, fence, details)
		}
	}
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$]")

// escape keeps text, which may quote the user's, from being read as markup or ending a table's row.
func escape(text string) string {
	return strings.NewReplacer("\r", "", "\n", "<br>").Replace(markup.ReplaceAllString(text, `\$0`))
}
