// Command page writes the figures of make bench into the manual. Run it on the machine that measured them.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/prometheus/procfs"

	"github.com/function-materialize/function-materialize/test/bench/figures"
)

const (
	page, chart = "docs/performance.md", "docs/cut-over.svg"
	begin, end  = "<!-- make bench-page writes from here -->\n", "<!-- to here -->\n"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	set, loadErr := figures.Load(figures.File)
	text, readErr := os.ReadFile(page)
	machine, err := hardware()
	if err := errors.Join(loadErr, readErr, err); err != nil {
		return err
	}
	if missing := set.Missing(); len(missing) > 0 {
		return fmt.Errorf("%s lacks %s: run make bench", figures.File, strings.Join(missing, ", "))
	}
	head, rest, _ := strings.Cut(string(text), begin)
	_, tail, found := strings.Cut(rest, end)
	if !found {
		return fmt.Errorf("%s lacks the lines %q and %q", page, begin, end)
	}
	body := fmt.Sprintf("\n![How long clients are cut off in an upgrade](cut-over.svg)\n\nMeasured on %s.\n\n%s\n", machine, set.Markdown())
	return errors.Join(os.WriteFile(chart, []byte(set.Chart()), 0o644), os.WriteFile(page, []byte(head+begin+body+end+tail), 0o644))
}

func hardware() (string, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return "", err
	}
	cpus, cpuErr := proc.CPUInfo()
	memory, err := proc.Meminfo()
	if err := errors.Join(cpuErr, err); err != nil {
		return "", err
	}
	return fmt.Sprintf("%d cores (%s) with %.0f GiB of memory, under %s/%s with %s",
		runtime.NumCPU(), cpus[0].ModelName, float64(*memory.MemTotalBytes)/(1<<30), runtime.GOOS, runtime.GOARCH, runtime.Version()), nil
}
