package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// statementTimeout ends a statement that never would, such as SUBSCRIBE.
	statementTimeout = 30 * time.Minute
	// stopGrace lets a statement finish and be recorded within a pod's default grace period.
	stopGrace = 20 * time.Second
	// txIdle is the protocol's status outside a transaction.
	txIdle = 'I'
)

// A scriptError is a fault of a script. Its text is safe to show.
type scriptError string

func (e scriptError) Error() string { return string(e) }

type script struct {
	name, path string
	fromSecret bool
}

func (s script) read() ([]statement, error) {
	text, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, scriptError("its ConfigMap or Secret, or the key in it, does not exist; create it")
	}
	if err != nil {
		return nil, scriptError(err.Error())
	}
	statements, err := split(string(text))
	if err != nil {
		return nil, scriptError(err.Error())
	}
	return statements, nil
}

// finish runs whatever the ledger does not record of a script.
func finish(ctx context.Context, server Server, l ledger, s script) error {
	// A finished script's source may be long gone.
	if m, err := l.furthest(ctx, s.name); err != nil || m.done {
		return err
	}
	statements, err := s.read()
	if err != nil {
		return err
	}
	// A session of its own keeps the script's settings and transactions from the ledger and the next script.
	session, err := server.connect(ctx)
	if err != nil {
		return err
	}
	defer session.Close(ctx)

	held, err := l.acquire(ctx, s.name)
	if err != nil || held.done {
		return err
	}
	r := &run{script: s, statements: statements, session: session, ledger: l, held: held}
	if err := r.resume(ctx); err != nil {
		// If this fails too, the lease lapses.
		released := r.held
		released.lease = ""
		_ = l.move(ctx, r.held, released)
		return err
	}
	return nil
}

// A run is a script under this Job's lease.
type run struct {
	script
	statements []statement
	session    *pgconn.PgConn
	ledger     ledger
	held       mark
}

func (r *run) resume(ctx context.Context) error {
	shape, ran := shapes(r.statements), r.held.ran
	if ran > len(r.statements) || shape[ran] != r.held.shape {
		return scriptError(fmt.Sprintf("its first %d statements have run, and have been changed since; put them back, or rename the script to run it from its start", ran))
	}
	for i, s := range r.statements {
		if i < ran && !s.shapesSession() {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.execute(ctx, i); err != nil {
			return err
		}
		// A transaction is recorded as a whole, since it is rolled back as a whole.
		if i >= ran && r.session.TxStatus() == txIdle {
			if err := r.record(ctx, mark{script: r.name, ran: i + 1, shape: shape[i+1], lease: newLease()}); err != nil {
				return err
			}
		}
	}
	if r.held.ran < len(r.statements) {
		return scriptError(fmt.Sprintf("statement %d begins a transaction that is never committed; add COMMIT", r.held.ran+1))
	}
	return r.record(ctx, mark{script: r.name, done: true})
}

func (r *run) record(ctx context.Context, m mark) error {
	if err := r.ledger.move(ctx, r.held, m); err != nil {
		return err
	}
	r.held = m
	return nil
}

// execute runs statement i, and renews the lease for as long as that takes.
func (r *run) execute(ctx context.Context, i int) error {
	running, cancel := context.WithTimeout(context.WithoutCancel(ctx), statementTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, cancel) })()

	result := make(chan error, 1)
	go func() { result <- r.session.Exec(running, r.statements[i].text).Close() }()
	for {
		select {
		case err := <-result:
			return r.explain(i, err)
		case <-time.After(r.ledger.patience / 6):
			renewed := r.held
			renewed.lease = newLease()
			if err := r.record(ctx, renewed); err != nil {
				cancel()
				<-result //nolint:errcheck // It can only say that the statement was cancelled.
				return err
			}
		}
	}
}

// explain leaves out an error's detail, hint and context, which quote rows and statements.
func (r *run) explain(i int, err error) error {
	s := r.statements[i]
	where := fmt.Sprintf("statement %d (line %d)", i+1, s.line)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return scriptError(fmt.Sprintf("%s: %s (SQLSTATE %s); it resumes there once fixed", where, redact(refusal.Message, s, r.fromSecret), refusal.Code))
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return scriptError(fmt.Sprintf("%s did not finish within %s", where, statementTimeout))
	}
	return err
}
