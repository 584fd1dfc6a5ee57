package simulation

import (
	"maps"
	"slices"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

const (
	compositeKind = "Materialize"
	maxCalls      = 6
	errorBackOff  = time.Second
	// reasonFatalError is what Crossplane gives the conditions that a failed pass has not set.
	reasonFatalError = "FatalError"
)

// crossplane is the composite's controller. It has no transaction: a pass reads
// from caches, deletes, replaces the refs, applies in random order, and writes status last.
type crossplane struct {
	// woken is set by a watch event, and due by a TTL or a failure.
	woken bool
	due   time.Time
	// cached is the revision that each kind's cache had reached at its last read.
	cached map[string]int64
	// requirements are fetched ahead of the next pass.
	requirements map[string]*fnv1.ResourceSelector
	// writes are what is left of the pass in flight. One that returns false ends it.
	writes []func() bool
}

// reading is what one pass read.
type reading struct {
	xr       *composite
	observed []*object
	// revisions has the kinds whose caches lag.
	revisions map[string]int64
	head      int64
	// badInput is refused input, and unbuildable the kind from which nothing can be composed.
	badInput, unbuildable bool
}

func (r *reading) revision(kind string) int64 {
	if revision, lags := r.revisions[kind]; lags {
		return revision
	}
	return r.head
}

var cachedKinds = []string{compositeKind, "ConfigMap", "Job", "Service", "StatefulSet", "Role"}

// pass runs a whole pass on fresh caches.
func (w *world) pass() {
	w.write(len(w.crossplane.writes))
	w.read(nil)
	w.write(len(w.crossplane.writes))
}

// faultyPass may read stale caches, and may stall or die between any two writes.
func (w *world) faultyPass() {
	c := &w.crossplane
	w.write(len(c.writes))
	lagging := map[string]int64{}
	anyLag := w.chance(35)
	for _, kind := range cachedKinds {
		if from := c.cached[kind]; from > 0 && w.mishaps.stuckCache == kind {
			lagging[kind] = from
		} else if from > 0 && anyLag && w.chance(50) {
			lagging[kind] = pick(w, from, from+w.rand.Int64N(w.store.revision-from+1))
		}
	}
	w.read(lagging)
	if w.chance(70) {
		w.write(len(c.writes))
		return
	}
	// The cuts that matter most are before everything, and just before status.
	w.write(pick(w, 0, len(c.writes)-2, w.rand.IntN(len(c.writes)+1)))
	switch {
	case len(c.writes) == 0:
	case w.chance(50):
		w.count(Effects, passDied)
		w.restartCrossplane()
	default:
		w.count(Effects, passStalled)
		w.logf("the pass stalls")
	}
}

func (w *world) restartCrossplane() {
	w.logf("Crossplane restarts")
	w.crossplane = crossplane{woken: true}
}

func (w *world) write(count int) {
	c := &w.crossplane
	for ; count > 0 && len(c.writes) > 0 && w.violation == nil; count-- {
		next := c.writes[0]
		if c.writes = c.writes[1:]; !next() {
			c.writes, c.due = nil, w.now.Add(errorBackOff)
		}
	}
}

// read observes, calls the function and plans the writes.
func (w *world) read(lagging map[string]int64) {
	c := &w.crossplane
	if w.xr == nil || w.violation != nil {
		return
	}
	r := &reading{revisions: lagging, head: w.store.revision}
	if c.cached == nil {
		c.cached = map[string]int64{}
	}
	c.woken = len(lagging) > 0 // The events are still to come.
	for _, kind := range cachedKinds {
		c.cached[kind] = r.revision(kind)
	}
	r.xr = w.xr.at(r.revision(compositeKind))
	stale := r.xr != w.xr
	r.unbuildable = r.xr.manifest.invalid() || w.settings == invalidSettings
	r.badInput = r.unbuildable || w.backendSecret(r.xr.manifest.spec.BackendSecretName).flaw != ""
	if w.trace != nil {
		w.logf("pass at %d reads version %d of %d, lagging %v", r.head, r.xr.version, w.xr.version, lagging)
	}

	resources := make(map[string]*fnv1.Resource, len(r.xr.refs))
	for _, ref := range r.xr.refs {
		o := w.store.at(ref.key, r.revision(ref.kind))
		if o == nil {
			o = w.store.get(ref.key) // A miss is read again, live.
		}
		stale = stale || o != w.store.get(ref.key)
		if o != nil && (o.controller == "" || o.controller == r.xr.uid) {
			r.observed, resources[ref.key] = append(r.observed, o), o.resource()
		}
	}
	if stale {
		w.count(Effects, staleRead)
	}
	if r.xr.condition(api.ConditionUptodate).GetReason() == reasonFatalError {
		w.count(Effects, abortSeen)
	}
	rsp := w.call(r, &fnv1.RunFunctionRequest{Observed: &fnv1.State{Composite: r.xr.resource(), Resources: resources}, Input: w.settings.wire.Struct})
	w.checkResponse(rsp)
	if isFatal(rsp) {
		c.writes = []func() bool{func() bool { w.abort(r, rsp.GetConditions()); return false }}
		return
	}
	c.writes = w.plan(r, rsp)
}

func isFatal(rsp *fnv1.RunFunctionResponse) bool {
	return slices.ContainsFunc(rsp.GetResults(), func(r *fnv1.Result) bool { return r.GetSeverity() == fnv1.Severity_SEVERITY_FATAL })
}

var anySchema = &fnv1.Schema{OpenapiV3: &structpb.Struct{Fields: fields{"type": text("object")}}}

// call calls the function until it has been sent everything that it requires.
func (w *world) call(r *reading, req *fnv1.RunFunctionRequest) (rsp *fnv1.RunFunctionResponse) {
	wanted := &fnv1.Requirements{Resources: w.crossplane.requirements}
	for range maxCalls {
		req.RequiredResources, req.RequiredSchemas = map[string]*fnv1.Resources{}, map[string]*fnv1.Schema{}
		for key, selector := range wanted.GetResources() {
			req.RequiredResources[key] = &fnv1.Resources{Items: w.fetch(r, selector)}
		}
		for key := range wanted.GetSchemas() {
			req.RequiredSchemas[key] = anySchema
		}
		rsp = w.function(req)
		wanted = rsp.GetRequirements()
		if isFatal(rsp) || hasKeys(req.GetRequiredResources(), wanted.GetResources()) && hasKeys(req.GetRequiredSchemas(), wanted.GetSchemas()) {
			return rsp
		}
	}
	w.violate(Settles, "the function's requirements do not settle")
	return rsp
}

func hasKeys[A, B any](m map[string]A, keys map[string]B) bool {
	for key := range keys {
		if _, ok := m[key]; !ok {
			return false
		}
	}
	return true
}

// fetch reads from the caches with no live fallback, but for Secrets, which have no cache.
func (w *world) fetch(r *reading, selector *fnv1.ResourceSelector) []*fnv1.Resource {
	kind, name := selector.GetKind(), selector.GetMatchName()
	if kind == "Secret" && (name == secretName || name == syncedName) {
		return w.backendSecret(name).resources
	}
	var found []*fnv1.Resource
	for _, o := range w.store.list(kind, r.revision(kind)) {
		matches := name == "" || name == o.name
		for label, value := range selector.GetMatchLabels().GetLabels() {
			matches = matches && o.applied.Label(label) == value
		}
		if matches {
			found = append(found, o.resource())
		}
	}
	return found
}

func (w *world) plan(r *reading, rsp *fnv1.RunFunctionResponse) []func() bool {
	desired := rsp.GetDesired().GetResources()
	writes := make([]func() bool, 0, len(desired)+4)
	for _, o := range r.observed {
		// One with no controller is forgotten, and not deleted.
		if desired[o.key] == nil && o.controller != "" {
			writes = append(writes, func() bool { return w.delete(r, o) })
		}
	}
	refs := make([]ref, 0, len(desired))
	for key, resource := range desired {
		o := wire.Object{Struct: resource.GetResource()}
		refs = append(refs, ref{key: key, apiVersion: o.Text("apiVersion"), kind: o.Kind(), name: o.Name()})
	}
	slices.SortFunc(refs, func(a, b ref) int { return strings.Compare(a.key, b.key) })
	writes = append(writes, func() bool {
		if !slices.Equal(refs, w.xr.refs) {
			w.updateComposite(func(xr *composite) { xr.refs, xr.generation = refs, xr.generation+1 })
		}
		return true
	})
	for _, i := range w.rand.Perm(len(refs)) {
		writes = append(writes, func() bool { return w.apply(r, refs[i], wire.Object{Struct: desired[refs[i].key].GetResource()}) })
	}
	var version int64
	return append(writes, func() bool {
		ok := w.writeStatus(wire.Object{Struct: rsp.GetDesired().GetComposite().GetResource()})
		if version = w.xr.version; ok {
			w.crossplane.requirements = maps.Clone(rsp.GetRequirements().GetResources())
		}
		return ok
	}, func() bool {
		w.crossplane.due = w.now.Add(rsp.GetMeta().GetTtl().AsDuration())
		return w.writeConditions(version, rsp.GetConditions())
	})
}
