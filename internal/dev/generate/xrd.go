package main

import (
	"reflect"
	"slices"
	"strconv"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

// xrd has the fields of a CompositeResourceDefinition that we set.
type xrd struct {
	metav1.TypeMeta `json:",inline"`

	Metadata named   `json:"metadata"`
	Spec     xrdSpec `json:"spec"`
}

type named struct {
	Name string `json:"name"`
}

type xrdSpec struct {
	Group                 string                              `json:"group"`
	Names                 extv1.CustomResourceDefinitionNames `json:"names"`
	Scope                 extv1.ResourceScope                 `json:"scope"`
	DefaultCompositionRef named                               `json:"defaultCompositionRef"`
	Versions              []xrdVersion                        `json:"versions"`
}

type xrdVersion struct {
	Name                     string                                 `json:"name"`
	Served                   bool                                   `json:"served"`
	Referenceable            bool                                   `json:"referenceable"`
	AdditionalPrinterColumns []extv1.CustomResourceColumnDefinition `json:"additionalPrinterColumns"`
	Schema                   extv1.CustomResourceValidation         `json:"schema"`
}

// newXRD serves one schema as two versions. With no conversion webhook, a field
// that either lacked would be erased by a write through it.
func newXRD(crd *extv1.CustomResourceDefinition) xrd {
	v1 := schemaOf(crd).DeepCopy()
	edit(v1, "spec", func(spec *extv1.JSONSchemaProps) {
		trimDescriptions(spec, reflect.TypeFor[api.Spec]())
		walk(spec, acceptNulls)
	})
	edit(v1, "status", func(status *extv1.JSONSchemaProps) {
		// Crossplane supplies the conditions' schema, and writes them with no other field.
		delete(status.Properties, "conditions")
		walk(status, func(s *extv1.JSONSchemaProps) { s.Required = nil })
	})

	v1alpha1 := v1.DeepCopy()
	edit(v1alpha1, "spec", func(spec *extv1.JSONSchemaProps) {
		edit(spec, "requestRollout", func(s *extv1.JSONSchemaProps) {
			s.Default, s.Nullable = &extv1.JSON{Raw: []byte(strconv.Quote(api.NilUUID))}, false
		})
	})

	version := func(name string, schema *extv1.JSONSchemaProps) xrdVersion {
		return xrdVersion{
			Name:                     name,
			Served:                   true,
			Referenceable:            name == api.Version,
			AdditionalPrinterColumns: crd.Spec.Versions[0].AdditionalPrinterColumns,
			Schema:                   extv1.CustomResourceValidation{OpenAPIV3Schema: schema},
		}
	}
	return xrd{
		TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.crossplane.io/v2", Kind: "CompositeResourceDefinition"},
		Metadata: named{crd.Name},
		Spec: xrdSpec{
			Group:                 crd.Spec.Group,
			Names:                 crd.Spec.Names,
			Scope:                 crd.Spec.Scope,
			DefaultCompositionRef: named{"materialize"},
			Versions:              []xrdVersion{version(api.Version, v1), version("v1alpha1", v1alpha1)},
		},
	}
}

// acceptNulls lets optional fields be null, as Terraform and Helm write them. A
// field with a default or an enum stays as it is: the API server then drops the
// null, whereas a kept one would go without its default and match no enum value.
func acceptNulls(s *extv1.JSONSchemaProps) {
	for name := range s.Properties {
		edit(s, name, func(field *extv1.JSONSchemaProps) {
			field.Nullable = field.Default == nil && len(field.Enum) == 0 && !slices.Contains(s.Required, name)
		})
	}
}

// trimDescriptions drops what Kubernetes says of its own types. With that, the
// XRD would not fit the annotation in which kubectl apply keeps a copy.
func trimDescriptions(s *extv1.JSONSchemaProps, t reflect.Type) {
	if t = innermost(t); !isOurStruct(t) {
		description := s.Description
		walk(s, func(s *extv1.JSONSchemaProps) { s.Description = "" })
		s.Description = description
		return
	}
	s = innermostSchema(s)
	for name, fieldType := range fieldsOf(t) {
		edit(s, name, func(field *extv1.JSONSchemaProps) { trimDescriptions(field, fieldType) })
	}
}

// walk visits a schema and every schema below it.
func walk(s *extv1.JSONSchemaProps, visit func(*extv1.JSONSchemaProps)) {
	visit(s)
	for name := range s.Properties {
		edit(s, name, func(field *extv1.JSONSchemaProps) { walk(field, visit) })
	}
	if element := elementOf(s); element != nil {
		walk(element, visit)
	}
}

// elementOf returns the schema of a list's items or of a map's values, else nil.
func elementOf(s *extv1.JSONSchemaProps) *extv1.JSONSchemaProps {
	switch {
	case s.Items != nil:
		return s.Items.Schema
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema
	}
	return nil
}

func innermostSchema(s *extv1.JSONSchemaProps) *extv1.JSONSchemaProps {
	for elementOf(s) != nil {
		s = elementOf(s)
	}
	return s
}

func edit(s *extv1.JSONSchemaProps, name string, change func(*extv1.JSONSchemaProps)) {
	if field, ok := s.Properties[name]; ok {
		change(&field)
		s.Properties[name] = field
	}
}
