// Package wire reads and writes Kubernetes objects in the form in which
// Crossplane sends them, without converting more of them than is needed.
package wire

import (
	"maps"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
)

// Object is a Kubernetes object on the wire. The zero Object is an absent one,
// and every field of it reads as empty.
type Object struct{ Struct *structpb.Struct }

// Exists reports whether there is an object.
func (o Object) Exists() bool { return o.Struct != nil }

// Get returns the value at a path, or nil.
func (o Object) Get(path ...string) *structpb.Value {
	var v *structpb.Value
	s := o.Struct
	for _, name := range path {
		v = s.GetFields()[name]
		s = v.GetStructValue()
	}
	return v
}

// At returns the map at a path.
func (o Object) At(path ...string) Object { return Object{o.Get(path...).GetStructValue()} }

// Text returns the string at a path.
func (o Object) Text(path ...string) string { return o.Get(path...).GetStringValue() }

// Int returns the number at a path.
func (o Object) Int(path ...string) int64 { return int64(o.Get(path...).GetNumberValue()) }

// Kind returns the object's kind.
func (o Object) Kind() string { return o.Text("kind") }

// Name returns the object's name.
func (o Object) Name() string { return o.Text("metadata", "name") }

// AnnotationKey is where Crossplane writes an object's key.
const AnnotationKey = "crossplane.io/composition-resource-name"

// Key returns the object's key among composed resources.
func (o Object) Key() string { return Key(o.Kind(), o.Name()) }

// Key returns the one key that an object of this kind and name has, for ever:
// Crossplane deletes an object whose key changes.
func Key(kind, name string) string { return strings.ToLower(kind) + "-" + name }

// Label returns one of the object's labels.
func (o Object) Label(key string) string { return o.Text("metadata", "labels", key) }

// Annotation returns one of the object's annotations.
func (o Object) Annotation(key string) string { return o.Text("metadata", "annotations", key) }

// Dying reports whether the object is being deleted.
func (o Object) Dying() bool { return o.Text("metadata", "deletionTimestamp") != "" }

// Condition returns the object's status condition of that type.
func (o Object) Condition(conditionType string) Object {
	return o.Item("type", conditionType, "status", "conditions")
}

// Items returns the members of the list at a path.
func (o Object) Items(path ...string) []Object {
	values := o.Get(path...).GetListValue().GetValues()
	items := make([]Object, len(values))
	for i, v := range values {
		items[i] = Object{v.GetStructValue()}
	}
	return items
}

// Item returns the member of the list at a path whose field has that value.
func (o Object) Item(field, value string, path ...string) Object {
	for _, v := range o.Get(path...).GetListValue().GetValues() {
		if item := (Object{v.GetStructValue()}); item.Text(field) == value {
			return item
		}
	}
	return Object{}
}

// Controller returns the UID of the object's controller.
func (o Object) Controller() string {
	for _, v := range o.Get("metadata", "ownerReferences").GetListValue().GetValues() {
		if owner := (Object{v.GetStructValue()}); owner.Get("controller").GetBoolValue() {
			return owner.Text("uid")
		}
	}
	return ""
}

// Set puts a value at a path, making the maps on the way.
func (o Object) Set(v *structpb.Value, path ...string) {
	s := o.Struct
	for i, name := range path {
		if s.Fields == nil {
			s.Fields = map[string]*structpb.Value{}
		}
		if i == len(path)-1 {
			s.Fields[name] = v
			return
		}
		if s.GetFields()[name].GetStructValue() == nil {
			s.Fields[name] = NewMap()
		}
		s = s.GetFields()[name].GetStructValue()
	}
}

// SetText puts a string at a path.
func (o Object) SetText(text string, path ...string) { o.Set(NewText(text), path...) }

// Delete removes fields from the object's top level.
func (o Object) Delete(names ...string) {
	for _, name := range names {
		delete(o.Struct.GetFields(), name)
	}
}

// Without returns a view of the object that lacks one field.
func (o Object) Without(name string) Object {
	fields := maps.Clone(o.Struct.GetFields())
	delete(fields, name)
	return Object{&structpb.Struct{Fields: fields}}
}

// Texts returns a copy of the map of strings at a path.
func (o Object) Texts(path ...string) map[string]string {
	fields := o.At(path...).Struct.GetFields()
	texts := make(map[string]string, len(fields))
	for key, v := range fields {
		texts[key] = v.GetStringValue()
	}
	return texts
}

// Underlay adds to the map at a path the entries that it lacks.
func (o Object) Underlay(texts map[string]string, path ...string) {
	for key, text := range texts {
		if o.At(path...).Get(key) == nil {
			o.SetText(text, append(path[:len(path):len(path)], key)...)
		}
	}
}
