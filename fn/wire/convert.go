package wire

import (
	"encoding/json"
	"fmt"

	"google.golang.org/protobuf/types/known/structpb"
	k8sjson "sigs.k8s.io/json"
)

// From returns a typed value in wire form. The SDK's own conversion keeps zero
// values that we must not own, and drops the empty selectors that we need.
func From(typed any) (Object, error) {
	text, err := json.Marshal(typed)
	if err != nil {
		return Object{}, fmt.Errorf("cannot encode %T: %w", typed, err)
	}
	v, err := Parse(text)
	return Object{v.GetStructValue()}, err
}

// Parse returns JSON in wire form.
func Parse(text []byte) (*structpb.Value, error) {
	var plain any
	if err := json.Unmarshal(text, &plain); err != nil {
		return nil, fmt.Errorf("cannot parse JSON: %w", err)
	}
	return structpb.NewValue(plain)
}

// JSON returns the object as JSON with sorted keys.
func (o Object) JSON() ([]byte, error) { return json.Marshal(o.Struct.AsMap()) }

// Into fills a typed value, ignoring the fields that it does not have.
func (o Object) Into(typed any) error {
	text, err := o.JSON()
	if err != nil {
		return err
	}
	return k8sjson.UnmarshalCaseSensitivePreserveInts(text, typed)
}
