package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/function-materialize/function-materialize/api"
)

const resourceIntroduction = "# The Materialize resource\n\n" +
	"`kind: Materialize`, with `apiVersion: materialize.cloud/v1` or `materialize.cloud/v1alpha1`; `mzs` for short. It is namespaced.\n" +
	"Both versions have the same fields, and `v1alpha1` defaults `requestRollout` to the nil UUID. `null` is the same as leaving a field out.\n" +
	"`spec.crossplane` belongs to Crossplane. `kubectl explain mzs` gives the same text.\n"

// resourceReference has a section for each of our structs, in the order in which a reader meets them.
func resourceReference(root *extv1.JSONSchemaProps) string {
	var page strings.Builder
	fmt.Fprintf(&page, "<!-- %s -->\n\n%s", notice, resourceIntroduction)

	described := map[reflect.Type]bool{}
	var describe func(reflect.Type, extv1.JSONSchemaProps)
	describe = func(t reflect.Type, s extv1.JSONSchemaProps) {
		if t, s = innermost(t), *innermostSchema(&s); !isOurStruct(t) || described[t] {
			return
		}
		described[t] = true
		fmt.Fprintf(&page, "\n## %s\n\n| Field | Type | Default | Meaning |\n|---|---|---|---|\n", t.Name())
		for name, fieldType := range fieldsOf(t) {
			field, fallback := s.Properties[name], ""
			if field.Default != nil {
				fallback = code(strings.Trim(string(field.Default.Raw), `"`))
			} else if slices.Contains(s.Required, name) {
				fallback = "Required"
			}
			page.WriteString(row(code(name), typeName(fieldType, &field, ""), fallback, meaning(&field)))
		}
		for name, fieldType := range fieldsOf(t) {
			describe(fieldType, s.Properties[name])
		}
	}
	describe(reflect.TypeFor[api.Spec](), root.Properties["spec"])
	describe(reflect.TypeFor[api.Status](), root.Properties["status"])
	return page.String()
}

// typeName links our structs to their sections on a page.
func typeName(t reflect.Type, s *extv1.JSONSchemaProps, page string) string {
	switch element := elementOf(s); {
	case t.Kind() == reflect.Pointer:
		return typeName(t.Elem(), s, page)
	case t.Kind() == reflect.Slice && element != nil:
		return "list of " + typeName(t.Elem(), element, page)
	case t.Kind() == reflect.Map && element != nil:
		return "map of " + typeName(t.Elem(), element, page)
	case isOurStruct(t) && t.PkgPath() == reflect.TypeFor[api.Spec]().PkgPath():
		return fmt.Sprintf("[%s](%s#%s)", t.Name(), page, strings.ToLower(t.Name()))
	case t.Kind() == reflect.Struct && strings.HasPrefix(t.PkgPath(), "k8s.io/api/"):
		return "Kubernetes " + t.Name()
	case t == reflect.TypeFor[api.Duration](), t == reflect.TypeFor[api.UUID]():
		return t.Name()
	case s.Format == "date-time":
		return "time"
	case s.XIntOrString:
		return "number or string"
	case t.Kind() == reflect.Slice:
		return "list"
	case s.Type == "":
		return "any"
	}
	return s.Type
}

func meaning(s *extv1.JSONSchemaProps) string {
	text := s.Description
	if len(s.Enum) > 0 {
		values := make([]string, len(s.Enum))
		for i, value := range s.Enum {
			values[i] = code(strings.Trim(string(value.Raw), `"`))
		}
		text += " One of " + strings.Join(values, ", ") + "."
	}
	for _, limit := range []*int64{s.MaxItems, s.MaxProperties} {
		if limit != nil {
			text += fmt.Sprintf(" At most %d.", *limit)
		}
	}
	return strings.NewReplacer("<", "&lt;", "*", `\*`).Replace(strings.Join(strings.Fields(text), " "))
}

func code(text string) string { return "`" + text + "`" }

func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}
