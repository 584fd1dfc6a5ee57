package manifest

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/function-materialize/function-materialize/internal/cli/exit"
)

const (
	secretYAML   = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: backend\nstringData:\n  key: välue\n"
	instanceYAML = "apiVersion: materialize.cloud/v1\nkind: Materialize\nmetadata:\n  name: main\nspec:\n  balancerdReplicas: 3\n  sql: |\n    a\n    b\n"
	secretJSON   = `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "backend", "namespace": null}, "data": {"key": "dsOkbHVl"}, "stringData": null}`
	instanceJSON = "{\n\t" + `"apiVersion": "materialize.cloud\/v1", "kind": "Materialize", "metadata": {"name": "main"}, "spec": {"balancerdReplicas": 3, "sql": "a\nb\n"}}`
	bothYAML     = secretYAML + "---\n" + instanceYAML
)

func read(text string) (Set, error) {
	return (&Reader{Stdin: strings.NewReader(text), Namespace: "prod"}).Read("-")
}

func TestFormsOfOneFile(t *testing.T) {
	want := []map[string]any{
		{"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"name": "backend", "namespace": "prod"}, "data": map[string]any{"key": "dsOkbHVl"}},
		{
			"apiVersion": "materialize.cloud/v1", "kind": "Materialize", "metadata": map[string]any{"name": "main", "namespace": "prod"},
			"spec": map[string]any{"balancerdReplicas": int64(3), "sql": "a\nb\n"},
		},
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(bothYAML)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"Plain":          bothYAML,
		"CRLF":           strings.ReplaceAll(bothYAML, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(bothYAML, "\n", "\r"),
		"ByteOrderMark":  "\ufeff---\n" + bothYAML,
		"UTF16":          wide,
		"EmptyDocuments": "# Title\n---\n---\n" + secretYAML + "--- # Next\n" + instanceYAML + "...\n---\nnull\n",
		"Twice":          bothYAML + "---\n" + instanceYAML,
		"MergeKey":       strings.Replace(bothYAML, "  balancerdReplicas: 3", "  <<: {balancerdReplicas: 1}\n  balancerdReplicas: 3", 1),
		"JSONStream":     "\ufeff" + secretJSON + "\n" + instanceJSON,
		"JSONDocuments":  secretJSON + "\n---\n" + instanceYAML,
		"List":           `{"apiVersion": "v1", "kind": "List", "items": [` + secretJSON + "," + instanceJSON + "]}",
	} {
		t.Run(name, func(t *testing.T) {
			set, err := read(text)
			if err != nil {
				t.Fatal(err)
			}
			got := set.Values
			for _, d := range append(set.Others, set.Instances...) {
				got = append(got, d.Object)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for name, tc := range map[string]struct{ text, says string }{
		"RepeatedKey":     {bothYAML + "  balancerdReplicas: 4\n", `line 17: mapping key "balancerdReplicas" already defined at line 13`},
		"RepeatedJSONKey": {secretJSON + `{"a": 1, "a": 2}`, `duplicate field "a"`},
		"LostSeparator":   {secretYAML + instanceYAML, `mapping key "kind" already defined`},
		"Tab":             {bothYAML + "\tx: y\n", "line 17 has a tab"},
		"NoBreakSpace":    {"a:\u00a0b\nc: d", "line 1 has a no-break space"},
		"NoKind":          {"apiVersion: v1\nmetadata: {name: a}", "document 1 needs both apiVersion and kind"},
		"NoType":          {"metadata: {name: a}\nspec: {}", "document 1 needs both apiVersion and kind"},
		"Misspelt":        {strings.Replace(bothYAML, ": Materialize", ": materialize", 1), `document 2 has the kind "materialize"`},
		"Prose":           {"hunter2", "document 1 is not a map"},
		"NumberInSecret":  {strings.Replace(secretYAML, "välue", "[hunter2]", 1), `stringData of Secret "backend" must hold only strings`},
		"Template":        {strings.Replace(secretYAML, "välue", "{{ hunter2 }}", 1), "quote any value that begins with {{"},
		"Star":            {strings.Replace(secretYAML, "välue", "*hunter2", 1), "quote any value that begins with *"},
		"Ampersand":       {strings.Replace(secretYAML, "välue", "&hunter2 [*hunter2]", 1), "quote any value that begins with &"},
		"Tag":             {strings.Replace(secretYAML, "välue", "!!int hunter2", 1), "quote any value that begins with !"},
		"NullKey":         {secretYAML + "  null: hunter2\n", "a key is null"},
		"AfterSeparator":  {secretYAML + "--- hunter2\n", "text after ---"},
		"TooLarge":        {strings.Repeat("#", maxFile+1), "limit of 32 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := read(tc.text)
			if !errors.As(err, &exit.RefusedError{}) || !strings.Contains(err.Error(), tc.says) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("Want a refusal that says %q and quotes no value, got: %v", tc.says, err)
			}
		})
	}
}

func TestSettings(t *testing.T) {
	for name, tc := range map[string]struct {
		files []string
		want  string
	}{
		"MapsMerge":      {[]string{"a: {b: 1, c: 1}", "a: {c: 2}"}, `{"a":{"b":1,"c":2}}`},
		"ListsReplace":   {[]string{"a: [1, 2]", "a: [3]"}, `{"a":[3]}`},
		"NullStays":      {[]string{"a: {b: 1}", "a: {b: null}"}, `{"a":{"b":null}}`},
		"NullIsReplaced": {[]string{"a: {b: 1}", "a: null", "a: {c: 2}"}, `{"a":{"c":2}}`},
		"ChartsOwn":      {[]string{"{function: {package: p}, global: {}, storage: {storageClass: {create: true, name: fast}}}"}, `{"storage":{"storageClass":{"name":"fast"}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			files := make([]Values, len(tc.files))
			for i, text := range tc.files {
				if err := yaml.Unmarshal([]byte(text), &files[i]); err != nil {
					t.Fatal(err)
				}
			}
			if got, err := json.Marshal(Settings(files)); err != nil || string(got) != tc.want {
				t.Errorf("Want %s, got %s, %v", tc.want, got, err)
			}
		})
	}
}
