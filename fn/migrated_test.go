package fn_test

import (
	"testing"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/snapshot"
	"github.com/function-materialize/function-materialize/fn/wire"
)

func TestMigratedGeneration(t *testing.T) {
	for name, tc := range map[string]struct {
		matches        bool
		spec, settings string
		want           api.Phase
	}{
		"Matches":         {matches: true, want: api.PhaseApplied},
		"Differs":         {want: api.PhaseWaitingForApproval},
		"IdleRequest":     {matches: true, spec: "requestRollout: 11111111-1111-1111-1111-111111111111", want: api.PhaseApplied},
		"Edited":          {matches: true, spec: "podLabels: {team: data}", want: api.PhaseApplying},
		"SettingsChanged": {matches: true, settings: "schedulerName: other", want: api.PhaseWaitingForApproval},
	} {
		t.Run(name, func(t *testing.T) {
			c := serving(t)
			record, configMap := c.status().Record, c.object("ConfigMap", "snapshot-1")
			theirs, g := snapshot.In(configMap)+" ", *record.Serving
			if tc.matches {
				g.Matches = g.Digest
			}
			g.Digest = theirs.Digest()
			origin, err := snapshot.EncodeOrigin(record.Identity, g)
			c.must(err)
			configMap.SetText(string(theirs), "data", snapshot.DataKey)
			for _, o := range []wire.Object{configMap, c.object("StatefulSet", "environmentd-1")} {
				o.SetText(origin, "metadata", "annotations", api.AnnotationOrigin)
			}
			c.xr.Delete("status")
			c.settle()

			c.edit(tc.spec)
			c.input = c.parse(tc.settings)
			c.settle()
			if status := c.status(); status.Phase != tc.want || status.ResourcesHash != theirs.Digest() {
				t.Errorf("Want %s with the migrated snapshot, got %s: %s", tc.want, status.Phase, status.Message)
			}
		})
	}
}
