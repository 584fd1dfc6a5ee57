package plan

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/preview"
	"github.com/function-materialize/function-materialize/internal/cli/standing"
)

// A comparison holds an instance's future with the change against its future
// without it, so that a rollout already under way or waiting is not put down to the change.
type comparison struct {
	without, with forecast
	// present is the number of the generation that serves now.
	present int64
	// paused is the instance as it is now, if the change ends a pause: without it, nothing would move at all.
	paused *preview.Outcome
}

// invalid returns the plan for a manifest that the API server refuses.
func invalid(o *unstructured.Unstructured, why error) Instance {
	return Instance{Namespace: o.GetNamespace(), Name: o.GetName(), Verdict: Refused, Reason: why.Error(), StatusReason: api.ReasonInvalidSpec}
}

// judge returns the plan for the instance that edited describes.
func (c comparison) judge(edited *unstructured.Unstructured) (Instance, error) {
	in := Instance{Namespace: edited.GetNamespace(), Name: edited.GetName(), Warnings: c.with.Status.Warnings}
	if c.inheritsBlocker() {
		in.Warnings = append(in.Warnings, fmt.Sprintf("With or without this change, it is blocked by %s: %s", c.with.Status.Reason, c.with.Refusal))
	} else if c.with.Refusal != "" {
		in.Verdict, in.Reason, in.StatusReason = Refused, c.with.Refusal, c.with.Status.Reason
		return in, nil
	}
	var err, pendingErr error
	in.Changes, err = changes(c.without.Outcome, c.with.Outcome)
	if c.addsWait() && c.with.approved.Refusal == "" {
		in.Pending, pendingErr = changes(c.with.Outcome, c.with.approved)
	}
	in.Verdict, in.Reason = c.verdict(len(in.Changes) > 0)
	if in.Verdict == WaitsForApproval {
		in.StatusReason = c.with.Status.Reason
	}
	if standing.Paused(edited) && in.Verdict != NoChange {
		in.Reason = fmt.Sprintf("Crossplane does nothing until the annotation %s is removed.\nThen: %s", standing.AnnotationPaused, in.Reason)
		in.Verdict, in.Changes, in.Pending = WaitsForApproval, nil, append(in.Changes, in.Pending...)
	}
	return in, errors.Join(err, pendingErr)
}

func (c comparison) verdict(objectsChange bool) (Verdict, string) {
	without, with := c.without.Status.Record, c.with.Status.Record
	was, is := serving(c.without.Outcome), serving(c.with.Outcome)
	replaced := is.Digest != was.Digest && is.Number != c.present
	switch {
	case with.Hibernated && !without.Hibernated && was.Number > 0:
		return Downtime, "spec.hibernate removes every pod, until it is unset."
	case c.with.Stopped && (replaced || !c.without.Stopped):
		return Downtime, rollout(was, c.with.Outcome)
	case replaced:
		return NewGeneration, rollout(was, c.with.Outcome)
	case c.addsWait():
		return WaitsForApproval, c.wait()
	case is.Digest != was.Digest || without.Candidate != nil && with.Candidate == nil:
		return InPlace, fmt.Sprintf("The rollout under way is dropped, and generation %d goes on serving.", is.Number)
	case without.Hibernated && !with.Hibernated:
		return InPlace, fmt.Sprintf("Generation %d wakes.", is.Number)
	case objectsChange:
		return InPlace, "environmentd is not restarted." + c.unaffected()
	case c.without.approved != nil && c.with.approved == nil:
		return NoChange, "No object changes, and nothing waits for approval any more."
	}
	return NoChange, "No object changes." + c.unaffected()
}

// addsWait reports whether the instance waits for its owner over something that it otherwise would not.
func (c comparison) addsWait() bool {
	return c.with.approved != nil && (c.without.approved == nil || serving(c.without.approved).Digest != serving(c.with.approved).Digest)
}

func (c comparison) wait() string {
	why := c.with.Status.Message
	if c.with.Status.Reason == api.ReasonReadyToPromote {
		why = fmt.Sprintf("A candidate starts and catches up. Under %s, it then waits for kubectl materialize promote.", api.ManuallyPromote)
	}
	then := c.with.approved.Refusal
	if then == "" {
		then = rollout(serving(c.with.Outcome), c.with.approved)
	}
	return why + "\nThen: " + then
}

// unaffected says what goes on with or without the change.
func (c comparison) unaffected() string {
	switch n := serving(c.with.Outcome).Number; {
	case c.with.approved != nil:
		return " An earlier change still waits for approval."
	case n != c.present:
		return fmt.Sprintf(" The rollout of generation %d goes on.", n)
	}
	return ""
}

// rollout describes how a generation comes to serve.
func rollout(old api.Generation, out *preview.Outcome) string {
	next := serving(out)
	var sentences []string
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	switch {
	case old.Number == 0:
		say("The first generation starts, on %s.", next.Release())
	case out.Stopped:
		say("%s stops the serving generation (%s) before the new one (%s) starts.", api.ImmediatelyPromoteCausingDowntime, old.Release(), next.Release())
	case old.Release() != next.Release():
		say("A new generation (%s) starts beside the serving one (%s), and takes over.", next.Release(), old.Release())
	default:
		say("A new generation starts beside the serving one, and takes over.")
	}
	if out.Forced {
		say("It is forced, so it does not catch up first.")
	}
	if out.Soak > 0 {
		say("It soaks for %s.", out.Soak)
	}
	if !out.Window.IsZero() {
		say("It waits for spec.rolloutWindow, which opens at %s.", out.Window.UTC().Format(time.RFC3339))
	}
	return strings.Join(sentences, " ")
}
