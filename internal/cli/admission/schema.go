package admission

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
)

// A version is one API version's schema, in each form that the API server's code wants.
type version struct {
	schema    *structuralschema.Structural
	validator validation.SchemaValidator
	rules     *rules
}

// schemas holds the XRD's schemas by apiVersion, as make generate writes them.
//
//go:embed zz_generated.schemas.json
var schemas []byte

// versions returns a loader for each apiVersion, since most runs need only one.
var versions = sync.OnceValues(func() (map[string]func() (*version, error), error) {
	var texts map[string]json.RawMessage
	err := json.Unmarshal(schemas, &texts)
	loaders := map[string]func() (*version, error){}
	for apiVersion, text := range texts {
		loaders[apiVersion] = sync.OnceValues(func() (*version, error) { return newVersion(text) })
	}
	return loaders, err
})

func versionOf(apiVersion string) (*version, error) {
	loaders, err := versions()
	if err != nil {
		return nil, err
	}
	load, ok := loaders[apiVersion]
	if !ok {
		return nil, fmt.Errorf("apiVersion is %q, and must be %s", apiVersion, strings.Join(slices.Sorted(maps.Keys(loaders)), " or "))
	}
	return load()
}

func newVersion(text []byte) (*version, error) {
	external := &extv1.JSONSchemaProps{}
	if err := json.Unmarshal(text, external); err != nil {
		return nil, err
	}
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
