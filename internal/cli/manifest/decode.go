package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/yaml"
	kjson "sigs.k8s.io/json"
)

// decode returns the documents of a YAML or JSON file, as kubectl reads them, with lists flattened.
func decode(file []byte) ([]map[string]any, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return nil, err
	}
	// YAML takes a lone CR for a line's end, but kubectl's decoder would miss the documents after it.
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))

	// That decoder also lets the last of two equal keys win, and counts lines from each document's start.
	strict := checkYAML(text)
	if repeated, ok := errors.AsType[*yamlv3.TypeError](strict); ok {
		return nil, errors.New(strings.Join(repeated.Errors, "; "))
	}

	var documents []map[string]any
	for decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), len(text)); ; {
		var raw json.RawMessage
		switch err := decoder.Decode(&raw); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil && strict != nil:
			return nil, withHint(strict, text)
		case err != nil:
			return nil, withoutValues(err)
		case len(raw) == 0:
			continue
		}
		var value any
		repeated, err := kjson.UnmarshalStrict(raw, &value, kjson.DisallowDuplicateFields)
		if err := errors.Join(append(repeated, err)...); err != nil {
			return nil, err
		}
		if documents, err = flatten(documents, value); err != nil {
			return nil, err
		}
	}
}

// pasted matches what text picks up from editors and web pages, and the parser does not name.
var pasted = regexp.MustCompile("(?m)^ *\t|\u00a0|^```")

func withHint(err error, text []byte) error {
	at := pasted.FindIndex(text)
	if at == nil {
		return err
	}
	what := map[byte]string{'\t': "a tab as indentation", 0xa0: "a no-break space", '`': "a Markdown fence"}[text[at[1]-1]]
	return fmt.Errorf("%w (line %d has %s)", err, 1+bytes.Count(text[:at[0]], []byte("\n")), what)
}

func checkYAML(text []byte) error {
	for decoder := yamlv3.NewDecoder(bytes.NewReader(text)); ; {
		var value any
		switch err := decoder.Decode(&value); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return withoutValues(err)
		}
	}
}

// withoutValues rewords each error in which a YAML decoder quotes what may be a Secret's value.
func withoutValues(err error) error {
	for _, e := range []struct{ theirs, ours string }{
		{"yaml: unknown anchor", "an alias has no anchor; quote any value that begins with *"},
		{"yaml: anchor", "an anchor holds its own alias; quote any value that begins with &"},
		{"yaml: cannot decode", "a value does not fit its tag; quote any value that begins with !"},
		{"yaml: invalid map key", "a key is itself a map or a list; quote any value that begins with {{"},
		{"unsupported map key", "a key is null or a very large number; quote it"},
		{"invalid Yaml document separator", "a line has text after ---; move that text to the next line"},
	} {
		if strings.Contains(err.Error(), e.theirs) {
			return errors.New(e.ours)
		}
	}
	return err
}

func flatten(documents []map[string]any, value any) (_ []map[string]any, err error) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			if documents, err = flatten(documents, item); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		if kind, _ := value["kind"].(string); strings.HasSuffix(kind, "List") {
			if items, ok := value["items"]; ok {
				return flatten(documents, items)
			}
		}
		documents = append(documents, value)
	default:
		return nil, fmt.Errorf("document %d is not a map of keys", len(documents)+1)
	}
	return documents, nil
}
