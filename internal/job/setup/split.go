package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxStatements bounds a script, each of whose statements costs a catalog write.
const maxStatements = 10000

var (
	errNotText   = errors.New("it is not UTF-8 text")
	errEmpty     = errors.New("it has no statement")
	errTooLong   = fmt.Errorf("it has more than %d statements; split it up", maxStatements)
	errOpenParen = errors.New("a parenthesis is never closed")
	errCopyIn    = errors.New("COPY FROM STDIN has no input here; use INSERT")
)

type statement struct {
	// text runs from the first token to the last, without the semicolon.
	text string
	line int
	// tokens leaves out the blank ones, and is never empty.
	tokens []token
}

// split cuts a script into statements. It refuses the whole of a script whose
// quotes do not pair up, since any cut of it might run a string as SQL.
func split(script string) ([]statement, error) {
	if !utf8.ValidString(script) || strings.ContainsRune(script, 0) {
		return nil, errNotText
	}
	var statements []statement
	for rest, line := strings.TrimPrefix(script, "\uFEFF"), 1; rest != ""; {
		s, after, err := nextStatement(rest, line)
		if err != nil {
			return nil, fmt.Errorf("statement %d (line %d): %w", len(statements)+1, s.line, err)
		}
		line += strings.Count(rest[:len(rest)-len(after)], "\n")
		rest = after
		if len(s.tokens) > 0 {
			statements = append(statements, s)
		}
		if len(statements) > maxStatements {
			return nil, errTooLong
		}
	}
	if len(statements) == 0 {
		return nil, errEmpty
	}
	return statements, nil
}

// nextStatement reads up to the first semicolon outside parentheses. Inside
// them, Materialize parts the statements of CREATE CONTINUAL TASK with one.
func nextStatement(sql string, line int) (s statement, rest string, err error) {
	s.line = line
	start, depth := 0, 0
	for at := 0; at < len(sql); {
		t, err := nextToken(sql[at:])
		if err != nil {
			return s, "", err
		}
		at += len(t.text)
		switch {
		case t.kind == blank && len(s.tokens) == 0:
			start = at
			s.line += strings.Count(t.text, "\n")
			continue
		case t.kind == blank:
			continue
		case t.text == ";" && depth <= 0:
			return s, sql[at:], s.check()
		case t.text == "(":
			depth++
		case t.text == ")":
			depth--
		}
		s.text, s.tokens = sql[start:at], append(s.tokens, t)
	}
	if depth > 0 {
		return s, "", errOpenParen
	}
	return s, "", s.check()
}

// check refuses the one statement that would wait for the client for ever.
func (s statement) check() error {
	if s.has(0, "copy") {
		for i := range s.tokens {
			if s.has(i, "from") && s.has(i+1, "stdin") {
				return errCopyIn
			}
		}
	}
	return nil
}

// has reports whether token i is one of the keywords.
func (s statement) has(i int, keywords ...string) bool {
	return i < len(s.tokens) && slices.Contains(keywords, strings.ToLower(s.tokens[i].text))
}

// shapesSession reports whether a resumed script must repeat the statement to
// get its session back. Transactions count, since a rollback undoes a SET.
func (s statement) shapesSession() bool {
	return s.has(0, "set", "reset", "discard", "prepare", "deallocate", "begin", "start", "commit", "end", "rollback", "abort")
}
