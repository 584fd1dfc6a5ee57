package fn

import (
	"strings"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// composeShared emits what belongs to the instance and to no generation.
func (p *pass) composeShared() {
	if p.frozen {
		p.holdWhere(func(o wire.Object) bool {
			_, n := api.ParseGenerationName(o.Name())
			return n == 0
		})
		return
	}
	for _, o := range p.in.Shared(p.record.Generations()) {
		// Crossplane may bind a Role only once it can read it, and applies in random order.
		kind := o.GetObjectKind().GroupVersionKind().Kind
		if kind == "RoleBinding" && p.xr.stored() && !p.objects.exists(wire.Key("Role", o.GetName())) {
			p.holdKey(wire.Key(kind, o.GetName()))
			continue
		}
		p.put(o)
	}
}

// checkOptionalAPIs refuses a spec that needs a kind which the cluster lacks.
// Composing one would fail every pass, and leaving it out would be silent.
func (p *pass) checkOptionalAPIs() {
	for _, need := range p.in.OptionalAPIs() {
		if !p.observesKind(need.Kind) && !p.required.served(need.APIVersion, need.Kind) {
			p.freeze(api.ReasonAPIMissing, "%s needs the kind %s of %s, which this cluster does not have. Install %s.", need.For, need.Kind, need.APIVersion, need.Provider)
		}
	}
}

func (p *pass) observesKind(kind string) bool {
	prefix := wire.Key(kind, "")
	for key := range p.objects.observed {
		if strings.HasPrefix(key, prefix) {
			return true
		}
	}
	return false
}
