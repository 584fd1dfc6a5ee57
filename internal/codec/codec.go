// Package codec puts a function's messages on and off the wire.
//
// Nearly all of a request is Kubernetes objects as protobuf Structs, which the
// standard codec handles by reflection, and half of that is managedFields. This
// one hands Structs to generated code, and leaves managedFields out.
package codec

import (
	"fmt"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	vtstructpb "github.com/planetscale/vtprotobuf/types/known/structpb"
	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/types/known/structpb"
)

// New returns a gRPC codec that differs from the standard one only in speed, and in
// that observed and required resources arrive without metadata.managedFields.
func New() encoding.CodecV2 { return codec{encoding.GetCodecV2(grpcproto.Name)} }

type codec struct{ encoding.CodecV2 }

func (c codec) Unmarshal(data mem.BufferSlice, v any) error {
	req, ok := v.(*fnv1.RunFunctionRequest)
	if !ok {
		return c.CodecV2.Unmarshal(data, v)
	}
	// The request's strings point into this copy, so it must not come from a pool.
	if err := decodeRequest(data.Materialize(), req); err != nil {
		return fmt.Errorf("cannot decode the request: %w", err)
	}
	return nil
}

// Marshal consumes a response: its desired resources are left in encoded form.
func (c codec) Marshal(v any) (mem.BufferSlice, error) {
	if rsp, ok := v.(*fnv1.RunFunctionResponse); ok {
		if err := encodeObjects(rsp.GetDesired()); err != nil {
			return nil, fmt.Errorf("cannot encode the response: %w", err)
		}
	}
	return c.CodecV2.Marshal(v)
}

// encodeObjects turns each object's fields into unknown ones, which protobuf writes out as they are.
func encodeObjects(state *fnv1.State) error {
	for _, r := range state.GetResources() {
		if r.GetResource() == nil {
			continue
		}
		encoded, err := (*vtstructpb.Struct)(r.GetResource()).MarshalVT()
		if err != nil {
			return err
		}
		r.Resource = &structpb.Struct{}
		r.Resource.ProtoReflect().SetUnknown(encoded)
	}
	return nil
}
