package render

import (
	"go.yaml.in/yaml/v2"
	kjson "sigs.k8s.io/json"

	"github.com/function-materialize/function-materialize/fn/wire"
)

// asYAML returns an object as kubectl prints it.
func asYAML(o wire.Object) ([]byte, error) {
	text, err := o.JSON()
	if err != nil {
		return nil, err
	}
	var plain any
	if err := kjson.UnmarshalCaseSensitivePreserveInts(text, &plain); err != nil {
		return nil, err
	}
	return yaml.Marshal(plain)
}
