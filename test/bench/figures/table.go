package figures

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

var columns = []string{"Ours", "Baseline", "Ratio", "Target", "Met"}

type row struct {
	name, title string
	cells       []string
}

// rows returns a row for each figure, in the order of the measures.
func (s Set) rows() []row {
	var rows []row
	names := slices.Sorted(maps.Keys(s))
	for _, m := range measures {
		for _, name := range names {
			if m.covers(name) {
				rows = append(rows, row{name, m.titleOf(name), m.target.cells(s[name])})
			}
		}
	}
	return rows
}

func (t target) cells(f Figure) []string {
	var baseline, ratio, met string
	if !t.alone {
		baseline = number(f.Baseline) + " " + f.Unit
		if f.Baseline > 0 {
			ratio = number(f.Ratio())
		}
	}
	if t.met != nil {
		met = map[bool]string{true: "yes", false: "NO"}[t.met(f)]
	}
	return []string{number(f.Ours) + " " + f.Unit, baseline, ratio, t.text, met}
}

// number keeps three significant digits, and every whole one.
func number(n float64) string {
	if math.Abs(n) >= 100 {
		return strconv.FormatFloat(n, 'f', 0, 64)
	}
	return strconv.FormatFloat(n, 'g', 3, 64)
}

// Print writes each figure with its ratio, its target, and whether that is met.
func (s Set) Print(to io.Writer) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Name\t"+strings.Join(columns, "\t"))
	for _, r := range s.rows() {
		fmt.Fprint(table, r.name)
		for _, cell := range r.cells {
			fmt.Fprint(table, "\t", cmp.Or(cell, "-"))
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}

// Markdown returns the same as a table for the manual.
func (s Set) Markdown() string {
	lines := []string{"| Measure | " + strings.Join(columns, " | ") + " |", "|---|--:|--:|--:|---|---|"}
	for _, r := range s.rows() {
		lines = append(lines, "| "+r.title+" | "+strings.Join(r.cells, " | ")+" |")
	}
	return strings.Join(lines, "\n") + "\n"
}

// Missing returns the measures that have no figure.
func (s Set) Missing() []string {
	var missing []string
	names := slices.Collect(maps.Keys(s))
	for _, m := range measures {
		if !slices.ContainsFunc(names, m.covers) {
			missing = append(missing, m.name)
		}
	}
	return missing
}
