package main

import (
	"iter"
	"reflect"
	"strings"
)

const module = "github.com/function-materialize/function-materialize/"

// fieldsOf yields a struct's fields by JSON name, in the order of the source, with inlined structs flattened.
func fieldsOf(t reflect.Type) iter.Seq2[string, reflect.Type] {
	return func(yield func(string, reflect.Type) bool) {
		for field := range t.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case name == "" && field.Anonymous:
				for name, inlined := range fieldsOf(field.Type) {
					if !yield(name, inlined) {
						return
					}
				}
			case name != "" && name != "-" && !yield(name, field.Type):
				return
			}
		}
	}
}

// innermost returns what lies behind pointers and inside lists and maps.
func innermost(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	return t
}

func isOurStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && strings.HasPrefix(t.PkgPath(), module)
}
