package setup

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	ledgerSchema = "function_materialize"
	// ledgerTimeout bounds one read or write of the ledger.
	ledgerTimeout = 2 * time.Minute
)

// A ledger keeps the scripts' marks in the catalog, as the names of views.
//
// A table would not do. Reading one needs a cluster with a replica, which
// mz_system's has not by default, and Materialize has no unique constraint or
// lock to keep two Jobs apart. Renaming a view needs no cluster, and of two
// renames of one name only one succeeds.
type ledger struct {
	conn *pgconn.PgConn
	// patience is how long a lease must stand still before its Job counts as dead.
	patience time.Duration
}

// marks returns a script's marks. There is more than one only after Jobs raced to create the first.
func (l ledger) marks(ctx context.Context, script string) ([]mark, error) {
	ctx, cancel := context.WithTimeout(ctx, ledgerTimeout)
	defer cancel()
	const query = "SELECT viewname FROM pg_catalog.pg_views WHERE schemaname = '" + ledgerSchema + "' ORDER BY viewname"
	views := l.conn.ExecParams(ctx, query, nil, nil, nil, nil).Read()
	if views.Err != nil {
		return nil, fmt.Errorf("cannot read schema %s: %w", ledgerSchema, views.Err)
	}
	var marks []mark
	for _, row := range views.Rows {
		if m, ok := parseMark(string(row[0])); ok && m.script == script {
			marks = append(marks, m)
		}
	}
	return marks, nil
}

// furthest returns the mark that counts, or the zero mark before the script's first run.
func (l ledger) furthest(ctx context.Context, script string) (mark, error) {
	marks, err := l.marks(ctx, script)
	var best mark
	for i, m := range marks {
		if i == 0 || m.aheadOf(best) {
			best = m
		}
	}
	return best, err
}

// acquire waits until the script is finished or this Job holds its lease.
func (l ledger) acquire(ctx context.Context, script string) (mark, error) {
	var last mark
	var since time.Time
	for {
		m, err := l.furthest(ctx, script)
		if err != nil || m.done {
			return m, err
		}
		if m != last {
			last, since = m, time.Now()
		}
		if m.lease == "" || time.Since(since) > l.patience {
			if held, err := l.take(ctx, script, m); err != nil || held.lease != "" {
				return held, err
			}
		}
		select {
		case <-ctx.Done():
			return mark{}, ctx.Err()
		case <-time.After(wait.Jitter(l.patience/60, 1)):
		}
	}
}

// take leases the script at the mark that was seen. It returns the zero mark when another Job was quicker.
func (l ledger) take(ctx context.Context, script string, seen mark) (mark, error) {
	held, err := l.lease(ctx, script, seen)
	if err != nil {
		// Materialize's codes do not tell a lost race from a fault, but the marks do.
		if now, readErr := l.furthest(ctx, script); readErr == nil && now != seen {
			return mark{}, nil
		}
		return mark{}, err
	}
	// Two Jobs can each create a first mark. Whoever sees the other's gives way.
	marks, err := l.marks(ctx, script)
	if err != nil {
		return mark{}, err
	}
	if slices.ContainsFunc(marks, func(m mark) bool { return m != held && !held.aheadOf(m) }) {
		return mark{}, l.exec(ctx, "DROP VIEW "+view(held))
	}
	return held, nil
}

func (l ledger) lease(ctx context.Context, script string, seen mark) (mark, error) {
	if seen != (mark{}) {
		held := seen
		held.lease = newLease()
		return held, l.move(ctx, seen, held)
	}
	held := mark{script: script, shape: shapes(nil)[0], lease: newLease()}
	// IF NOT EXISTS can still lose a race, so this error matters only if the next statement fails too.
	schemaErr := l.exec(ctx, "CREATE SCHEMA IF NOT EXISTS "+ledgerSchema)
	err := l.exec(ctx, "CREATE VIEW "+view(held)+" AS SELECT 1 AS setup")
	if err != nil && schemaErr != nil {
		return held, schemaErr
	}
	return held, err
}

// move replaces a mark, and fails if it is no longer there.
func (l ledger) move(ctx context.Context, from, to mark) error {
	return l.exec(ctx, "ALTER VIEW "+view(from)+" RENAME TO "+quoted(to.String()))
}

// exec finishes even when the Job is told to stop: a lost write repeats a statement.
func (l ledger) exec(ctx context.Context, sql string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ledgerTimeout)
	defer cancel()
	if err := l.conn.Exec(ctx, sql).Close(); err != nil {
		return fmt.Errorf("cannot write to schema %s: %w", ledgerSchema, err)
	}
	return nil
}

func view(m mark) string { return ledgerSchema + "." + quoted(m.String()) }

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func newLease() string { return rand.Text()[:7] }
