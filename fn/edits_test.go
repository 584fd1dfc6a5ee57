package fn_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/function-materialize/function-materialize/api"
)

func TestEditAfterCommitLeavesTheJobsWayInAlone(t *testing.T) {
	c := serving(t)
	c.setSecret(api.SecretKeyPassword, password)
	c.edit(upgrade)
	c.settle()
	c.report(2, api.ReadyToPromote)
	before := c.object("Job", "handoff-2").Key()

	c.edit(`{authenticatorKind: Password, internalCertificateSpec: {issuerRef: {name: ca}}}`)
	c.settle()
	if after := c.object("Job", "handoff-2").Key(); after != before {
		t.Errorf("the Job's template changed: %s became %s", before, after)
	}
	c.report(2, api.IsLeader)
	if r := c.status().Record; r.Serving.Number != 2 || r.Serving.TLS || r.Candidate == nil || !r.Candidate.TLS {
		t.Errorf("the edit is not the next generation's: %+v", r)
	}
}

func TestNoEditIsMadeInPlace(t *testing.T) {
	for name, edit := range map[string]string{
		"OnlyTheListeners": `authenticatorKind: Sasl`,
		"PodLabels":        `podLabels: {team: data}`,
	} {
		t.Run(name, func(t *testing.T) {
			c := serving(t, `{authenticatorKind: Password, generateSystemPassword: true}`)
			before := c.lasting()
			c.edit(edit)
			c.settle()
			after := c.lasting()
			for key, content := range before {
				if !strings.HasPrefix(key, "secret-") && after[key] != content {
					t.Errorf("%s changed", key)
				}
			}
			if !c.object("StatefulSet", "environmentd-2").Exists() {
				t.Errorf("no second generation: %s", c.status().Message)
			}
		})
	}
}

func TestFrontEndEditDoesNotRestartTheTimeout(t *testing.T) {
	c := serving(t, `rolloutRequestTimeout: 1h`)
	c.edit(upgrade)
	c.settle()
	c.now = c.now.Add(30 * time.Minute)
	c.edit(`balancerdReplicas: 3`)
	c.settle()
	c.now = c.now.Add(30 * time.Minute)
	if c.settle(); c.status().Reason != api.ReasonRolloutTimeout {
		t.Errorf("got %s", c.status().Reason)
	}
}

func TestMistypedFirstVersionCanBeLowered(t *testing.T) {
	c := newCluster(t)
	c.edit(`environmentdImageRef: materialize/environmentd:v26.310.0`)
	c.settle()
	c.edit(upgrade)
	c.settle()
	if c.report(2, api.IsLeader); c.status().Reason != api.ReasonApplied || c.status().Version != "v26.31.0" {
		t.Errorf("got %s at %s", c.status().Reason, c.status().Version)
	}
}

func TestDigestSkipsNoVersionCheck(t *testing.T) {
	pinned := func(tag string) string {
		return "environmentdImageRef: materialize/environmentd" + tag + "@sha256:" + strings.Repeat("ab", 32)
	}
	got := map[string]api.Reason{}
	want := map[string]api.Reason{":v26.31.0": api.ReasonApplying, ":v26.1.0": api.ReasonUpgradeRefused, "": api.ReasonInvalidSpec}
	for tag := range want {
		c := serving(t, pinned(":v26.30.0"))
		c.edit(pinned(tag))
		c.settle()
		got[tag] = c.status().Reason
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestNamingAComposedObjectKeepsIt(t *testing.T) {
	id := serving(t).status().Record.Identity
	cases := map[string]struct{ before, after, key string }{
		"Account":    {after: `serviceAccountName: main`, key: "serviceaccount-main"},
		"Parameters": {`systemParameters: {max_tables: 9}`, `{systemParameters: null, systemParameterConfigmapName: ` + id.Name("system-params") + `}`, "configmap-" + id.Name("system-params")},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := serving(t, tc.before)
			c.edit(tc.after, upgrade)
			c.settle()
			c.report(2, api.ReadyToPromote)
			if c.report(2, api.IsLeader); c.status().ActiveGeneration != 2 || !c.objects[tc.key].Exists() {
				t.Errorf("generation %d serves, with %v", c.status().ActiveGeneration, c.refs)
			}
		})
	}
}

func TestVersionStatedLaterIsChecked(t *testing.T) {
	const untagged, stated = `environmentdImageRef: materialize/environmentd:custom`, `environmentdVersion: v26.99.0`
	cases := map[string]func(*testing.T) *cluster{
		"WhileServing": func(t *testing.T) *cluster {
			t.Helper()
			c := serving(t, untagged)
			c.edit(stated)
			c.settle()
			return c
		},
		"AndThenUnsaid": func(t *testing.T) *cluster {
			t.Helper()
			c := serving(t, untagged, stated)
			c.edit(`environmentdVersion: null`)
			c.settle()
			return c
		},
		"WhileACandidate": func(t *testing.T) *cluster {
			t.Helper()
			c := serving(t)
			c.edit(untagged)
			c.settle()
			c.edit(stated)
			c.settle()
			c.report(2, api.ReadyToPromote)
			c.edit(`suspend: true`, `{environmentdVersion: null}`, upgrade)
			c.report(2, api.IsLeader)
			return c
		},
	}
	for name, prepare := range cases {
		t.Run(name, func(t *testing.T) {
			c := prepare(t)
			c.edit(`{environmentdVersion: null, suspend: false}`, upgrade)
			if c.settle(); c.status().Version != "v26.99.0" || c.status().Reason != api.ReasonUpgradeRefused {
				t.Errorf("got %s at %s", c.status().Reason, c.status().Version)
			}
		})
	}
}
