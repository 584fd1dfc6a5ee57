package main

import (
	"encoding/json"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// writeAdmissionSchemas writes what the plugin checks manifests against, by apiVersion.
// It is the XRD's own schema, in a form that takes a fraction of the time to read.
func writeAdmissionSchemas(path string, definition xrd) error {
	schemas := map[string]*extv1.JSONSchemaProps{}
	for _, version := range definition.Spec.Versions {
		schema := version.Schema.OpenAPIV3Schema.DeepCopy()
		delete(schema.Properties, "status")
		walk(schema, func(s *extv1.JSONSchemaProps) { s.Description = "" })
		// Crossplane adds its own fields to the XRD's, and only a cluster knows them.
		schema.Properties["spec"].Properties["crossplane"] = extv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
		schemas[definition.Spec.Group+"/"+version.Name] = schema
	}
	text, err := json.Marshal(schemas)
	if err != nil {
		return err
	}
	return write(path, string(text)+"\n")
}
