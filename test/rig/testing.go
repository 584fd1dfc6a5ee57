package rig

import (
	"os"
	"testing"
)

// Require skips a test that cannot have a rig, or fails it in CI.
func Require(tb testing.TB) {
	tb.Helper()
	RequirePrograms(tb, programs...)
}

// RequirePrograms skips a test whose programs are not on PATH, or fails it in CI.
func RequirePrograms(tb testing.TB, names ...string) {
	tb.Helper()
	err := checkPrograms(names)
	switch {
	case err != nil && os.Getenv("CI") != "":
		tb.Fatal(err)
	case err != nil:
		tb.Skip(err)
	}
}

// New starts a rig for one test. Its logs are kept when the test fails.
func New(tb testing.TB, o Options) *Rig {
	tb.Helper()
	Require(tb)
	r, err := Start(tb.Context(), o)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if !tb.Failed() {
			r.Stop()
			return
		}
		r.Halt()
		tb.Logf("The rig's logs are in %s", r.Dir)
	})
	return r
}
