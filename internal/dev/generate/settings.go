package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/input"
)

const settingsIntroduction = "# Settings\n\n" +
	"Settings apply to every instance of a Composition. They are the Helm chart's values, and have the keys of the values of\n" +
	"Materialize's operator. Without Helm they go in the Composition's `input`, beside `apiVersion: " + input.APIVersion + "` and `kind: " + input.Kind + "`.\n\n" +
	"Maps merge into the defaults key by key, a list replaces its default, and `null` removes one. A `null` for a whole section, at the\n" +
	"top or directly under `operator`, changes nothing. An unknown key gives a warning in each instance's status.\n" +
	"The chart itself reads `function` and `storage.storageClass`: see [Installing](../install.md).\n"

const settingsHeader = "| Key | Type | Default | Meaning |\n|---|---|---|---|\n"

// settingsReference lists every key, with its default.
func settingsReference(root *extv1.JSONSchemaProps) (string, error) {
	defaults, _, err := input.Parse(nil)
	if err != nil {
		return "", err
	}
	values, err := withChartDefaults(defaults)
	if err != nil {
		return "", err
	}

	var sections, others strings.Builder
	for name, t := range fieldsOf(reflect.TypeFor[input.Settings]()) {
		s := root.Properties[name]
		rows := settingRows(field.NewPath(name), t, &s, member(values, name))
		switch {
		case name == "apiVersion" || name == "kind" || name == "metadata":
		case isSection(t):
			fmt.Fprintf(&sections, "\n## %s\n\n%s\n\n%s%s", name, meaning(&s), settingsHeader, rows)
		default:
			others.WriteString(rows)
		}
	}
	return fmt.Sprintf("<!-- %s -->\n\n%s%s\n## Other keys\n\n%s%s\n## Default sizes\n\n%s",
		notice, settingsIntroduction, &sections, settingsHeader, &others, sizesTable(defaults.Operator.Clusters.Sizes)), nil
}

// withChartDefaults returns the function's defaults as JSON, with the chart's for the StorageClass that it creates.
func withChartDefaults(defaults *input.Settings) (json.RawMessage, error) {
	text, err := os.ReadFile("package/chart/values.yaml")
	if err != nil {
		return nil, err
	}
	var chart struct {
		Storage json.RawMessage `json:"storage"`
	}
	if err := yaml.Unmarshal(text, &chart); err != nil {
		return nil, err
	}
	// The outer field hides the embedded one of the same name.
	return json.Marshal(struct {
		*input.Settings

		Storage json.RawMessage `json:"storage"`
	}{defaults, chart.Storage})
}

// isSection reports whether a type's fields are listed as keys of their own.
func isSection(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.PkgPath() == reflect.TypeFor[input.Settings]().PkgPath()
}

func settingRows(path *field.Path, t reflect.Type, s *extv1.JSONSchemaProps, value json.RawMessage) string {
	if t.Kind() == reflect.Map && isSection(t.Elem()) {
		return row(code(path.String()), "map", "[Below](#default-sizes)", meaning(s)) + settingRows(path.Child("NAME"), t.Elem(), elementOf(s), nil)
	}
	if !isSection(t) || t == reflect.TypeFor[input.Resources]() {
		return row(code(path.String()), typeName(t, s, "materialize.md"), shown(t, value), meaning(s))
	}
	var rows strings.Builder
	for name, fieldType := range fieldsOf(t) {
		child := s.Properties[name]
		if t == reflect.TypeFor[input.Switch]() {
			// Only the parent says what is switched.
			child.Description = s.Description
		}
		rows.WriteString(settingRows(path.Child(name), fieldType, &child, member(value, name)))
	}
	return rows.String()
}

// member returns one key of a JSON object, or nil.
func member(object json.RawMessage, key string) json.RawMessage {
	var members map[string]json.RawMessage
	if json.Unmarshal(object, &members) != nil {
		return nil
	}
	return members[key]
}

func shown(t reflect.Type, value json.RawMessage) string {
	switch {
	case value != nil:
		return code(strings.NewReplacer(`":`, `": `, `,"`, `, "`).Replace(strings.Trim(string(value), `"`)))
	case t.Kind() == reflect.Bool:
		return code("false")
	}
	return ""
}

func sizesTable(sizes map[string]input.Size) string {
	var table strings.Builder
	table.WriteString("| Name | `workers` | `scale` | `cpu_exclusive` | `cpu_limit` | `memory_limit` | `disk_limit` | `credits_per_hour` |\n|---|---|---|---|---|---|---|---|\n")
	cost := func(name string) float64 {
		credits, _ := json.Number(sizes[name].CreditsPerHour).Float64()
		return credits
	}
	for _, name := range slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(cmp.Compare(cost(a), cost(b)), cmp.Compare(a, b)) }) {
		s := sizes[name]
		table.WriteString(row(code(name), fmt.Sprint(s.Workers), fmt.Sprint(s.Scale), fmt.Sprint(*s.CPUExclusive), fmt.Sprint(*s.CPULimit), s.MemoryLimit, s.DiskLimit, s.CreditsPerHour))
	}
	return table.String()
}
