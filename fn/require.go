package fn

import (
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/function-materialize/function-materialize/fn/wire"
)

// requirements are what a pass asks Crossplane to fetch. A pass asks where it
// needs something, and carries on as if it were absent when it has not arrived.
// Its outcome is then thrown away, and Crossplane calls again with the answers.
// In the steady state Crossplane sends them unasked, so one call is enough.
type requirements struct {
	req     *fnv1.RunFunctionRequest
	asked   fnv1.Requirements
	pending bool
}

// named returns one object. Its name is in the key, since Crossplane goes on
// sending an old answer under the same key.
func (r *requirements) named(apiVersion, kind, namespace, name string) wire.Object {
	items := r.fetch(wire.Key(kind, name), apiVersion, kind, namespace, &fnv1.ResourceSelector{Match: &fnv1.ResourceSelector_MatchName{MatchName: name}})
	if len(items) == 0 {
		return wire.Object{}
	}
	return items[0]
}

// labelled returns the objects with a label, in every namespace when none is given.
func (r *requirements) labelled(apiVersion, kind, namespace, label, value string) []wire.Object {
	match := &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: map[string]string{label: value}}}
	return r.fetch(strings.ToLower(kind)+"s:"+label+"="+value, apiVersion, kind, namespace, &fnv1.ResourceSelector{Match: match})
}

func (r *requirements) fetch(key, apiVersion, kind, namespace string, selector *fnv1.ResourceSelector) []wire.Object {
	selector.ApiVersion, selector.Kind = apiVersion, kind
	if namespace != "" {
		selector.Namespace = &namespace
	}
	if r.asked.Resources == nil {
		r.asked.Resources = map[string]*fnv1.ResourceSelector{}
	}
	r.asked.Resources[key] = selector

	answer, fetched := r.req.GetRequiredResources()[key]
	r.pending = r.pending || !fetched
	items := make([]wire.Object, len(answer.GetItems()))
	for i, item := range answer.GetItems() {
		items[i] = wire.Object{Struct: item.GetResource()}
	}
	return items
}

// served reports whether the cluster has a kind. It costs a second call on every
// pass that asks, so ask only while no object of the kind is observed.
func (r *requirements) served(apiVersion, kind string) bool {
	key := "schema:" + apiVersion + "/" + kind
	if r.asked.Schemas == nil {
		r.asked.Schemas = map[string]*fnv1.SchemaSelector{}
	}
	r.asked.Schemas[key] = &fnv1.SchemaSelector{ApiVersion: apiVersion, Kind: kind}

	schema, fetched := r.req.GetRequiredSchemas()[key]
	r.pending = r.pending || !fetched
	return !fetched || len(schema.GetOpenapiV3().GetFields()) > 0
}
