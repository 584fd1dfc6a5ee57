package setup

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	hidden = "[hidden]"
	// maxMessage keeps a report small. It applies after redaction.
	maxMessage = 500
	// minFragment is the shortest part of a word that is taken for an echo of it.
	minFragment = 4
)

var quotedSpan = regexp.MustCompile("(?s)[\"'`].*[\"'`]|[\"'`].*")

// commonWords are those that SQL shares with the server's own sentences.
var commonWords = strings.Fields(`a and as by cluster column connection create database default drop
	exists for from function grant if in index into is key not null of on or password relation role
	schema secret select set sink source table to type user value view with`)

// redact returns the server's message about statement s without what could be
// a secret. A server may echo a string whole, cut short or in pieces, so this
// goes by words. In a script from a Secret nothing of the statement is shown,
// and nothing that the server quotes, which may be computed from a secret.
func redact(message string, s statement, fromSecret bool) string {
	if fromSecret {
		message = quotedSpan.ReplaceAllLiteralString(message, hidden)
	}
	private := map[string]bool{}
	for i, t := range s.tokens {
		// A password is private even when its quotes were forgotten.
		whole := t.kind == literal || i > 0 && s.has(i-1, "password")
		for _, w := range words(t.text) {
			if whole || fromSecret && !slices.Contains(commonWords, w) {
				private[w] = true
			}
		}
	}

	var out []string
	for _, field := range strings.Fields(message) {
		if echoes(field, private) {
			field = hidden
		}
		if field != hidden || len(out) == 0 || out[len(out)-1] != hidden {
			out = append(out, field)
		}
		if joined := []rune(strings.Join(out, " ")); len(joined) > maxMessage {
			return string(joined[:maxMessage]) + "..."
		}
	}
	return strings.Join(out, " ")
}

func echoes(field string, private map[string]bool) bool {
	ws := words(field)
	if len(ws) == 0 {
		// Punctuation alone may be part of a password, unless it is a lone operator.
		return len(private) > 0 && len(field) > 1
	}
	for _, w := range ws {
		if private[w] {
			return true
		}
		for p := range private {
			if len(w) >= minFragment && strings.Contains(p, w) || len(p) >= minFragment && strings.Contains(w, p) {
				return true
			}
		}
	}
	return false
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
