package status

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/function-materialize/function-materialize/internal/cli/standing"
)

const none = "-"

func printFleet(out io.Writer, reports []report, withNamespace bool) error {
	w := printers.GetNewTabWriter(out)
	row := func(cells ...string) {
		if !withNamespace {
			cells = cells[1:]
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	row("NAMESPACE", "NAME", "STATE", "SERVING", "VERSION", "PHASE", "REASON", "CANDIDATE", "ELAPSED")
	for _, r := range reports {
		next, elapsed := none, none
		if c := r.Candidate; c != nil {
			next, elapsed = c.Version, since(c.StartedAt.Time)
		}
		row(r.Namespace, r.Name, string(r.State), yesOrNo(r.Serving), cmp.Or(r.Version, none), cmp.Or(string(r.Phase), none), string(r.Reason), next, elapsed)
	}
	return w.Flush()
}

func printInstance(out io.Writer, r report) error {
	w := printers.GetNewTabWriter(out)
	field := func(label string, lines ...string) {
		for _, line := range lines {
			if line != "" {
				fmt.Fprintf(w, "%s\t%s\n", label, printers.EscapeTerminal(line))
				label = ""
			}
		}
	}
	field("Instance:", r.key())
	field("State:", string(r.State))
	field("Phase:", string(r.Phase))
	if r.Blocked {
		field("Blocked by:", string(r.Reason), r.Message)
	} else {
		field("Reason:", string(r.Reason), r.Message)
	}
	field("Serving:", yesOrNo(r.Serving))
	if r.Generation > 0 {
		field("Generation:", fmt.Sprintf("%d (%s)", r.Generation, r.Version))
	}
	if c := r.Candidate; c != nil {
		field("Candidate:", fmt.Sprintf("%s (%s), started %s ago", c.ID, c.Version, since(c.StartedAt.Time)))
	}
	field("Changes:", r.PendingChanges...)
	field("Warnings:", r.Warnings...)
	if e := r.Endpoints; e != nil {
		field("SQL:", e.SQL)
		field("HTTP:", e.HTTP)
		field("Console:", e.Console)
	}
	if r.LicenseExpiresAt != nil {
		field("Licence:", "until "+r.LicenseExpiresAt.UTC().Format(time.DateOnly))
	}
	if err := w.Flush(); err != nil || len(r.History) == 0 {
		return err
	}

	w = printers.GetNewTabWriter(out)
	fmt.Fprintln(w, "\nGENERATION\tFROM\tTO\tOUTCOME\tTOOK\tCUT-OVER\tENDED")
	for _, h := range slices.Backward(r.History) {
		cutOver := none
		if h.CutOver != nil {
			cutOver = h.CutOver.Duration.String()
		}
		fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\t%s\t%s ago\n", h.Generation, cmp.Or(h.From, none), h.To, h.Outcome,
			duration.HumanDuration(h.FinishedAt.Sub(h.StartedAt.Time)), cutOver, since(h.FinishedAt.Time))
	}
	return w.Flush()
}

// progress is a watch's line, after the time and the name.
func progress(r report) string {
	label := cmp.Or(string(r.Phase), string(r.State))
	switch {
	case r.Reason == standing.ReasonNotObserved:
		label = string(r.Reason)
	case r.Blocked:
		label += ", blocked by " + string(r.Reason)
	case label != string(r.Reason):
		label += ", " + string(r.Reason)
	}
	return printers.EscapeTerminal(label + ": " + r.Message)
}

// since allows for a clock that is behind the cluster's.
func since(t time.Time) string { return duration.HumanDuration(max(0, time.Since(t))) }

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
