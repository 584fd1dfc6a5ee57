package preview

import (
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/fn/wire"
)

// YAML returns an object as kubectl prints it.
func YAML(o wire.Object) ([]byte, error) {
	text, err := o.JSON()
	if err != nil {
		return nil, err
	}
	return yaml.JSONToYAML(text)
}
