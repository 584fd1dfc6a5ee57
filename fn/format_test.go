package fn_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

func (c *cluster) readFormat1(name string) wire.Object {
	c.t.Helper()
	text, err := os.ReadFile("testdata/format-1/" + name)
	c.must(err)
	return c.parse(string(text))
}

func TestFormat1IsReadWhole(t *testing.T) {
	for name, typed := range map[string]any{
		"record.json": &api.Record{}, "origin.json": &api.Origin{},
		"handoff-report.json": &api.HandoffReport{}, "setup-report.json": &api.SetupReport{},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t)
			stored := c.readFormat1(name)
			c.must(stored.Into(typed))
			text, err := json.Marshal(typed)
			c.must(err)
			if diff := cmp.Diff(stored.Struct.AsMap(), c.parse(string(text)).Struct.AsMap()); diff != "" {
				t.Errorf("-stored +read:\n%s", diff)
			}
		})
	}
}

// format1 returns the stored instance. Its settings stand for a release that
// renders something else, so that only the snapshots can give its generations.
func format1(t *testing.T) *cluster {
	t.Helper()
	c := newCluster(t)
	c.xr, c.input = c.readFormat1("materialize.yaml"), c.parse(`environmentd: {nodeSelector: {pool: other}}`)
	objects := c.readFormat1("objects.yaml")
	for _, key := range slices.Sorted(maps.Keys(objects.Struct.GetFields())) {
		if c.objects[key] = objects.At(key); key != "secret-backend" {
			c.refs = append(c.refs, key)
		}
	}
	return c
}

// lasting returns the objects that no release may change.
func (c *cluster) lasting() map[string]string {
	contents := c.contents()
	maps.DeleteFunc(contents, func(key, _ string) bool {
		o := c.objects[key]
		_, n := api.ParseGenerationName(o.Name())
		return o.Kind() != "Secret" && (n == 0 || o.Kind() == "Job")
	})
	return contents
}

func TestFormat1InstanceIsLeftAsItIs(t *testing.T) {
	cases := map[string]struct {
		reason string
		mishap func(*cluster)
	}{
		"Untouched": {
			reason: "The spec has the stored hash, and the Secret matches the pin.",
			mishap: func(*cluster) {},
		},
		"StatefulSetsDeleted": {
			reason: "They come back from the snapshots.",
			mishap: func(c *cluster) {
				maps.DeleteFunc(c.objects, func(key string, _ wire.Object) bool { return strings.HasPrefix(key, "statefulset-") })
			},
		},
		"StatusLost": {
			reason: "The record is rebuilt from the origins.",
			mishap: func(c *cluster) { c.xr.Delete("status") },
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := format1(t)
			before, stored := c.lasting(), c.status()
			tc.mishap(c)
			c.settle()
			if diff := cmp.Diff(before, c.lasting()); diff != "" {
				t.Errorf("%s\n-stored +now:\n%s", tc.reason, diff)
			}
			got := c.status()
			if diff := cmp.Diff(stored.Record.Generations(), got.Record.Generations()); diff != "" {
				t.Errorf("%s\n-stored +now:\n%s", tc.reason, diff)
			}
			if got.Record.Identity != stored.Record.Identity || got.Reason == api.ReasonBackendChanged || !slices.Equal(got.CompletedSetup, []string{"roles"}) {
				t.Errorf("%s\ngot %+v", tc.reason, got)
			}
		})
	}
}

func TestFormat1RolloutFinishes(t *testing.T) {
	c := format1(t)
	c.xr.SetText(c.status().CandidateID, "metadata", "annotations", api.AnnotationApprove)
	if c.pass(); c.status().Phase != api.PhasePromoting {
		t.Fatalf("the stored report led to no commit: %s", c.status().Message)
	}
	c.settle()
	if c.report(2, api.IsLeader); c.status().ActiveGeneration != 2 || c.status().Record.Candidate != nil {
		t.Errorf("got %+v", c.status().Record)
	}
}

func TestFormat1PinIsRead(t *testing.T) {
	c := format1(t)
	c.setSecret(api.SecretKeyPersistURL, "s3://bucket/copy")
	if c.settle(); c.status().Reason != api.ReasonBackendChanged {
		t.Errorf("got %s, want %s", c.status().Reason, api.ReasonBackendChanged)
	}
}
