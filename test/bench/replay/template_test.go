package replay

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/function-materialize/function-materialize/fn/wire"
)

func TestSameObjects(t *testing.T) {
	desiring := func(key, object string) *fnv1.RunFunctionResponse {
		value, err := wire.Parse(object)
		if err != nil {
			t.Fatal(err)
		}
		return &fnv1.RunFunctionResponse{Desired: &fnv1.State{Resources: map[string]*fnv1.Resource{key: {Resource: value.GetStructValue()}}}}
	}
	ours := desiring("a", `{"spec": {"replicas": 1, "args": ["x"]}}`)
	cases := map[string]struct {
		theirs *fnv1.RunFunctionResponse
		want   bool
	}{
		"EmptyFields":  {desiring("a", `{"spec": {"replicas": 1, "args": ["x"], "paused": false}, "status": {"ready": 0}}`), true},
		"OtherValue":   {desiring("a", `{"spec": {"replicas": 0, "args": ["x"]}}`), false},
		"MissingField": {desiring("a", `{"spec": {"replicas": 1}}`), false},
		"OtherObject":  {desiring("b", `{"spec": {"replicas": 1, "args": ["x"]}}`), false},
		"Nothing":      {&fnv1.RunFunctionResponse{}, false},
	}
	for name, tc := range cases {
		if err := sameObjects(ours, tc.theirs); (err == nil) != tc.want {
			t.Errorf("%s: want the same to be %t, got %v", name, tc.want, err)
		}
	}
}
