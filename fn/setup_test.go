package fn_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/function-materialize/function-materialize/api"
)

const generated = "{authenticatorKind: Password, generateSystemPassword: true}"

func (c *cluster) reportSetup(report api.SetupReport) {
	c.t.Helper()
	job := c.object("Job", "setup")
	if !job.Exists() {
		c.t.Fatalf("there is no setup Job: %s", c.status().Message)
	}
	if report.Format = api.Format; report.JobUID == "" {
		report.JobUID = job.Text("metadata", "uid")
	}
	text, err := json.Marshal(report)
	c.must(err)
	job.SetText(string(text), "metadata", "annotations", api.AnnotationReport)
	c.settle()
}

func TestSetupStatus(t *testing.T) {
	c := newCluster(t)
	expect := func(when string, job bool, completed ...string) {
		t.Helper()
		c.settle()
		if diff := cmp.Diff([]any{job, completed}, []any{c.object("Job", "setup").Exists(), c.status().CompletedSetup}); diff != "" {
			t.Fatalf("the Job and the finished scripts %s: -want +got:\n%s", when, diff)
		}
	}
	c.edit(generated, "connectionSecretName: apps", "setup: [{name: a, sql: x}, {name: b, sql: z}]")
	expect("before the instance serves", false)
	c.report(1, api.IsLeader)
	c.reportSetup(api.SetupReport{JobUID: "restored", Completed: []string{"a", "b"}})
	expect("after another Job's report", true)

	c.reportSetup(api.SetupReport{Completed: []string{"a"}, Reason: api.ReasonSetupFailed, Message: "b failed"})
	c.stands("when a script fails", api.ReasonSetupFailed, 1)
	c.edit("rolloutSoak: soon")
	expect("under a bad spec", true, "a")
	c.edit("rolloutSoak: null", "setup: [{name: a, sql: x}, {name: b, sql: fixed}]")
	c.stands("once it is edited", api.ReasonApplied, 1)
	c.reportSetup(api.SetupReport{Completed: []string{"a", "b"}})
	expect("at the end", false, "a", "b")
	if c.pass(); c.calls != 1 {
		t.Errorf("a settled pass takes %d calls", c.calls)
	}

	c.edit("setup: [{name: b, sql: edited}, {name: c, sql: x}]", "hibernate: true")
	expect("in hibernation", false, "b")
}

func TestOnlyTheFirstPasswordIsMadeUp(t *testing.T) {
	c := newCluster(t)
	c.edit(generated)
	for range 5 {
		if c.pass(); c.object("Secret", "system-password").Exists() {
			break
		}
	}
	secret := c.rsp.GetDesired().GetResources()[c.object("Secret", "system-password").Key()].GetResource().AsMap()
	version := secret["metadata"].(map[string]any)["resourceVersion"]
	if secret["immutable"] != true || version != "1" {
		t.Errorf("a stale pass could replace the password: immutable %v, resourceVersion %v", secret["immutable"], version)
	}
	if c.object("Secret", "system-password-copy").Exists() || c.status().Record.Highest != 0 {
		t.Error("a password is copied or used before it is known to be stored")
	}
}

func TestThePasswordOutlivesAnySingleMishap(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		c := serving(t, generated)
		c.setSecret(api.SecretKeyPassword, password)
		key := "secret-" + c.status().SystemPasswordSecretName
		want := c.objects[key].Text("data", api.SecretKeyPassword)
		mishaps := []func(){
			func() { c.edit("generateSystemPassword: false") },
			func() { c.edit("generateSystemPassword: 7") },
			func() { c.edit(generated) },
			func() { c.edit("authenticatorKind: None") },
			func() { c.edit("hibernate: true") },
			func() { c.xr.Delete("status") },
			func() { c.refs = nil; c.xr.At("spec").Delete("crossplane") },
			func() {},
		}
		for range 3 {
			mishaps[rapid.IntRange(0, len(mishaps)-1).Draw(rt, "mishap")]()
			delete(c.objects, rapid.SampledFrom([]string{key, key + "-copy", ""}).Draw(rt, "deleted"))
			c.settle()
			for _, key := range []string{key, key + "-copy"} {
				if got := c.objects[key].Text("data", api.SecretKeyPassword); got == "" || got != want {
					rt.Fatalf("%s holds %q, want %q: %s", key, got, want, c.status().Message)
				}
			}
		}
	})
}

func TestALostPasswordIsNotReplaced(t *testing.T) {
	c := serving(t, generated)
	key := "secret-" + c.status().SystemPasswordSecretName
	delete(c.objects, key)
	delete(c.objects, key+"-copy")
	c.xr.Delete("status")
	c.stands("when a restore has not brought it", api.ReasonSecretMissing, 1)
	if c.objects[key].Exists() {
		t.Error("another password was made up")
	}
	c.setSecret(api.SecretKeyPassword, password)
	c.edit("generateSystemPassword: false")
	if c.settle(); c.status().Record.Highest != 2 {
		t.Errorf("the owner's own password does not roll out: %s", c.status().Message)
	}
}
