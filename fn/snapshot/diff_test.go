package snapshot_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/function-materialize/function-materialize/fn/snapshot"
	"github.com/function-materialize/function-materialize/fn/wire"
)

func TestDiff(t *testing.T) {
	const at = "StatefulSet s: containers[c]."
	cases := map[string]struct {
		reason, from, to string
		want             []string
	}{
		"Same":     {"Nothing differs.", `"image":"a"`, `"image":"a"`, nil},
		"Image":    {"An image is no secret.", `"image":"a"`, `"image":"b"`, []string{at + "image changes from a to b"}},
		"Variable": {"A value may be a credential.", `"env":[{"name":"TOKEN","value":"old"}]`, `"env":[{"name":"TOKEN","value":"new"}]`, []string{at + "env[TOKEN].value changes"}},
		"Flags": {
			"Flags are named, and so are system parameters.",
			`"args":["--dsn=old","--gone","--system-parameter-default=a=1"]`, `"args":["--dsn=new","--system-parameter-default=a=1","--system-parameter-default=b=2"]`,
			[]string{at + "args[--dsn] changes", at + "args[--gone] is removed", at + "args[--system-parameter-default=b] is added"},
		},
		"RepeatedFlag": {"Each value of a repeated flag counts.", `"args":["--zone=a","--zone=c"]`, `"args":["--zone=b","--zone=c"]`, []string{at + "args[--zone] changes"}},
		"Order":        {"A difference is never left unnamed.", `"args":["--a","--b"]`, `"args":["--b","--a"]`, []string{at + "args changes"}},
	}
	objects := func(t *testing.T, container string) []wire.Object {
		t.Helper()
		list, err := snapshot.Snapshot(`[{"kind":"StatefulSet","metadata":{"name":"s"},"spec":{"template":{"spec":{"containers":[{"name":"c",` + container + `}]}}}}]`).Objects()
		if err != nil {
			t.Fatal(err)
		}
		return list
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, snapshot.Diff(objects(t, tc.from), objects(t, tc.to))); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}
