package fn

import (
	"slices"
	"strings"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// readSetup notes which scripts the database is known to have finished. Status
// only spares a Job: should it be lost, the Job asks the database again.
func (p *pass) readSetup() {
	completed := p.xr.Status.CompletedSetup
	if p.frozen {
		p.status.CompletedSetup = completed
		return
	}
	if len(p.xr.Spec.Setup) == 0 {
		return
	}
	prefix := wire.Key("Job", p.in.Identity.Setup()) + "-"
	for key, job := range p.objects.observed {
		if report := (api.SetupReport{}); strings.HasPrefix(key, prefix) && readReport(job, &report) {
			completed = slices.Concat(completed, report.Completed)
		}
	}
	for _, script := range p.xr.Spec.Setup {
		if slices.Contains(completed, script.Name) {
			p.status.CompletedSetup = append(p.status.CompletedSetup, script.Name)
		}
	}
}

// composeSetup emits the Job until the stored status has every script.
func (p *pass) composeSetup() {
	pending := func(completed []string) bool {
		return slices.ContainsFunc(p.in.Spec.Setup, func(s api.Script) bool { return !slices.Contains(completed, s.Name) })
	}
	if !pending(p.xr.Status.CompletedSetup) || p.record.Serving == nil || p.record.Hibernated || p.record.Stopped {
		return
	}
	p.useJobImage()
	job, inline := p.in.SetupJob(*p.record.Serving)
	if inline != nil {
		p.put(inline)
	}
	observed := p.objects.observed[wire.Key("Job", job.Name)]
	// A cut-over in the middle of a statement leaves unknown whether it ran.
	promoting := p.record.Candidate != nil && p.record.Candidate.Committed()
	switch {
	case !observed.Exists() && (!p.decision.Service.Serving || promoting):
	case (succeeded(observed) || failed(observed)) && pending(p.status.CompletedSetup):
		// A finished Job never runs again. Leaving it out deletes it, and a later pass makes it anew.
	default:
		p.put(job)
		p.noteTrouble(p.setupHold(observed))
	}
}

func (p *pass) setupHold(job wire.Object) *rollout.Hold {
	var report api.SetupReport
	reported := readReport(job, &report)
	switch {
	case reported && report.Reason != "" && (report.Reason != api.ReasonUnreachable || p.overdue(job)):
		return rollout.Blocked(report.Reason, "%s", report.Message)
	case p.overdue(job) && !succeeded(job) && job.Int("status", "ready") == 0 && len(p.status.CompletedSetup) < len(p.in.Spec.Setup):
		return rollout.Blocked(api.ReasonJobNotStarted, "%s", p.jobNotStarted(job))
	}
	return nil
}
