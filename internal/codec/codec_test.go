package codec_test

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"github.com/function-materialize/function-materialize/internal/codec"
)

var names = rapid.SampledFrom([]string{"", "metadata", "managedFields", "spec", "é"})

func values(depth int) *rapid.Generator[*structpb.Value] {
	kinds := []*rapid.Generator[*structpb.Value]{
		rapid.Map(rapid.String(), structpb.NewStringValue),
		rapid.Map(rapid.Float64(), structpb.NewNumberValue),
		rapid.Map(rapid.Bool(), structpb.NewBoolValue),
		rapid.Just(structpb.NewNullValue()),
	}
	if depth > 0 {
		list := rapid.Map(rapid.SliceOfN(values(depth-1), 0, 3), func(items []*structpb.Value) *structpb.Value {
			return structpb.NewListValue(&structpb.ListValue{Values: items})
		})
		kinds = append([]*rapid.Generator[*structpb.Value]{rapid.Map(objects(depth-1), structpb.NewStructValue), list}, kinds...)
	}
	return rapid.OneOf(kinds...)
}

func objects(depth int) *rapid.Generator[*structpb.Struct] {
	return rapid.Map(rapid.MapOfN(names, values(depth), 0, 4), func(fields map[string]*structpb.Value) *structpb.Struct {
		return &structpb.Struct{Fields: fields}
	})
}

var (
	optionalObjects = rapid.OneOf(objects(2), rapid.Just[*structpb.Struct](nil))
	resources       = rapid.Custom(func(t *rapid.T) *fnv1.Resource {
		return &fnv1.Resource{
			Resource:          optionalObjects.Draw(t, "object"),
			ConnectionDetails: rapid.MapOfN(names, rapid.SliceOfN(rapid.Byte(), 1, 3), 0, 1).Draw(t, "details"),
			Ready:             fnv1.Ready(rapid.Int32Range(0, 2).Draw(t, "ready")),
		}
	})
	states = rapid.Custom(func(t *rapid.T) *fnv1.State {
		return &fnv1.State{Composite: resources.Draw(t, "composite"), Resources: rapid.MapOfN(names, resources, 0, 3).Draw(t, "resources")}
	})
	lists    = rapid.Map(rapid.SliceOfN(resources, 0, 2), func(items []*fnv1.Resource) *fnv1.Resources { return &fnv1.Resources{Items: items} })
	requests = rapid.Custom(func(t *rapid.T) *fnv1.RunFunctionRequest {
		return &fnv1.RunFunctionRequest{
			Meta:              &fnv1.RequestMeta{Tag: names.Draw(t, "tag")},
			Observed:          states.Draw(t, "observed"),
			Desired:           states.Draw(t, "desired"),
			Input:             optionalObjects.Draw(t, "input"),
			Context:           optionalObjects.Draw(t, "context"),
			RequiredResources: rapid.MapOfN(names, lists, 0, 2).Draw(t, "required"),
			RequiredSchemas:   map[string]*fnv1.Schema{"kind": {OpenapiV3: optionalObjects.Draw(t, "schema")}},
		}
	})
)

func must(t *rapid.T, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func TestRequestLosesOnlyManagedFields(t *testing.T) {
	dropped := 0
	drop := func(r *fnv1.Resource) {
		metadata := r.GetResource().GetFields()["metadata"].GetStructValue().GetFields()
		if metadata["managedFields"] != nil {
			dropped++
		}
		delete(metadata, "managedFields")
	}
	rapid.Check(t, func(t *rapid.T) {
		want := proto.CloneOf(requests.Draw(t, "request"))
		encoded, err := proto.Marshal(want)
		must(t, err)
		got := &fnv1.RunFunctionRequest{}
		must(t, codec.New().Unmarshal(mem.BufferSlice{mem.SliceBuffer(encoded)}, got))
		clear(encoded) // gRPC reuses its buffers.

		drop(want.GetObserved().GetComposite())
		for _, r := range want.GetObserved().GetResources() {
			drop(r)
		}
		for _, list := range want.GetRequiredResources() {
			for _, r := range list.GetItems() {
				drop(r)
			}
		}
		if !proto.Equal(want, got) {
			t.Fatalf("-want +got:\n%s", cmp.Diff(want, got, protocmp.Transform()))
		}
	})
	if dropped == 0 {
		t.Error("No request had managedFields")
	}
}

func TestTruncatedRequestIsRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		encoded, err := proto.Marshal(requests.Draw(t, "request"))
		must(t, err)
		encoded = encoded[:rapid.IntRange(0, len(encoded)).Draw(t, "length")]
		want := proto.Unmarshal(encoded, &fnv1.RunFunctionRequest{})
		got := codec.New().Unmarshal(mem.BufferSlice{mem.SliceBuffer(encoded)}, &fnv1.RunFunctionRequest{})
		if (want == nil) != (got == nil) {
			t.Fatalf("Got %v, and the standard codec %v", got, want)
		}
	})
}

func TestResponseArrivesWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := &fnv1.RunFunctionResponse{Desired: states.Draw(t, "desired"), Context: optionalObjects.Draw(t, "context")}
		encoded, err := codec.New().Marshal(proto.CloneOf(want))
		must(t, err)
		got := &fnv1.RunFunctionResponse{}
		must(t, proto.Unmarshal(encoded.Materialize(), got))
		if !proto.Equal(want, got) {
			t.Fatalf("-want +got:\n%s", cmp.Diff(want, got, protocmp.Transform()))
		}
	})
}
