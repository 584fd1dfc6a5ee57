// Package environmentd simulates Materialize's environmentd, as far as a rollout
// can tell: how it boots, catches up, fences its predecessor and exits.
//
// Catalog and Process are the model. They do no I/O and are driven by a time
// value. Run puts a Process behind real sockets, for a pod runner.
//
// The package shares no code with the function, so that a mistake in one is not
// hidden by the same mistake in the other.
package environmentd

import (
	"time"

	"github.com/Masterminds/semver/v3"
)

// Token is the right to write a catalog.
type Token struct {
	Generation int64
	Epoch      int64
}

// Catalog is the durable state of one environment. The zero value has not been created yet.
type Catalog struct {
	openings []opening
	version  *semver.Version
	writes   []string
}

type opening struct {
	token Token
	at    time.Time
}

// Exists reports whether any process has opened the catalog for writing.
func (c *Catalog) Exists() bool { return len(c.openings) > 0 }

// Token returns the current fence token.
func (c *Catalog) Token() Token {
	if !c.Exists() {
		return Token{}
	}
	return c.openings[len(c.openings)-1].token
}

// Writes returns every acknowledged write, in order.
func (c *Catalog) Writes() []string { return c.writes[:len(c.writes):len(c.writes)] }

// open takes the fence token, unless a higher generation holds it.
func (c *Catalog) open(generation int64, version *semver.Version, now time.Time) (Token, bool) {
	current := c.Token()
	if generation < current.Generation {
		return Token{}, false
	}
	token := Token{Generation: generation, Epoch: current.Epoch + 1}
	c.openings = append(c.openings, opening{token: token, at: now})
	if version != nil {
		c.version = version
	}
	return token, true
}

// readableBy reports whether a binary can use the stored data.
func (c *Catalog) readableBy(binary *semver.Version) bool {
	if binary == nil || c.version == nil {
		return true
	}
	tooNew := binary.Major() >= 27 && binary.Major() > c.version.Major()+1
	return !binary.LessThan(c.version) && !tooNew
}

// fenceOf returns the first opening that shut out a process of this generation.
// A read-only process holds the zero token.
func (c *Catalog) fenceOf(generation int64, held Token) (opening, bool) {
	for _, o := range c.openings[held.Epoch:] {
		if held.Epoch > 0 || o.token.Generation > generation {
			return o, true
		}
	}
	return opening{}, false
}
