package setup

import (
	"errors"
	"regexp"
	"strings"
)

type tokenKind int

const (
	blank      tokenKind = iota // White space or a comment.
	word                        // A keyword, a bare identifier or a number.
	identifier                  // In double quotes.
	literal                     // A string, in any kind of quotes.
	symbol
)

type token struct {
	kind tokenKind
	text string
}

// These errors never quote the script, which may hold secrets.
var (
	errOpenString     = errors.New("a string is never closed")
	errOpenIdentifier = errors.New("a quoted identifier is never closed")
	errOpenComment    = errors.New("a comment is never closed")
)

var dollarTag = regexp.MustCompile(`^\$(?:[A-Za-z_[:^ascii:]][\w[:^ascii:]]*)?\$`)

// nextToken returns the token at the start of sql, which must not be empty.
func nextToken(sql string) (token, error) {
	switch c := sql[0]; {
	case strings.IndexByte(" \t\r\n\f\v", c) >= 0:
		return token{blank, sql[:1]}, nil
	case strings.HasPrefix(sql, "--"):
		if end := strings.IndexAny(sql, "\r\n"); end >= 0 {
			sql = sql[:end]
		}
		return token{blank, sql}, nil
	case strings.HasPrefix(sql, "/*"):
		return blockComment(sql)
	case c == '\'':
		return closed(literal, sql, afterQuote(sql, 0, false), errOpenString)
	case (c == 'e' || c == 'E') && strings.HasPrefix(sql[1:], "'"):
		return escapeString(sql)
	case c == '"':
		return closed(identifier, sql, afterQuote(sql, 0, false), errOpenIdentifier)
	case c == '$':
		return dollarQuote(sql)
	case inWord(c):
		end := 1
		for end < len(sql) && (inWord(sql[end]) || sql[end] == '$') {
			end++
		}
		return token{word, sql[:end]}, nil
	}
	return token{symbol, sql[:1]}, nil
}

func inWord(c byte) bool {
	return c == '_' || c >= 0x80 || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

func closed(kind tokenKind, sql string, end int, open error) (token, error) {
	if end < 0 {
		return token{}, open
	}
	return token{kind, sql[:end]}, nil
}

// afterQuote returns the offset after the quote that closes the one at start, or -1.
func afterQuote(sql string, start int, backslashes bool) int {
	quote := sql[start]
	for i := start + 1; i < len(sql); i++ {
		switch {
		case backslashes && sql[i] == '\\', sql[i] == quote && i+1 < len(sql) && sql[i+1] == quote:
			i++
		case sql[i] == quote:
			return i + 1
		}
	}
	return -1
}

// continuation joins two strings that only a line break parts.
var continuation = regexp.MustCompile(`^[ \t\f]*[\r\n]\s*'`)

// escapeString takes in the string's continuations, since its escapes hold in them too.
func escapeString(sql string) (token, error) {
	end := afterQuote(sql, 1, true)
	for end >= 0 {
		gap := continuation.FindString(sql[end:])
		if gap == "" {
			break
		}
		end = afterQuote(sql, end+len(gap)-1, true)
	}
	return closed(literal, sql, end, errOpenString)
}

func dollarQuote(sql string) (token, error) {
	tag := dollarTag.FindString(sql)
	if tag == "" {
		return token{symbol, "$"}, nil
	}
	body, _, found := strings.Cut(sql[len(tag):], tag)
	if !found {
		return token{}, errOpenString
	}
	return token{literal, sql[:len(body)+2*len(tag)]}, nil
}

func blockComment(sql string) (token, error) {
	depth := 0
	for i := 0; i+1 < len(sql); i++ {
		switch sql[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			depth--
			i++
			if depth == 0 {
				return token{blank, sql[:i+1]}, nil
			}
		}
	}
	return token{}, errOpenComment
}
