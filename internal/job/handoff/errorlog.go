package handoff

import "log/slog"

// errorLog logs a failure that repeats only once.
type errorLog struct{ failing bool }

// failed reports whether err is an error, and logs it if the last call had none.
func (e *errorLog) failed(log *slog.Logger, err error) bool {
	if err != nil && !e.failing {
		log.Info("Will try again", "error", err)
	}
	e.failing = err != nil
	return e.failing
}
