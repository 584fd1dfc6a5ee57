package admission

import (
	"fmt"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/api"
	manifests "github.com/function-materialize/function-materialize/package"
)

// A version is one API version's schema, in each form that the API server's code wants.
type version struct {
	schema    *structuralschema.Structural
	validator validation.SchemaValidator
	rules     *rules
}

// versions returns a loader for each apiVersion. Parsing is slow and most runs need
// only one, so the XRD, whose layout is generated, is first cut into its list's items.
var versions = sync.OnceValue(func() map[string]func() (*version, error) {
	const field = "\n    "
	loaders := map[string]func() (*version, error){}
	_, list, _ := strings.Cut(string(manifests.XRD), "\n  versions:")
	for _, item := range strings.Split(list, "\n  - ")[1:] {
		item = field + item
		_, rest, _ := strings.Cut(item, field+"name: ")
		name, _, _ := strings.Cut(rest, "\n")
		loaders[api.Group+"/"+strings.TrimSpace(name)] = sync.OnceValues(func() (*version, error) { return newVersion(item) })
	}
	return loaders
})

func newVersion(text string) (*version, error) {
	var item struct {
		Schema extv1.CustomResourceValidation `json:"schema"`
	}
	if err := yaml.Unmarshal([]byte(text), &item); err != nil {
		return nil, fmt.Errorf("cannot read the XRD: %w", err)
	}
	external := item.Schema.OpenAPIV3Schema
	// Crossplane adds its own fields to the XRD's, and only a cluster knows them.
	external.Properties["spec"].Properties["crossplane"] = extv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	delete(external.Properties, "status")

	var props apiextensions.JSONSchemaProps
	if err := extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(external, &props, nil); err != nil {
		return nil, err
	}
	schema, err := structuralschema.NewStructural(&props)
	if err != nil {
		return nil, err
	}
	validator, _, err := validation.NewSchemaValidator(&props)
	return &version{schema: schema, validator: validator, rules: newRules(schema)}, err
}
