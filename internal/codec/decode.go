package codec

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	vtstructpb "github.com/planetscale/vtprotobuf/types/known/structpb"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

// Field numbers, from run_function.proto and struct.proto.
const (
	requestObserved          = 2
	requestInput             = 4
	requestRequiredResources = 8
	stateComposite           = 1
	stateResources           = 2
	resourcesItems           = 1
	resourceObject           = 1
	structFields             = 1
	valueStruct              = 5
)

func decodeRequest(b []byte, req *fnv1.RunFunctionRequest) error {
	req.RequiredResources = map[string]*fnv1.Resources{}
	return decode(b, req, func(field protowire.Number, b []byte) (bool, error) {
		switch field {
		case requestObserved:
			req.Observed = &fnv1.State{Resources: map[string]*fnv1.Resource{}}
			return true, decodeState(b, req.GetObserved())
		case requestInput:
			req.Input = &structpb.Struct{}
			return true, (*vtstructpb.Struct)(req.GetInput()).UnmarshalVTUnsafe(b)
		case requestRequiredResources:
			return true, decodeEntry(b, req.GetRequiredResources(), decodeResources)
		}
		return false, nil
	})
}

func decodeState(b []byte, state *fnv1.State) error {
	return decode(b, state, func(field protowire.Number, b []byte) (_ bool, err error) {
		switch field {
		case stateComposite:
			state.Composite, err = decodeResource("", b)
			return true, err
		case stateResources:
			return true, decodeEntry(b, state.GetResources(), decodeResource)
		}
		return false, nil
	})
}

func decodeResources(_ string, b []byte) (*fnv1.Resources, error) {
	list := &fnv1.Resources{}
	return list, decodeField(b, list, resourcesItems, func(b []byte) error {
		item, err := decodeResource("", b)
		list.Items = append(list.Items, item)
		return err
	})
}

func decodeResource(_ string, b []byte) (*fnv1.Resource, error) {
	r := &fnv1.Resource{}
	return r, decodeField(b, r, resourceObject, func(b []byte) (err error) {
		r.Resource, err = decodeStruct(b, decodeObjectField)
		return err
	})
}

func decodeObjectField(name string, b []byte) (*structpb.Value, error) {
	if name != "metadata" {
		return decodeValue(b)
	}
	v := &structpb.Value{}
	return v, decodeField(b, v, valueStruct, func(b []byte) error {
		metadata, err := decodeStruct(b, decodeMetadataField)
		v.Kind = &structpb.Value_StructValue{StructValue: metadata}
		return err
	})
}

func decodeMetadataField(name string, b []byte) (*structpb.Value, error) {
	if name == "managedFields" {
		return nil, nil
	}
	return decodeValue(b)
}

func decodeStruct(b []byte, member func(string, []byte) (*structpb.Value, error)) (*structpb.Struct, error) {
	s := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	return s, decodeField(b, s, structFields, func(b []byte) error { return decodeEntry(b, s.GetFields(), member) })
}

func decodeValue(b []byte) (*structpb.Value, error) {
	v := &structpb.Value{}
	return v, (*vtstructpb.Value)(v).UnmarshalVTUnsafe(b)
}

// decodeEntry adds an entry to a map, unless its value decodes to nil.
func decodeEntry[T any](b []byte, into map[string]*T, decodeValue func(key string, b []byte) (*T, error)) error {
	var parts [3][]byte // The key is field 1, and the value field 2.
	if err := decode(b, nil, func(field protowire.Number, b []byte) (bool, error) {
		if int(field) < len(parts) {
			parts[field] = b
		}
		return true, nil
	}); err != nil {
		return err
	}
	key := string(parts[1])
	v, err := decodeValue(key, parts[2])
	if v != nil {
		into[key] = v
	}
	return err
}

func decodeField(b []byte, m proto.Message, wanted protowire.Number, take func([]byte) error) error {
	return decode(b, m, func(field protowire.Number, b []byte) (bool, error) {
		if field != wanted {
			return false, nil
		}
		return true, take(b)
	})
}

// decode offers take each field of a message that has a length. The rest go into m, the standard way.
func decode(b []byte, m proto.Message, take func(protowire.Number, []byte) (bool, error)) error {
	for len(b) > 0 {
		field, kind, length := protowire.ConsumeField(b)
		if length < 0 {
			return protowire.ParseError(length)
		}
		var taken bool
		var err error
		if kind == protowire.BytesType {
			_, _, tag := protowire.ConsumeTag(b)
			content, _ := protowire.ConsumeBytes(b[tag:])
			taken, err = take(field, content)
		}
		if !taken && m != nil {
			err = proto.UnmarshalOptions{Merge: true}.Unmarshal(b[:length], m)
		}
		if err != nil {
			return err
		}
		b = b[length:]
	}
	return nil
}
