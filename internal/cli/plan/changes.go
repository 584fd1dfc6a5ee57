package plan

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/cli/preview"
)

// changes returns how one outcome's objects differ from another's. The old generation's
// objects are compared with the new one's under the new names, so the diff shows only what matters.
func changes(from, to *preview.Outcome) ([]Change, error) {
	rename := renamer(to.Status.Record.Identity, serving(from).Number, serving(to).Number)
	before := map[string]wire.Object{}
	for key, o := range shown(from) {
		before[rename.Replace(key)] = o
	}
	// All of a first or a waking generation is too much to read, and render prints it.
	starting := serving(from).Number == 0 || from.Status.Record.Hibernated

	var all []Change
	for key, o := range shown(to) {
		old := before[key]
		delete(before, key)
		if proto.Equal(old.Struct, o.Struct) {
			continue
		}
		change := Change{Action: action(old, o), Kind: o.Kind(), Name: o.Name()}
		old, oldErr := renumbered(old, rename)
		o, err := renumbered(o, strings.NewReplacer())
		if err := errors.Join(oldErr, err); err != nil {
			return nil, err
		}
		if proto.Equal(old.Struct, o.Struct) {
			continue
		}
		if o.Kind() != "Secret" && (change.Action != Create || !starting) {
			change.Diff = fieldDiff(old, o)
		}
		all = append(all, change)
	}
	for _, o := range before {
		all = append(all, Change{Action: Delete, Kind: o.Kind(), Name: o.Name()})
	}
	for _, name := range to.Jobs {
		if !slices.Contains(from.Jobs, name) {
			all = append(all, Change{Action: Run, Kind: "Job", Name: name})
		}
	}
	slices.SortFunc(all, func(a, b Change) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return all, nil
}

func action(old, next wire.Object) Action {
	switch {
	case !old.Exists():
		return Create
	case old.Name() != next.Name():
		return Replace
	}
	return Update
}

// renamer gives the objects that one generation runs on the names of another's.
func renamer(id api.Identity, old, next int64) *strings.Replacer {
	var pairs []string
	for _, name := range []func(int64) string{id.Environmentd, id.PersistPubsub, id.Listeners} {
		pairs = append(pairs, name(old), name(next))
	}
	return strings.NewReplacer(pairs...)
}

// shown returns an outcome's objects without the machinery of rollouts: a waiting
// candidate, Jobs and their Role, snapshots and the backend pin.
func shown(out *preview.Outcome) map[string]wire.Object {
	id, number := out.Status.Record.Identity, serving(out).Number
	machinery := []string{wire.Key("ConfigMap", id.Snapshot(number)), wire.Key("Secret", id.BackendPin()), wire.Key("Role", id.Handoff())}
	objects := map[string]wire.Object{}
	for key, o := range out.Objects {
		if _, n := api.ParseGenerationName(o.Name()); (n == 0 || n == number) && o.Kind() != "Job" && !slices.Contains(machinery, key) {
			objects[key] = o
		}
	}
	return objects
}

// renumbered returns an object with another generation's names, and without the annotations that give its own.
func renumbered(o wire.Object, rename *strings.Replacer) (wire.Object, error) {
	text, err := o.JSON()
	if err != nil {
		return wire.Object{}, err
	}
	v, err := wire.Parse(rename.Replace(string(text)))
	o = wire.Object{Struct: v.GetStructValue()}
	o.At("metadata", "annotations").Delete(api.AnnotationOrigin, api.AnnotationGeneration)
	o.At("spec", "template", "metadata", "annotations").Delete(api.AnnotationGeneration)
	return o, err
}
