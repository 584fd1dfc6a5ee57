package compose

import (
	"bytes"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/function-materialize/function-materialize/fn/release"
)

const parametersKey = "system-params.json"

// hasInlineParameters is true for {} too, so that removing the last parameter restarts nothing.
func (in *Instance) hasInlineParameters() bool {
	raw := orZero(in.Spec.SystemParameters).Raw
	return len(raw) > 0 && string(raw) != "null"
}

func (in *Instance) inlineParametersName() string { return in.Identity.Name("system-params") }

// parametersName names the ConfigMap of system parameters that environmentd follows, if any.
func (in *Instance) parametersName() string {
	name := in.Spec.SystemParameterConfigmapName
	if in.hasInlineParameters() {
		name = in.inlineParametersName()
	}
	if name == "" || !in.release().Has(release.SystemParameterFile) {
		return ""
	}
	return name
}

// parametersConfigMap has a fixed name, so that an edit applies live.
func (in *Instance) parametersConfigMap() *corev1.ConfigMap {
	parameters, _ := in.inlineParameters() // Validate reports the error.
	return configMap(in.meta(in.inlineParametersName()), map[string]string{parametersKey: string(toJSON(parameters))})
}

// inlineParameters keeps numbers as they are written. A null parameter is unset.
func (in *Instance) inlineParameters() (map[string]any, error) {
	var parameters map[string]any
	decoder := json.NewDecoder(bytes.NewReader(in.Spec.SystemParameters.Raw))
	decoder.UseNumber()
	err := decoder.Decode(&parameters)
	for name, value := range parameters {
		if value == nil {
			delete(parameters, name)
		}
	}
	return parameters, err
}
