package handoff

import (
	"fmt"
	"os"
	"slices"

	"github.com/function-materialize/function-materialize/internal/job/trust"
)

const historyLength = 8

// history is the latest contents of a mounted file, newest first.
type history []string

// add reports whether value is other than the newest.
func (h *history) add(value string) bool {
	if len(*h) > 0 && (*h)[0] == value {
		return false
	}
	older := slices.DeleteFunc(*h, func(v string) bool { return v == value })
	*h = append(history{value}, older[:min(len(older), historyLength-1)]...)
	return true
}

// reload picks up a rotated password or a renewed certificate. A file that has
// gone is an error only if it was never read.
func (l *HTTPLeader) reload() error {
	if file := l.endpoint.PasswordFile; file != "" {
		password, err := os.ReadFile(file)
		if err == nil {
			l.passwords.add(string(password))
		} else if len(l.passwords) == 0 {
			return fmt.Errorf("%w: %w", ErrLoginRefused, err)
		}
	}
	if dir := l.endpoint.TrustDir; dir != "" {
		certificates, err := trust.Read(dir)
		if err == nil && l.certificates.add(certificates) {
			l.client.CloseIdleConnections()
			l.client = l.newClient()
		} else if len(l.certificates) == 0 {
			return fmt.Errorf("%w: %w", ErrCertificateUntrusted, err)
		}
	}
	return nil
}
