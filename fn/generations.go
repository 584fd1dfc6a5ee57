package fn

import (
	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/snapshot"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// findOrigins returns what the generations that the record has not reached say about themselves.
func (p *pass) findOrigins() map[int64]*api.Origin {
	record := p.xr.record()
	origins := map[int64]*api.Origin{}
	for _, o := range p.objects.all {
		if o.Annotation(api.AnnotationOrigin) == "" || o.Dying() {
			continue
		}
		id, n := api.ParseGenerationName(o.Name())
		if n <= record.Highest || record.Highest > 0 && id != record.Identity.ResourceID {
			continue
		}
		if origin := snapshot.OriginOf(o); origin != nil && (origins[n] == nil || o.Kind() == "StatefulSet") {
			origins[n] = origin
		}
	}
	return origins
}

// observeGenerations notes what exists of each generation that is recorded or found.
func (p *pass) observeGenerations(origins map[int64]*api.Origin) {
	p.facts.Generations = map[int64]rollout.Seen{}
	for _, g := range p.xr.record().Generations() {
		p.facts.Generations[g.Number] = p.see(&g)
	}
	for n, origin := range origins {
		seen := p.see(&origin.Generation)
		seen.Origin = origin
		p.facts.Generations[n] = seen
	}
	p.facts.Selected = selectedBy(p.publicService())
}

func (p *pass) see(g *api.Generation) rollout.Seen {
	statefulSet := p.objects.get(wire.Key("StatefulSet", p.in.Identity.Environmentd(g.Number)))
	seen := rollout.Seen{StatefulSet: statefulSet.Exists() && !statefulSet.Dying()}
	seen.Ready = seen.StatefulSet && statefulSet.Int("status", "readyReplicas") > 0
	seen.Snapshot = p.storedSnapshot(g) != ""
	if job := p.handoffJob(g.Number); job.Exists() {
		order := job.Annotation(api.AnnotationGo)
		seen.Job, seen.Go, seen.Report = true, order == "true" || order == api.GoWithdrawn, p.handoffReport(job)
	}
	return seen
}

func (p *pass) snapshotKey(g *api.Generation) string {
	return wire.Key("ConfigMap", p.in.Identity.Snapshot(g.Number))
}

// storedSnapshot returns g's snapshot, or nothing when it is absent or not the recorded one.
func (p *pass) storedSnapshot(g *api.Generation) snapshot.Snapshot {
	if s := snapshot.In(p.objects.get(p.snapshotKey(g))); s.Digest() == g.Digest {
		return s
	}
	return ""
}

// render returns generation n as today's spec and settings give it.
func (p *pass) render(n int64) snapshot.Snapshot {
	s, ok := p.renderings[n]
	if !ok {
		var err error
		s, err = snapshot.Of(p.in.Generation(n))
		p.check(err)
		p.renderings[n] = s
	}
	return s
}

// snapshotOf returns what g is made of, or nothing when that is lost.
func (p *pass) snapshotOf(g *api.Generation) snapshot.Snapshot {
	if p.facts.Generations[g.Number].Snapshot {
		return snapshot.In(p.objects.get(p.snapshotKey(g)))
	}
	if !p.frozen && p.render(g.Number).Digest() == g.Digest {
		return p.render(g.Number)
	}
	return ""
}

// composeGenerations emits each generation from its snapshot, never from the spec.
func (p *pass) composeGenerations() {
	for _, role := range rollout.Roles(p.record, p.facts.Generations) {
		g := &role.Generation
		p.hold(g.Uses...)
		p.hold("ServiceAccount/" + g.ServiceAccount)
		s := p.snapshotOf(g)
		if s == "" {
			p.holdGeneration(role)
			continue
		}
		configMap, err := s.ConfigMap(p.in.Identity, *g, p.xr.Namespace, p.in.Labels())
		if err != nil {
			p.check(err)
			continue
		}
		// A wrong snapshot is immutable too, so it must go before the right one can come.
		if p.facts.Generations[g.Number].Snapshot || !p.objects.exists(p.snapshotKey(g)) {
			p.put(configMap)
		}
		if role.Runs {
			p.putSnapshot(s, configMap.Annotations[api.AnnotationOrigin])
		}
		if role.PodWaits {
			delete(p.desired, wire.Key("StatefulSet", p.in.Identity.Environmentd(g.Number)))
		}
	}
}

func (p *pass) putSnapshot(s snapshot.Snapshot, origin string) {
	objects, err := s.Objects()
	p.check(err)
	for _, o := range objects {
		if o.Kind() == "StatefulSet" {
			o.SetText(origin, "metadata", "annotations", api.AnnotationOrigin)
		}
		p.desired[o.Key()] = o
	}
}

// holdGeneration keeps a generation without a snapshot as it is.
func (p *pass) holdGeneration(role rollout.Role) {
	if !role.Runs {
		return
	}
	if p.facts.Generations[role.Number].StatefulSet {
		p.warn("Generation " + role.ID() + " has lost its snapshot, so a deleted StatefulSet or ConfigMap cannot be put back. The next rollout mends that.")
		// Without its Service, no Job could finish its promotion.
		for _, service := range p.in.GenerationServices(role.Number) {
			if !p.objects.exists(wire.Key(service.Kind, service.Name)) {
				p.put(service)
			}
		}
	}
	p.holdWhere(func(o wire.Object) bool {
		_, n := api.ParseGenerationName(o.Name())
		return n == role.Number && o.Kind() != "Job"
	})
}

// pendingChanges says how a new generation would differ from the serving one.
func (p *pass) pendingChanges() []string {
	serving := p.decision.Record.Serving
	if serving == nil || p.frozen || p.decision.Recovered || p.decision.Standing.Phase == api.PhaseApplied {
		return nil
	}
	running, wanted := p.snapshotOf(serving), p.render(serving.Number)
	if running == "" || running == wanted {
		return nil
	}
	from, err := running.Objects()
	p.check(err)
	to, err := wanted.Objects()
	p.check(err)
	return snapshot.Diff(from, to)
}
