package fn

import (
	"slices"
	"strings"
	"time"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// cloudPatience is how long a cloud may take over a step before status calls for the owner.
const cloudPatience = 5 * time.Minute

// awaitCloudIdentity holds a new generation back until its pods would get their
// security groups and credentials. Both are handed out only as a pod is created.
func (p *pass) awaitCloudIdentity() {
	if !p.xr.stored() {
		return // A rendering shows the generation in its one pass.
	}
	for _, binding := range p.in.CloudBindings() {
		p.gate(p.bindingHold(binding))
	}
	if p.needsCanary() {
		p.gate(p.canaryHold())
	}
}

func (p *pass) bindingHold(b compose.Binding) *rollout.Hold {
	o := p.objects.observed[wire.Key(b.Kind, b.Name)]
	switch {
	case o.Exists() && !o.Dying() && (b.Synced == "" || o.Condition(b.Synced).Text("status") == "True"):
		return nil
	case p.olderThan(o, cloudPatience):
		return rollout.Blocked(api.ReasonBindingNotSynced, "%s %q is not synced, so no generation starts. See kubectl -n %s describe %s %s.",
			b.Kind, b.Name, p.xr.Namespace, strings.ToLower(b.Kind), b.Name)
	}
	return rollout.Waiting(api.ReasonPreparing, "Waiting until %s %q is synced.", b.Kind, b.Name)
}

// needsCanary reports whether the spec's credentials are synced and unproven.
// A generation that uses a binding has passed this gate, and so stands for the
// proof once the Job is gone.
func (p *pass) needsCanary() bool {
	b, ok := p.in.CredentialBinding()
	return ok && p.bindingHold(b) == nil &&
		!slices.ContainsFunc(p.xr.record().Generations(), func(g api.Generation) bool { return slices.Contains(g.Uses, b.Use()) })
}

func (p *pass) canaryHold() *rollout.Hold {
	p.useJobImage()
	name := p.in.CanaryJob().Name
	switch job := p.objects.observed[wire.Key("Job", name)]; {
	case succeeded(job):
		return nil
	case job.Int("status", "failed") > 0:
		return rollout.Blocked(api.ReasonCanaryFailed, "Job %q got no cloud credentials as ServiceAccount %q, so no generation starts. It keeps trying with new pods. See kubectl -n %s logs job/%s.",
			name, p.ask.Want.ServiceAccount, p.xr.Namespace, name)
	case p.olderThan(job, cloudPatience):
		return rollout.Blocked(api.ReasonJobNotStarted, "%s", p.jobNotStarted(job))
	}
	return rollout.Waiting(api.ReasonPreparing, "Waiting until Job %q proves that cloud credentials arrive.", name)
}

func (p *pass) composeCanary() {
	if p.frozen || !p.needsCanary() {
		return
	}
	p.useJobImage()
	// A Job that has used up its tries is left out, which deletes it. A later pass makes it anew.
	if job := p.in.CanaryJob(); !failed(p.objects.observed[wire.Key("Job", job.Name)]) {
		p.put(job)
	}
}

// checkAssociation refuses a second EKS role for an account that pods run as.
// EKS allows one, and changing it would change the role of those pods.
func (p *pass) checkAssociation() {
	b, ok := p.in.CredentialBinding()
	if !ok || b.Kind != compose.KindPodIdentityAssociation {
		return
	}
	other := func(use string) bool { return strings.HasPrefix(use, b.Kind+"/") && use != b.Use() }
	for _, g := range p.xr.record().Generations() {
		if g.ServiceAccount == p.ask.Want.ServiceAccount && slices.ContainsFunc(g.Uses, other) {
			p.freeze(api.ReasonInvalidSpec, "spec.cloudIdentity.eks: generation %d runs as ServiceAccount %q with another role, and EKS allows an account only one. Name another in spec.serviceAccountName, or unset that field.",
				g.Number, g.ServiceAccount)
		}
	}
}
