package simulation

import (
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/function-materialize/function-materialize/fn/wire"
)

// The model stays in wire form and shares what it does not change. Converting,
// copying or comparing by reflection would cost more than the function does.

type fields map[string]*structpb.Value

func (f fields) value() *structpb.Value { return structpb.NewStructValue(&structpb.Struct{Fields: f}) }

func text(s string) *structpb.Value { return structpb.NewStringValue(s) }

func number(n int64) *structpb.Value { return structpb.NewNumberValue(float64(n)) }

func list(values ...*structpb.Value) *structpb.Value {
	return structpb.NewListValue(&structpb.ListValue{Values: values})
}

// scalars returns the members of a list that holds no objects.
func scalars(o wire.Object, path ...string) []*structpb.Value {
	return o.Get(path...).GetListValue().GetValues()
}

// trueCondition returns a status with one condition.
func trueCondition(conditionType string) fields {
	return fields{"conditions": list(fields{"type": text(conditionType), "status": text("True")}.value())}
}

// with returns a copy of o that has another value at a path, or none for nil.
func with(o wire.Object, v *structpb.Value, path ...string) wire.Object {
	changed := fields{}
	maps.Copy(changed, o.Struct.GetFields())
	if len(path) > 1 {
		v = structpb.NewStructValue(with(o.At(path[0]), v, path[1:]...).Struct)
	}
	if changed[path[0]] = v; v == nil {
		delete(changed, path[0])
	}
	return wire.Object{Struct: &structpb.Struct{Fields: changed}}
}

// flag returns the last value of a container's flag.
func flag(container wire.Object, name string) (value string) {
	for _, arg := range scalars(container, "args") {
		if v, ok := strings.CutPrefix(arg.GetStringValue(), name); ok && strings.HasPrefix(v, "=") {
			value = v[1:]
		}
	}
	return value
}

func equal(a, b *structpb.Value) bool {
	if a == b {
		return true
	}
	switch kind := a.GetKind().(type) {
	case *structpb.Value_StructValue:
		return b.GetStructValue() != nil && maps.EqualFunc(kind.StructValue.GetFields(), b.GetStructValue().GetFields(), equal)
	case *structpb.Value_ListValue:
		return b.GetListValue() != nil && slices.EqualFunc(kind.ListValue.GetValues(), b.GetListValue().GetValues(), equal)
	case *structpb.Value_StringValue:
		other, ok := b.GetKind().(*structpb.Value_StringValue)
		return ok && kind.StringValue == other.StringValue
	default:
		return a.AsInterface() == b.AsInterface()
	}
}

// equalExcept compares two maps apart from some keys.
func equalExcept(a, b wire.Object, ignored ...string) bool {
	for key, v := range a.Struct.GetFields() {
		if !slices.Contains(ignored, key) && !equal(v, b.Get(key)) {
			return false
		}
	}
	for key := range b.Struct.GetFields() {
		if a.Get(key) == nil && !slices.Contains(ignored, key) {
			return false
		}
	}
	return true
}

// eachText calls f with every string in v.
func eachText(v *structpb.Value, f func(string)) {
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		f(kind.StringValue)
	case *structpb.Value_StructValue:
		for _, field := range kind.StructValue.GetFields() {
			eachText(field, f)
		}
	case *structpb.Value_ListValue:
		for _, item := range kind.ListValue.GetValues() {
			eachText(item, f)
		}
	}
}

func mustWire(typed any) wire.Object {
	o, err := wire.From(typed)
	if err != nil {
		panic(err)
	}
	return o
}
