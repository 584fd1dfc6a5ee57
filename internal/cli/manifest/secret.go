package manifest

import (
	"encoding/base64"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// IsSecret reports whether the document is a Secret.
func (d Document) IsSecret() bool { return d.GetKind() == "Secret" && d.GetAPIVersion() == "v1" }

// foldStringData moves a Secret's stringData into its data, as the API server does.
func foldStringData(d Document) error {
	if !d.IsSecret() {
		return nil
	}
	data := map[string]any{}
	for _, field := range []string{"data", "stringData"} {
		texts, _, err := unstructured.NestedNullCoercingStringMap(d.Object, field)
		if err != nil { // It quotes the value.
			return fmt.Errorf("the %s of Secret %q must hold only strings; quote each value", field, d.GetName())
		}
		for key, text := range texts {
			if field == "stringData" {
				text = base64.StdEncoding.EncodeToString([]byte(text))
			}
			data[key] = text
		}
	}
	delete(d.Object, "stringData")
	d.Object["data"] = data
	return nil
}
