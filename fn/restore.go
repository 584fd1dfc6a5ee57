package fn

import (
	"maps"
	"slices"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// awaitRestore returns why an instance without a generation in its record is
// neither new nor ready to have its record rebuilt.
func (p *pass) awaitRestore() *rollout.Hold {
	if p.xr.record().Highest > 0 {
		return nil
	}
	if o := p.objects.predecessor; o.Exists() {
		return rollout.Waiting(api.ReasonRestoring, "%s %q still belongs to an earlier resource of this name. Waiting until it is gone.", o.Kind(), o.Name())
	}

	evidence := p.evidence()
	for _, n := range slices.Sorted(maps.Keys(evidence)) {
		if p.facts.Generations[n].Origin != nil {
			continue
		}
		if o := p.objects.get(wire.Key("StatefulSet", evidence[n])); o.Exists() && !o.Dying() {
			return rollout.Blocked(api.ReasonNotMigrated, "StatefulSet %q was not composed by this function. Take it over with kubectl materialize migrate.", o.Name())
		}
		// One below the selected generation is fenced, and may have gone while the backup was taken.
		if n > p.ask.LastKnown && n >= p.facts.Selected {
			return rollout.Blocked(api.ReasonRestoring,
				"This resource has no record, and generation %d has neither snapshot nor StatefulSet. Waiting for a restore to bring them. If none will, annotate this resource with %s=%d.",
				n, api.AnnotationLastKnownGeneration, slices.Max(slices.Collect(maps.Keys(evidence))))
		}
	}
	return nil
}

// evidence returns the generations that are known to have existed, with their StatefulSets' names.
func (p *pass) evidence() map[int64]string {
	evidence := map[int64]string{}
	note := func(name string) {
		if id, n := api.ParseGenerationName(name); n > 0 {
			evidence[n] = api.Identity{ResourceID: id}.Environmentd(n)
		}
	}
	note(api.Identity{ResourceID: p.xr.Status.ResourceID}.Environmentd(p.xr.Status.ActiveGeneration))
	for _, ref := range p.xr.refs() {
		if kind := ref.Text("kind"); kind == "StatefulSet" || kind == "ConfigMap" {
			note(ref.Text("name"))
		}
	}
	for _, o := range p.objects.all {
		switch id, _ := api.ParseGenerationName(o.Text("spec", "selector", api.LabelName)); {
		case o.Dying():
		case o.Kind() == "StatefulSet":
			note(o.Name())
		case o.Name() == (api.Identity{ResourceID: id}).PublicService():
			note(o.Text("spec", "selector", api.LabelName))
		}
	}
	return evidence
}
