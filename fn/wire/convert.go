package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/types/known/structpb"
	k8sjson "sigs.k8s.io/json"
)

// Conversions are most of a call's work, so they go between JSON tokens and wire
// values directly, with no tree of interfaces between.
type converter struct {
	text bytes.Buffer
	// source is what is being parsed. Strings without escapes are slices of it.
	source  string
	decoder jsontext.Decoder
	encoder jsontext.Encoder
}

var converters = sync.Pool{New: func() any { return &converter{} }}

// Both sides are maps, so looking for repeated names would only cost time.
var unchecked = jsontext.AllowDuplicateNames(true)

func convert[T any](use func(*converter) (T, error)) (T, error) {
	c, _ := converters.Get().(*converter)
	defer converters.Put(c)
	c.text.Reset()
	return use(c)
}

// From returns a typed value in wire form. The SDK's own conversion keeps zero
// values that we must not own, and drops the empty selectors that we need.
func From(typed any) (Object, error) {
	v, err := convert(func(c *converter) (*structpb.Value, error) {
		if err := json.NewEncoder(&c.text).Encode(typed); err != nil {
			return nil, fmt.Errorf("cannot encode %T: %w", typed, err)
		}
		return c.parse()
	})
	return Object{v.GetStructValue()}, err
}

// Parse returns JSON in wire form.
func Parse[Text ~string | ~[]byte](text Text) (*structpb.Value, error) {
	return convert(func(c *converter) (*structpb.Value, error) {
		c.text.WriteString(string(text))
		return c.parse()
	})
}

// JSON returns the object as JSON with sorted keys.
func (o Object) JSON() ([]byte, error) {
	return convert(func(c *converter) ([]byte, error) {
		err := c.print(o)
		return bytes.Clone(bytes.TrimSpace(c.text.Bytes())), err
	})
}

// Into fills a typed value, ignoring the fields that it does not have.
func (o Object) Into(typed any) error {
	text, err := o.JSON()
	if err != nil {
		return err
	}
	return k8sjson.UnmarshalCaseSensitivePreserveInts(text, typed)
}

func (c *converter) parse() (*structpb.Value, error) {
	c.source = c.text.String()
	c.decoder.Reset(&c.text, unchecked)
	v, err := c.read()
	if err != nil {
		return nil, fmt.Errorf("cannot parse JSON: %w", err)
	}
	return v, nil
}

func (c *converter) read() (*structpb.Value, error) {
	if c.decoder.PeekKind() == '"' {
		text, err := c.readText()
		return NewText(text), err
	}
	token, err := c.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '0':
		return structpb.NewNumberValue(token.Float()), nil
	case 't', 'f':
		return structpb.NewBoolValue(token.Bool()), nil
	case '{':
		return c.readMap()
	case '[':
		return c.readList()
	}
	return structpb.NewNullValue(), nil
}

func (c *converter) readText() (string, error) {
	quoted, err := c.decoder.ReadValue()
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(quoted, '\\') >= 0 {
		text, err := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted)
		return string(text), err
	}
	end := int(c.decoder.InputOffset())
	return c.source[end-len(quoted)+1 : end-1], nil
}

func (c *converter) readMap() (*structpb.Value, error) {
	v := NewMap()
	for fields := v.GetStructValue().GetFields(); c.decoder.PeekKind() != '}'; {
		name, err := c.readText()
		if err != nil {
			return nil, err
		}
		if fields[name], err = c.read(); err != nil {
			return nil, err
		}
	}
	_, err := c.decoder.ReadToken()
	return v, err
}

func (c *converter) readList() (*structpb.Value, error) {
	list := &structpb.ListValue{}
	for c.decoder.PeekKind() != ']' {
		item, err := c.read()
		if err != nil {
			return nil, err
		}
		list.Values = append(list.Values, item)
	}
	_, err := c.decoder.ReadToken()
	return structpb.NewListValue(list), err
}

func (c *converter) print(o Object) error {
	c.encoder.Reset(&c.text, unchecked)
	return c.writeMap(o.Struct.GetFields())
}

func (c *converter) write(v *structpb.Value) error {
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		return c.encoder.WriteToken(jsontext.String(kind.StringValue))
	case *structpb.Value_NumberValue:
		return c.encoder.WriteToken(jsontext.Float(kind.NumberValue))
	case *structpb.Value_BoolValue:
		return c.encoder.WriteToken(jsontext.Bool(kind.BoolValue))
	case *structpb.Value_StructValue:
		return c.writeMap(kind.StructValue.GetFields())
	case *structpb.Value_ListValue:
		return c.writeList(kind.ListValue.GetValues())
	}
	return c.encoder.WriteToken(jsontext.Null)
}

func (c *converter) writeMap(fields map[string]*structpb.Value) error {
	err := c.encoder.WriteToken(jsontext.ObjectStart)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		err = cmp.Or(err, c.encoder.WriteToken(jsontext.String(name)), c.write(fields[name]))
	}
	return cmp.Or(err, c.encoder.WriteToken(jsontext.ObjectEnd))
}

func (c *converter) writeList(items []*structpb.Value) error {
	err := c.encoder.WriteToken(jsontext.ArrayStart)
	for _, item := range items {
		err = cmp.Or(err, c.write(item))
	}
	return cmp.Or(err, c.encoder.WriteToken(jsontext.ArrayEnd))
}
