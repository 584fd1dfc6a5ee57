package fn

import (
	"maps"
	"strings"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// desired is everything of ours that must exist, by key. Crossplane deletes the rest.
type desired map[string]wire.Object

func (d desired) keepOnly(keep func(key string) bool) {
	maps.DeleteFunc(d, func(key string, _ wire.Object) bool { return !keep(key) })
}

// put adds a typed object, and returns it in wire form.
func (p *pass) put(typed any) wire.Object {
	o, err := wire.From(typed)
	p.check(err)
	o.Delete("status")
	p.desired[o.Key()] = o
	return o
}

// onlyOver makes an apply conditional. A rendering is applied by nobody, so it stays clean.
func (p *pass) onlyOver(o, observed wire.Object) {
	if p.xr.stored() {
		o.OnlyOver(observed)
	}
}

// hold keeps objects, given as "Kind/name", as they are, unless something puts them.
func (p *pass) hold(kindsAndNames ...string) {
	for _, kindAndName := range kindsAndNames {
		kind, name, _ := strings.Cut(kindAndName, "/")
		p.holdKey(wire.Key(kind, name))
	}
}

func (p *pass) holdKey(key string) {
	if o := p.objects.get(key); o.Exists() && !o.Dying() && !p.desired[key].Exists() && p.composed(key) {
		p.desired[key] = o.Echo()
	}
}

func (p *pass) holdWhere(wanted func(wire.Object) bool) {
	for key, o := range p.objects.all {
		if wanted(o) {
			p.holdKey(key)
		}
	}
}

func (p *pass) holdAll() {
	for key := range p.objects.observed {
		p.holdKey(key)
	}
}

// composed reports whether an object is one that we composed, and does not just
// carry our labels, as environmentd's own objects do.
func (p *pass) composed(key string) bool {
	return p.objects.observed[key].Exists() || p.objects.strays[key].Annotation(wire.AnnotationKey) == key
}

// reclaimLeaks emits once each unwanted object that has fallen out of the refs.
// That puts it back in them, and the next pass deletes it.
func (p *pass) reclaimLeaks() {
	for key, o := range p.objects.strays {
		id, n := api.ParseGenerationName(o.Name())
		// A restore may yet bring the rest of a higher generation. Its Job holds nothing, and may hold an old go.
		unaccounted := n > p.record.Highest && o.Kind() != "Job" || n > 0 && id != p.in.Identity.ResourceID
		if p.desired[key].Exists() || unaccounted {
			continue
		}
		p.holdKey(key)
		if echo := p.desired[key]; echo.Exists() {
			echo.SetText(o.Text("metadata", "uid"), "metadata", "uid") // If the cache is behind, do not create it again.
		}
	}
}

// decorate lays spec.commonMetadata under each object's own.
func (p *pass) decorate() {
	var common api.Metadata
	if p.in.Spec.CommonMetadata != nil {
		common = *p.in.Spec.CommonMetadata
	}
	for key, o := range p.desired {
		if p.frozen {
			// The spec cannot say what to add, and leaving it out would remove it.
			observed := p.objects.get(key).Echo()
			common.Labels, common.Annotations = observed.Texts("metadata", "labels"), observed.Texts("metadata", "annotations")
			delete(common.Annotations, api.AnnotationReport)
		}
		o.Underlay(common.Labels, "metadata", "labels")
		o.Underlay(common.Annotations, "metadata", "annotations")
	}
}
