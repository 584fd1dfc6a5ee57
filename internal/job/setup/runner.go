package setup

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/function-materialize/function-materialize/api"
)

// maxBackoff is the most ticks between two attempts.
const maxBackoff = 300

// A runner tries the scripts until all have finished.
type runner struct {
	server  Server
	scripts []script
	report  func(context.Context, api.SetupReport) error
	log     *slog.Logger
	// tick is the unit of every wait: a second, outside tests.
	tick time.Duration
}

func (r *runner) run(ctx context.Context) error {
	var completed []string
	for backoff := 2; ; backoff = min(2*backoff, maxBackoff) {
		inputs := r.inputs()
		finished, err := r.attempt(ctx, r.scripts[len(completed):])
		if ctx.Err() != nil {
			return ctx.Err()
		}
		completed = append(completed, finished...)
		report := api.SetupReport{Completed: completed}
		if err != nil {
			report.Reason, report.Message = r.describe(r.scripts[len(completed)], err)
			r.log.WarnContext(ctx, report.Message, "error", err)
		}
		if reportErr := r.report(ctx, report); reportErr != nil {
			r.log.WarnContext(ctx, "Cannot report", "error", reportErr)
		} else if err == nil {
			return nil
		}
		// An edit to a script or the password ends the wait.
		for range backoff {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(r.tick):
			}
			if !slices.EqualFunc(inputs, r.inputs(), time.Time.Equal) {
				break
			}
		}
	}
}

// attempt returns the scripts that are finished, up to the first that is not.
func (r *runner) attempt(ctx context.Context, scripts []script) (finished []string, err error) {
	if len(scripts) == 0 {
		return nil, nil
	}
	conn, err := r.server.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	for _, s := range scripts {
		if err := finish(ctx, r.server, ledger{conn: conn, patience: 60 * r.tick}, s); err != nil {
			return finished, err
		}
		r.log.InfoContext(ctx, "Script is finished", "script", s.name)
		finished = append(finished, s.name)
	}
	return finished, nil
}

// inputs returns when each file was last written, or zero while it is absent.
func (r *runner) inputs() []time.Time {
	paths := []string{r.server.PasswordFile}
	for _, s := range r.scripts {
		paths = append(paths, s.path)
	}
	times := make([]time.Time, len(paths))
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil {
			times[i] = info.ModTime()
		}
	}
	return times
}

// describe words a fault the same way each time, so that a retry writes nothing.
func (r *runner) describe(s script, err error) (api.Reason, string) {
	if fault, ok := errors.AsType[scriptError](err); ok {
		return api.ReasonSetupFailed, fmt.Sprintf("setup script %q: %s", s.name, fault)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return api.ReasonCertificateUntrusted, fmt.Sprintf("setup script %q waits: the certificate of %s is not the instance's; check its issuer", s.name, r.server.Host)
	}
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case ok && strings.HasPrefix(refusal.Code, "28"): // Invalid authorization.
		return api.ReasonLoginRefused, fmt.Sprintf("setup script %q waits: mz_system's password is refused; environmentd takes a changed password only when it restarts", s.name)
	case ok:
		return api.ReasonSetupFailed, fmt.Sprintf("setup script %q cannot be recorded in schema materialize.%s: %s (SQLSTATE %s)", s.name, ledgerSchema, refusal.Message, refusal.Code)
	}
	return api.ReasonUnreachable, fmt.Sprintf("setup script %q waits: no connection to %s:%d; the Job's log has the cause", s.name, r.server.Host, r.server.Port)
}
