package setup

import (
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// A mark is how far one script has come. It is stored as the name of a view.
type mark struct {
	script string
	done   bool
	// ran counts the statements that succeeded, and shape identifies them.
	ran   int
	shape string
	// lease is set while a Job runs the script. The Job keeps changing it.
	lease string
}

// String fits PostgreSQL's 63 bytes, given the limit on a script's name.
func (m mark) String() string {
	if m.done {
		return m.script + ":done"
	}
	return strings.TrimSuffix(fmt.Sprintf("%s:%d:%s:%s", m.script, m.ran, m.shape, m.lease), ":")
}

var markName = regexp.MustCompile(`^([-a-z0-9]+):(?:(done)|(0|[1-9][0-9]{0,4}):([0-9a-f]{6})(?::(\w+))?)$`)

func parseMark(name string) (mark, bool) {
	match := markName.FindStringSubmatch(name)
	if match == nil {
		return mark{}, false
	}
	ran, _ := strconv.Atoi(match[3]) // Empty when done.
	return mark{script: match[1], done: match[2] != "", ran: ran, shape: match[4], lease: match[5]}, true
}

func (m mark) aheadOf(other mark) bool {
	return !other.done && (m.done || m.ran > other.ran)
}

// shapes returns, for each count of statements from none to all, a short digest
// of that many. Every role can list the marks, so strings are left out of it.
func shapes(statements []statement) []string {
	sum := sha256.New()
	out := []string{fmt.Sprintf("%.3x", sum.Sum(nil))}
	for _, s := range statements {
		for _, t := range s.tokens {
			text := t.text
			switch t.kind {
			case literal:
				text = "''"
			case word:
				text = strings.ToLower(text)
			case blank, identifier, symbol:
			}
			_, _ = io.WriteString(sum, text+"\x00")
		}
		_, _ = io.WriteString(sum, ";")
		out = append(out, fmt.Sprintf("%.3x", sum.Sum(nil)))
	}
	return out
}
