package manifest

import (
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/input"
)

// Values are one document of Helm values.
type Values = map[string]any

func isValues(d Document) bool {
	if d.GetAPIVersion() == input.APIVersion {
		return true
	}
	return d.Object["apiVersion"] == nil && d.Object["kind"] == nil && d.Object["spec"] == nil
}

// Settings returns the input that the Helm chart gives the function for some values files.
func Settings(files []Values) Values {
	settings := Values{}
	for _, values := range files {
		settings = merge(settings, values)
	}
	// These are the chart's own business, as in its templates/composition.yaml.
	class, _, _ := unstructured.NestedFieldNoCopy(settings, "storage", "storageClass", "name")
	delete(settings, "function")
	delete(settings, "global")
	delete(settings, "storage")
	if class != nil && class != "" {
		settings["storage"] = Values{"storageClass": Values{"name": class}}
	}
	return settings
}

// merge is how Helm lays one values file over another. A null stays, so that it can remove a default.
func merge(under, over Values) Values {
	merged := make(Values, len(under))
	maps.Copy(merged, under)
	for key, value := range over {
		upper, upperIsMap := value.(Values)
		if lower, lowerIsMap := merged[key].(Values); upperIsMap && lowerIsMap {
			value = merge(lower, upper)
		}
		merged[key] = value
	}
	return merged
}
