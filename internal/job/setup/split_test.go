package setup

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

func texts(statements []statement) []string {
	var out []string
	for _, s := range statements {
		out = append(out, s.text)
	}
	return out
}

func TestSplit(t *testing.T) {
	cases := map[string]struct {
		reason string
		script string
		want   []string
		err    error
	}{
		"Plain":           {reason: "Empty statements do not count, and the last needs no semicolon.", script: ";a 1;; b ", want: []string{"a 1", "b"}},
		"Quotes":          {reason: "A doubled quote does not close.", script: `a ';'';' ";"";"; b`, want: []string{`a ';'';' ";"";"`, "b"}},
		"Backslash":       {reason: "A backslash escapes nothing in a plain string.", script: `a '\'; b`, want: []string{`a '\'`, "b"}},
		"EscapeString":    {reason: "It does in an E string.", script: `a e'\';\\'; b`, want: []string{`a e'\';\\'`, "b"}},
		"WordEndingInE":   {reason: "Only a lone E starts an E string.", script: `a date'\'; b`, want: []string{`a date'\'`, "b"}},
		"ContinuedEscape": {reason: "An E string's continuation is one too.", script: "a E'x'\n '\\';'; b", want: []string{"a E'x'\n '\\';'", "b"}},
		"DollarQuotes":    {reason: "Only the same tag closes.", script: "a $é$ $$; $x$ $é$; b $$;$$", want: []string{"a $é$ $$; $x$ $é$", "b $$;$$"}},
		"DollarInWord":    {reason: "Neither a name nor a parameter opens a dollar quote.", script: "a x$$ $1; b y$$", want: []string{"a x$$ $1", "b y$$"}},
		"NestedComments":  {reason: "Comments nest, and hide quotes.", script: "/* /* ; */ ' */ a /*/;*/ 1; -- it's;\nb", want: []string{"a /*/;*/ 1", "b"}},
		"Windows":         {reason: "A byte-order mark goes, and line ends inside a string stay.", script: "\uFEFFa '\r\n'; -- x\r\nb;\r\n", want: []string{"a '\r\n'", "b"}},
		"Parentheses":     {reason: "A continual task has statements inside it.", script: "a (b; c); d", want: []string{"a (b; c)", "d"}},
		"OpenString":      {reason: "Nothing runs of a script that cannot be cut.", script: "a; b 'c; d", err: errOpenString},
		"OpenEscape":      {reason: "A backslash may be the last byte.", script: `a E'\`, err: errOpenString},
		"OpenDollar":      {reason: "A tag does not close itself.", script: "a $x$x$", err: errOpenString},
		"OpenIdentifier":  {reason: "Identifiers must close.", script: `a "b`, err: errOpenIdentifier},
		"OpenComment":     {reason: "Each level must close.", script: "a /* /* */", err: errOpenComment},
		"OpenParenthesis": {reason: "The rest of the script is not one statement.", script: "a (; b", err: errOpenParen},
		"OnlyComments":    {reason: "A placeholder must not be recorded as finished.", script: "-- later\n", err: errEmpty},
		"UTF16":           {reason: "The protocol would cut a statement at a zero byte.", script: "a\x00;\x00", err: errNotText},
		"CopyIn":          {reason: "The server would wait for ever.", script: "COPY t FROM STDIN; 1", err: errCopyIn},
		"TooLong":         {reason: "There is a limit.", script: strings.Repeat("a;", maxStatements+1), err: errTooLong},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got, err := split(tc.script)
			if diff := cmp.Diff(tc.err, err, cmpopts.EquateErrors()) + cmp.Diff(tc.want, texts(got)); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

// awkward is text full of whatever means something to the splitter.
var awkward = rapid.StringOfN(rapid.RuneFrom([]rune(`;'"\$-/*()eEé x`+"\r\n")), 0, 12, -1)

// spell writes a string in one of SQL's kinds of quotes.
func spell(t *rapid.T, value string) string {
	return rapid.SampledFrom([]string{
		"'" + strings.ReplaceAll(value, "'", "''") + "'",
		"E'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(value) + "'",
		"$tag$" + value + "$tag$",
	}).Draw(t, "spelling")
}

var filler = rapid.Custom(func(t *rapid.T) string {
	text := awkward.Draw(t, "comment")
	inBlock := strings.ReplaceAll(text, "*", "")
	return rapid.SampledFrom([]string{
		" ", "\r\n",
		" --" + strings.NewReplacer("\r", "", "\n", "").Replace(text) + "\r\n",
		" /* " + inBlock + " /* " + inBlock + " */ ; */ ",
	}).Draw(t, "filler")
})

// selects draws a script whose statements each select one awkward string.
func selects(t *rapid.T) (script string, statements, values []string, lines []int) {
	script = rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "mark")
	values = rapid.SliceOfN(awkward, 1, 5).Draw(t, "values")
	for _, value := range values {
		name := `"n` + strings.ReplaceAll(awkward.Draw(t, "name"), `"`, `""`) + `"`
		s := "SELECT" + filler.Draw(t, "inside") + "(" + spell(t, value) + ") AS " + name
		script += filler.Draw(t, "before")
		statements, lines = append(statements, s), append(lines, 1+strings.Count(script, "\n"))
		script += s + filler.Draw(t, "after") + ";"
	}
	return script, statements, values, lines
}

func TestSplitReturnsWhatWasJoined(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		script, want, _, wantLines := selects(t)
		got, err := split(script)
		var lines []int
		for _, s := range got {
			lines = append(lines, s.line)
		}
		if diff := cmp.Diff(want, texts(got)) + cmp.Diff(wantLines, lines); diff != "" {
			t.Fatalf("split(%q): %v\n-want +got:\n%s", script, err, diff)
		}
	})
}

func TestEachStatementSplitsIntoItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		statements, _ := split(strings.Join(rapid.SliceOf(awkward).Draw(t, "noise"), ""))
		for _, s := range statements {
			again, err := split(s.text)
			if diff := cmp.Diff([]string{s.text}, texts(again)); diff != "" {
				t.Fatalf("%v\n-want +got:\n%s", err, diff)
			}
		}
	})
}
