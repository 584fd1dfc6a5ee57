package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/exit"
	"github.com/function-materialize/function-materialize/internal/cli/output"
	"github.com/function-materialize/function-materialize/internal/cli/standing"
)

// A board holds what a watch has seen of each instance, and prints what changes.
type board struct {
	*verb

	rows   map[types.UID]*row
	counts map[standing.State]int
	// err is the first failure to print.
	err error
}

type row struct {
	report

	// start is when the rollout began or, if there was none yet, the watch.
	start time.Time
	// before is the last rollout that had ended by then.
	before int64
}

func newBoard(v *verb) *board {
	return &board{verb: v, rows: map[types.UID]*row{}, counts: map[standing.State]int{}}
}

func (b *board) settled() bool { return b.counts[standing.Progressing] == 0 || b.err != nil }

// replace takes a whole list.
func (b *board) replace(items []unstructured.Unstructured) {
	gone := maps.Clone(b.rows)
	for i := range items {
		b.update(&items[i])
		delete(gone, items[i].GetUID())
	}
	for uid := range gone {
		b.remove(uid)
	}
}

func (b *board) update(o *unstructured.Unstructured) {
	next := reportOf(o)
	r, known := b.rows[o.GetUID()]
	if !known {
		r = &row{start: time.Now(), before: next.lastRollout().Generation}
		if next.Candidate != nil {
			r.start = next.Candidate.StartedAt.Time
		}
		b.rows[o.GetUID()] = r
	}
	// A restart that is given up, like an edit that is reverted, leaves the instance Applied.
	if last := next.lastRollout(); next.State == standing.Done && last.Generation != r.before && last.Outcome != api.OutcomePromoted {
		next.Standing = standing.Standing{
			State: standing.Failed, Reason: api.Reason(last.Outcome),
			Message: fmt.Sprintf("Generation %d was dropped. %s", last.Generation, next.Message),
		}
	}
	b.set(r, next)
}

// remove fails an instance that went, or lost its labels, before its rollout had ended.
func (b *board) remove(uid types.UID) {
	if r := b.rows[uid]; r != nil && r.State == standing.Progressing {
		gone := report{Namespace: r.Namespace, Name: r.Name, Standing: standing.Deleted}
		if b.selection.Labels != "" {
			gone.Message = "The resource was deleted, or no longer has the labels."
		}
		b.set(r, gone)
	}
}

func (b *board) set(r *row, next report) {
	// Crossplane edits the spec whenever it adds or drops an object, which is no news in the midst of a rollout.
	flicker := r.State == standing.Progressing && next.Reason == standing.ReasonNotObserved
	if flicker {
		return
	}
	changed := next.Standing != r.Standing || next.Phase != r.Phase
	b.counts[r.State]--
	b.counts[next.State]++
	r.report = next
	if changed {
		b.print(r)
	}
}

func (b *board) remind() {
	if b.format != output.Text {
		return
	}
	for _, r := range slices.SortedFunc(maps.Values(b.rows), func(x, y *row) int { return cmp.Compare(x.key(), y.key()) }) {
		if r.State == standing.Progressing {
			b.print(r)
		}
	}
}

func (b *board) print(r *row) {
	var err error
	if b.format == output.Text {
		_, err = fmt.Fprintf(b.out, "%6s  %s  %s\n", since(r.start), r.key(), progress(r.report))
	} else {
		err = b.format.Print(b.out, r.report)
	}
	b.err = cmp.Or(b.err, err)
}

// outcome is that of the instance that fared worst.
func (b *board) outcome() error {
	if b.err != nil {
		return b.err
	}
	if len(b.rows) > 1 {
		fmt.Fprintf(b.errOut, "%d done, %d waiting, %d failed.\n", b.counts[standing.Done], b.counts[standing.Waiting], b.counts[standing.Failed])
	}
	switch {
	case b.counts[standing.Failed] > 0:
		return exit.Refused
	case b.counts[standing.Waiting] > 0:
		return exit.Waiting
	}
	return nil
}
