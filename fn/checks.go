package fn

import (
	"strings"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// composeChecks runs the owner's checks against a caught-up candidate. Their
// names follow its boot, so a restart runs them again.
func (p *pass) composeChecks() {
	c := p.record.Candidate
	if c == nil || c.Phase != api.PhaseReadyToPromote || c.SkipsCatchUp {
		return
	}
	if p.frozen {
		prefix := p.in.Identity.GenerationName("check", c.Number) + "-"
		p.holdWhere(func(o wire.Object) bool { return strings.HasPrefix(o.Name(), prefix) })
		return
	}
	for _, check := range p.xr.Spec.RolloutChecks {
		p.put(p.in.CheckJob(c.Generation, check, c.Boot))
	}
}

// checksHold returns the first check that failed, else the first that has not passed.
func (p *pass) checksHold(c *api.Candidate) *rollout.Hold {
	var waiting *rollout.Hold
	for _, check := range p.in.Spec.RolloutChecks {
		name := p.in.CheckJob(c.Generation, check, c.Boot).Name
		job := p.objects.get(wire.Key("Job", name))
		switch {
		case failed(job) && !job.Dying():
			return rollout.Blocked(api.ReasonCheckFailed, "Check %q failed against generation %d. See kubectl -n %s logs job/%s; delete that Job to run it again.",
				check.Name, c.Number, p.xr.Namespace, name)
		case (!succeeded(job) || job.Dying()) && waiting == nil:
			waiting = rollout.Waiting(api.ReasonChecking, "Generation %d has caught up, and waits for check %q (Job %q).", c.Number, check.Name, name)
		}
	}
	return waiting
}
