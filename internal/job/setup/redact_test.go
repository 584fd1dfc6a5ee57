package setup

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRedact(t *testing.T) {
	cases := map[string]struct {
		reason             string
		statement, message string
		fromSecret         bool
		want               string
	}{
		"Names": {
			reason:    "What is not a string helps to find the fault.",
			statement: "CREATE ROLE app PASSWORD 'hunter2'", message: `role "app" already exists`, want: `role "app" already exists`,
		},
		"Literal": {
			reason:    "A string is hidden with its punctuation.",
			statement: "SELECT 'p@ss !? w0rd'::int", message: `invalid integer: "p@ss !? w0rd"`, want: "invalid integer: [hidden]",
		},
		"Fragment": {
			reason:    "A server may echo part of a string, in another case.",
			statement: "SELECT f('postgres://u:CorrectHorse@db')", message: "bad URL near rrectho...", want: "bad URL near [hidden]",
		},
		"UnquotedPassword": {
			reason:    "Forgetting the quotes is the likeliest mistake with a password.",
			statement: "CREATE ROLE app PASSWORD hunter2", message: `syntax error at or near "hunter2"`, want: "syntax error at or near [hidden]",
		},
		"SecretNames": {
			reason:    "All of a Secret is secret.",
			statement: "DROP TABLE merger_plans", fromSecret: true, message: "permission denied for table merger_plans", want: "permission denied for table [hidden]",
		},
		"SecretDecoded": {
			reason:    "A value may come back in a form that the script does not hold.",
			statement: `SELECT E'\x68\x69'::int`, fromSecret: true, message: `invalid integer: "hi" here`, want: "invalid integer: [hidden] here",
		},
		"Long": {
			reason:    "A report must fit an annotation and a condition.",
			statement: "SELECT 1", message: strings.Repeat("é", 600), want: strings.Repeat("é", maxMessage) + "...",
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			statements, err := split(tc.statement)
			if err != nil {
				t.Fatal(err)
			}
			if got := redact(tc.message, statements[0], tc.fromSecret); got != tc.want {
				t.Errorf("%s\nwant %q\ngot  %q", tc.reason, tc.want, got)
			}
		})
	}
}

func TestNoPartOfAStringIsShown(t *testing.T) {
	// The secret's letters occur nowhere else, so any one of them is a leak.
	const letters = "QXZ79Ж"
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune(letters)), 1, 9, -1), 1, 4).Draw(t, "parts")
		secret := strings.Join(parts, awkward.Filter(func(s string) bool { return s != "" }).Draw(t, "glue"))
		statements, err := split("SELECT " + spell(t, secret))
		if err != nil {
			t.Fatal(err)
		}
		echo := rapid.SampledFrom([]string{secret, `"` + secret + `"`, "(" + statements[0].text + ")"}).Draw(t, "echo")
		if got := redact("bad value "+echo, statements[0], rapid.Bool().Draw(t, "fromSecret")); strings.ContainsAny(got, letters) {
			t.Fatalf("%q shows part of %q", got, secret)
		}
	})
}
