package wire

import (
	"google.golang.org/protobuf/types/known/structpb"
)

// A call makes thousands of values. structpb's constructors allocate each part
// of one by itself; these allocate the parts together.

// NewText returns a string value.
func NewText(text string) *structpb.Value {
	parts := &struct {
		value structpb.Value
		kind  structpb.Value_StringValue
	}{}
	parts.kind.StringValue, parts.value.Kind = text, &parts.kind
	return &parts.value
}

// NewMap returns an empty map value.
func NewMap() *structpb.Value {
	parts := &struct {
		value  structpb.Value
		kind   structpb.Value_StructValue
		fields structpb.Struct
	}{}
	parts.fields.Fields, parts.kind.StructValue, parts.value.Kind = map[string]*structpb.Value{}, &parts.fields, &parts.kind
	return &parts.value
}
