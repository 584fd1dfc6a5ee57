package wire

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
)

// Covers reports whether a value has all that another has, and differs from it
// only by further fields in its maps, as an object with its defaults filled in does.
func Covers(have, want *structpb.Value) bool {
	switch want.GetKind().(type) {
	case *structpb.Value_StructValue:
		for name, v := range want.GetStructValue().GetFields() {
			if !Covers(have.GetStructValue().GetFields()[name], v) {
				return false
			}
		}
		return true
	case *structpb.Value_ListValue:
		return slices.EqualFunc(have.GetListValue().GetValues(), want.GetListValue().GetValues(), Covers)
	}
	return have.GetStructValue() == nil && have.GetListValue() == nil && have.AsInterface() == want.AsInterface()
}
