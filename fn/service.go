package fn

import (
	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/wire"
)

func (p *pass) publicService() wire.Object {
	return p.objects.get(wire.Key("Service", p.in.Identity.PublicService()))
}

func selectedBy(service wire.Object) int64 {
	_, n := api.ParseGenerationName(service.Text("spec", "selector", api.LabelName))
	return n
}

// composePublicService emits the Service that selects the leader. The handoff Job
// moves it too, so it is applied only over the version that this pass has seen.
func (p *pass) composePublicService() {
	observed := p.publicService()
	switch {
	case p.yieldsClaim:
		return
	case p.in.Identity.EnvironmentID == "" || p.frozen && p.record.Highest == 0:
		p.holdKey(observed.Key())
		return
	}
	headless := observed.Text("spec", "clusterIP") == "None"
	service := p.put(p.in.PublicService(rollout.Selects(p.record, p.facts.Selected), headless))
	p.onlyOver(service, observed)
}
