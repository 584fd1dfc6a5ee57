// Package manual gives the commands of a page under docs/ to a test in a folder of test/.
package manual

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	// A command is a block of shell, or a span in the text with NAME where the instance goes.
	command = regexp.MustCompile("(?s)```sh\n(.*?)```|`(kubectl [^`]*NAME[^`]*)`")
	// A mention is any span that names a verb of the plugin.
	mention = regexp.MustCompile("`(kubectl materialize [^`\n]+)`")
)

// A Page holds the commands of a page of the manual, by section.
type Page struct {
	t        *testing.T
	name     string
	commands map[string][]string
	// unread holds the sections whose commands have not all been taken.
	unread map[string]int
}

// Open fails the test if it ends with a command of the page left over.
func Open(t *testing.T, name string) *Page {
	t.Helper()
	p := &Page{t: t, name: name, commands: map[string][]string{}, unread: map[string]int{}}
	for section := range strings.SplitSeq(p.Text(), "\n## ") {
		title, _, _ := strings.Cut(section, "\n")
		for _, match := range command.FindAllStringSubmatch(section, -1) {
			p.commands[title] = append(p.commands[title], match[1]+match[2])
			p.unread[title]++
		}
	}
	t.Cleanup(func() {
		if len(p.unread) > 0 && !t.Failed() {
			t.Errorf("%s has commands under %q that were not run", name, slices.Sorted(maps.Keys(p.unread)))
		}
	})
	return p
}

// Text returns the whole page.
func (p *Page) Text() string {
	p.t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "docs", p.name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(text)
}

// All takes a section's commands as one script. It may do so again.
func (p *Page) All(section string) string {
	p.t.Helper()
	if len(p.commands[section]) == 0 {
		p.t.Fatalf("%s has no commands under %q", p.name, section)
	}
	delete(p.unread, section)
	return strings.Join(p.commands[section], "\n")
}

// Next takes the first command of a section that has not been taken.
func (p *Page) Next(section string) string {
	p.t.Helper()
	commands, left := p.commands[section], p.unread[section]
	if left == 0 {
		p.t.Fatalf("%s has no further command under %q", p.name, section)
	}
	if p.unread[section]--; left == 1 {
		delete(p.unread, section)
	}
	return commands[len(commands)-left]
}

// Mentions returns the spans that name a verb of the plugin.
func (p *Page) Mentions() (spans []string) {
	for _, match := range mention.FindAllStringSubmatch(p.Text(), -1) {
		spans = append(spans, match[1])
	}
	return spans
}
