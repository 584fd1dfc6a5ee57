package admission

import (
	"fmt"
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

// loadVersions returns a loader for each apiVersion, since most runs need only one.
var loadVersions = sync.OnceValues(func() (map[string]func() (*version, error), error) {
	var xrd struct {
		Spec struct {
			Versions []struct {
				Name   string                         `json:"name"`
				Schema extv1.CustomResourceValidation `json:"schema"`
			} `json:"versions"`
		} `json:"spec"`
	}
	if err := yaml.Unmarshal(manifests.XRD, &xrd); err != nil {
		return nil, fmt.Errorf("cannot read the XRD: %w", err)
	}
	versions := map[string]func() (*version, error){}
	for _, v := range xrd.Spec.Versions {
		versions[api.Group+"/"+v.Name] = sync.OnceValues(func() (*version, error) { return newVersion(v.Schema.OpenAPIV3Schema) })
	}
	return versions, nil
})

func newVersion(external *extv1.JSONSchemaProps) (*version, error) {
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
