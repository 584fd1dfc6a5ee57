package fn

import (
	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// objects are the instance's objects, by key.
type objects struct {
	// observed are those in the resource's refs. Crossplane deletes one that is not desired.
	observed map[string]wire.Object
	// strays were only looked up: refs are lost by kubectl replace and by stale passes.
	strays map[string]wire.Object
	// predecessor is one that an earlier resource of this name still controls.
	predecessor wire.Object
}

func (o *objects) get(key string) wire.Object {
	if object, ok := o.observed[key]; ok {
		return object
	}
	return o.strays[key]
}

func (o *objects) exists(key string) bool { return o.get(key).Exists() }

// all yields every object with its key.
func (o *objects) all(yield func(string, wire.Object) bool) {
	for _, set := range []map[string]wire.Object{o.observed, o.strays} {
		for key, object := range set {
			if !yield(key, object) {
				return
			}
		}
	}
}

// generationKinds are the kinds that generations and their Jobs are made of.
var generationKinds = []struct{ apiVersion, kind string }{
	{"v1", "ConfigMap"}, {"v1", "Service"}, {"apps/v1", "StatefulSet"}, {"batch/v1", "Job"},
}

// observe gathers the instance's objects. What other pipeline steps composed is none of ours.
func (p *pass) observe() {
	resources := p.req.GetObserved().GetResources()
	p.objects = objects{observed: make(map[string]wire.Object, len(resources)), strays: map[string]wire.Object{}}
	for key, resource := range resources {
		if o := (wire.Object{Struct: resource.GetResource()}); o.Key() == key && o.Label(api.LabelOrganizationName) == p.xr.Name {
			p.objects.observed[key] = o
		}
	}
	for _, k := range generationKinds {
		for _, o := range p.required.labelled(k.apiVersion, k.kind, p.xr.Namespace, api.LabelOrganizationName, p.xr.Name) {
			p.noteStray(o)
		}
	}
}

// find returns an object of a kind that is not looked up by label.
func (p *pass) find(apiVersion, kind, name string) wire.Object {
	key := wire.Key(kind, name)
	if !p.objects.exists(key) {
		if o := p.required.named(apiVersion, kind, p.xr.Namespace, name); o.Label(api.LabelOrganizationName) == p.xr.Name {
			p.noteStray(o)
		}
	}
	return p.objects.get(key)
}

func (p *pass) noteStray(o wire.Object) {
	key := o.Key()
	switch controller := o.Controller(); {
	case p.objects.exists(key):
	case controller == "" || controller == string(p.xr.UID):
		p.objects.strays[key] = o
	case o.Annotation(wire.AnnotationKey) == key && (!p.objects.predecessor.Exists() || key < p.objects.predecessor.Key()):
		p.objects.predecessor = o
	}
}
