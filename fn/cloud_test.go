package fn_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

const (
	roleA    = "cloudIdentity: {eks: {clusterName: c, roleArn: 'arn:aws:iam::111122223333:role/a'}}"
	roleB    = "cloudIdentity: {eks: {clusterName: c, roleArn: 'arn:aws:iam::111122223333:role/b'}}"
	provider = "backendSecretProvider: {provider: vault, keys: {metadata_backend_url: m, persist_backend_url: p, license_key: l}}"

	synced   = "{conditions: [{type: ACK.ResourceSynced, status: 'True'}]}"
	complete = "{conditions: [{type: Complete, status: 'True'}]}"
)

func (c *cluster) setStatus(o wire.Object, status string) {
	c.t.Helper()
	if !o.Exists() {
		c.t.Fatalf("there is no object for the status %s: %s", status, c.status().Message)
	}
	o.Set(c.parse("status: "+status).Get("status"), "status")
}

// stands settles, and expects a reason and the highest generation that was ever started.
func (c *cluster) stands(when string, reason api.Reason, highest int64) {
	c.t.Helper()
	c.settle()
	if s := c.status(); s.Reason != reason || s.Record.Highest != highest {
		c.t.Fatalf("%s: want %s at generation %d, got %s at %d: %s", when, reason, highest, s.Reason, s.Record.Highest, s.Message)
	}
}

// prove takes a pending identity through its gates, up to a serving generation n.
func (c *cluster) prove(n int64) {
	c.t.Helper()
	c.settle()
	for _, o := range c.objects {
		if o.Kind() == "PodIdentityAssociation" {
			c.setStatus(o, synced)
		}
	}
	c.settle()
	c.setStatus(c.object("Job", "canary"), complete)
	c.settle()
	c.report(n, api.IsLeader)
}

func TestCanaryGate(t *testing.T) {
	c := newCluster(t)
	c.edit(roleA)
	c.stands("before the binding is synced", api.ReasonPreparing, 0)
	c.now = c.now.Add(time.Hour)
	c.stands("when it never is", api.ReasonBindingNotSynced, 0)
	if c.object("Job", "canary").Exists() {
		t.Error("a canary runs before its binding is synced")
	}

	c.setStatus(c.object("PodIdentityAssociation", ""), synced)
	c.stands("while the canary runs", api.ReasonPreparing, 0)
	c.now = c.now.Add(time.Hour)
	c.stands("when it never starts", api.ReasonJobNotStarted, 0)
	c.setStatus(c.object("Job", "canary"), "{failed: 1}")
	c.stands("when it fails", api.ReasonCanaryFailed, 0)
	c.setStatus(c.object("Job", "canary"), "{failed: 6, conditions: [{type: Failed, status: 'True'}]}")
	c.stands("when its Job has given up and is made anew", api.ReasonPreparing, 0)

	c.setStatus(c.object("Job", "canary"), complete)
	c.settle()
	c.report(1, api.IsLeader)
	c.stands("once it has passed", api.ReasonApplied, 1)
	if c.pass(); c.calls != 1 || c.object("Job", "").Exists() {
		t.Errorf("a settled pass takes %d calls and has the Job %q", c.calls, c.object("Job", "").Name())
	}
}

func TestAnotherIdentityLeavesTheServingOneAlone(t *testing.T) {
	for name, edit := range map[string]string{"OtherRole": roleB, "None": "cloudIdentity: null", "Invalid": "cloudIdentity: {eks: {}}"} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t)
			c.edit(roleA)
			c.prove(1)
			want := c.contents()
			c.edit(edit)
			c.settle()
			got := c.contents()
			// Roles, their bindings and the pin take in the new generation.
			maps.DeleteFunc(want, func(key, _ string) bool { return strings.HasPrefix(key, "role") || strings.HasSuffix(key, "-pin") })
			maps.DeleteFunc(got, func(key, _ string) bool { return want[key] == "" })
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestAnAccountKeepsItsRole(t *testing.T) {
	c := newCluster(t)
	c.edit(roleA, "serviceAccountName: own")
	c.prove(1)
	c.edit(roleB)
	c.stands("with a second role for the account", api.ReasonInvalidSpec, 1)
	c.edit("serviceAccountName: other")
	c.stands("with another account", api.ReasonPreparing, 1)
}

func TestEachMissingCloudAPIIsNamed(t *testing.T) {
	for kind, edit := range map[string]string{
		"PodIdentityAssociation": roleA,
		"IAMPolicyMember":        "cloudIdentity: {gke: {serviceAccount: mz@p.iam.gserviceaccount.com}}",
		"SecurityGroupPolicy":    "cloudIdentity: {securityGroupIds: [sg-00000001]}",
		"SecretProviderClass":    provider + "\nbackendSecretName: synced",
	} {
		t.Run(kind, func(t *testing.T) {
			c := serving(t)
			want := c.contents()
			c.absent = []string{kind}
			c.edit(edit)
			c.stands("without the kind", api.ReasonAPIMissing, 1)
			if diff := cmp.Diff(want, c.contents()); diff != "" || !strings.Contains(c.status().Message, kind) {
				t.Errorf("%s\n-want +got:\n%s", c.status().Message, diff)
			}
		})
	}
}

func TestSecretProviderThatNeverSyncs(t *testing.T) {
	c := newCluster(t)
	c.edit(provider, "backendSecretName: synced")
	c.stands("at first", api.ReasonPreparing, 0)
	c.now = c.now.Add(time.Hour)
	c.stands("after an hour", api.ReasonSecretMissing, 0)
	if !c.object("Deployment", "secret-sync").Exists() {
		t.Error("no pod mounts the provider's volume")
	}
}
