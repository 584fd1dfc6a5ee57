package doctor

import (
	"fmt"
	"io"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/function-materialize/function-materialize/internal/cli/exit"
)

type result string

const (
	passed  result = "ok"
	warning result = "warning"
	failed  result = "failed"
	// unknown is the result of a check that could not be run.
	unknown result = "unknown"
)

type finding struct {
	Check   string `json:"check"`
	Subject string `json:"subject,omitempty"`
	Result  result `json:"result"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

type report struct {
	Findings []finding `json:"findings"`
}

// A topic is one check of one thing.
type topic struct {
	report         *report
	check, subject string
}

func (r *report) about(check, subject string) topic { return topic{r, check, subject} }

func (t topic) add(r result, fix, format string, args ...any) {
	t.report.Findings = append(t.report.Findings, finding{Check: t.check, Subject: t.subject, Result: r, Message: fmt.Sprintf(format, args...), Fix: fix})
}

func (t topic) pass(format string, args ...any)      { t.add(passed, "", format, args...) }
func (t topic) warn(fix, format string, args ...any) { t.add(warning, fix, format, args...) }
func (t topic) fail(fix, format string, args ...any) { t.add(failed, fix, format, args...) }

func (t topic) unknown(err error) {
	fix := "Run doctor again."
	if apierrors.IsForbidden(err) {
		fix = "Run doctor as someone who has that right."
	}
	t.add(unknown, fix, "Not checked: %v", err)
}

// found reports whether a read succeeded, and records why not.
func (t topic) found(err error, fix string) bool {
	switch {
	case apierrors.IsNotFound(err):
		t.fail(fix, "It does not exist.")
	case err != nil:
		t.unknown(err)
	}
	return err == nil
}

func (r *report) count(of result) (n int) {
	for _, f := range r.Findings {
		if f.Result == of {
			n++
		}
	}
	return n
}

func (r *report) outcome() error {
	switch {
	case r.count(failed) > 0:
		return exit.Refused
	case r.count(unknown) > 0:
		return exit.Trouble
	}
	return nil
}

func (r *report) print(w io.Writer) error {
	var text strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintf(&text, "%-8s %s: %s\n", f.Result, strings.TrimSpace(f.Check+" "+f.Subject), f.Message)
		if f.Fix != "" {
			fmt.Fprintf(&text, "%-8s Fix: %s\n", "", f.Fix)
		}
	}
	fmt.Fprintf(&text, "\n%d ok, %d with a warning, %d failed, %d not checked.\n", r.count(passed), r.count(warning), r.count(failed), r.count(unknown))
	return printers.WriteEscaped(w, text.String())
}
