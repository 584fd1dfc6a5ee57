package plan

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/cli/preview"
)

// standstill returns the forecast of an instance that stays paused, and so as it is now. Its objects
// are cut down to the fields that some future sets, lest the API server's defaults show as removed.
func standstill(now *preview.Outcome, futures ...*preview.Outcome) forecast {
	for key, o := range now.Objects {
		var shapes []*structpb.Value
		for _, future := range futures {
			rename := renamer(now.Status.Record.Identity, serving(now).Number, serving(future).Number)
			if like := future.Objects[rename.Replace(key)]; like.Exists() {
				shapes = append(shapes, structpb.NewStructValue(like.Struct))
			}
		}
		now.Objects[key] = wire.Object{Struct: trim(structpb.NewStructValue(o.Struct), shapes).GetStructValue()}
	}
	return forecast{Outcome: now}
}

// trim returns a value without the fields that no shape has. With no shape, it stays whole.
func trim(v *structpb.Value, shapes []*structpb.Value) *structpb.Value {
	inside := func(part func(shape *structpb.Value) *structpb.Value) (parts []*structpb.Value) {
		for _, shape := range shapes {
			if p := part(shape); p != nil {
				parts = append(parts, p)
			}
		}
		return parts
	}
	switch {
	case len(shapes) == 0:
	case v.GetStructValue() != nil:
		kept := &structpb.Struct{Fields: map[string]*structpb.Value{}}
		for name, field := range v.GetStructValue().GetFields() {
			if like := inside(func(s *structpb.Value) *structpb.Value { return s.GetStructValue().GetFields()[name] }); len(like) > 0 {
				kept.Fields[name] = trim(field, like)
			}
		}
		return structpb.NewStructValue(kept)
	case v.GetListValue() != nil:
		kept := &structpb.ListValue{}
		for i, item := range v.GetListValue().GetValues() {
			kept.Values = append(kept.Values, trim(item, inside(func(s *structpb.Value) *structpb.Value { return counterpart(s.GetListValue().GetValues(), i, item) })))
		}
		return structpb.NewListValue(kept)
	}
	return v
}

// counterpart returns the item of a list that has another's name or, failing a name, its place. It may be nil.
func counterpart(list []*structpb.Value, place int, item *structpb.Value) *structpb.Value {
	name := func(v *structpb.Value) string { return wire.Object{Struct: v.GetStructValue()}.Text("name") }
	if place < len(list) && name(list[place]) == name(item) {
		return list[place]
	}
	if i := slices.IndexFunc(list, func(v *structpb.Value) bool { return name(v) == name(item) }); i >= 0 && name(item) != "" {
		return list[i]
	}
	return nil
}
