package fn_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/function-materialize/function-materialize/api"
)

func TestPinFollowsThePlaceAndNotThePassword(t *testing.T) {
	// A URL's authority ends at the first of / ? #, and people leave the rest unescaped.
	passwords := rapid.StringMatching(`[a-z0-9^|{}\[\]<>"%@: é]{0,6}`)
	c := serving(t)
	rapid.Check(t, func(r *rapid.T) {
		reasonAt := func(database string) api.Reason {
			c.setSecret(api.SecretKeyMetadataURL, "postgres://mz:"+passwords.Draw(r, "password")+"@db.internal/"+database)
			c.pass()
			return c.status().Reason
		}
		if rotated, moved := reasonAt("mz"), reasonAt("copy"); rotated != api.ReasonApplied || moved != api.ReasonBackendChanged {
			r.Errorf("a new password gives %s, and another database %s", rotated, moved)
		}
	})
}

func TestAnyChangeToAnUnreadableURLIsAMove(t *testing.T) {
	c := newCluster(t)
	c.setSecret(api.SecretKeyMetadataURL, "postgres://db.internal:port/mz")
	c.settle()
	c.report(1, api.IsLeader)
	c.setSecret(api.SecretKeyMetadataURL, "postgres://db.internal:port/copy")
	if c.settle(); c.status().Reason != api.ReasonBackendChanged {
		t.Errorf("got %s", c.status().Reason)
	}
}

func TestBackendMovedAtAnyPassOfAnInstallIsNoticed(t *testing.T) {
	for passes := 1; passes <= 8; passes++ {
		c := newCluster(t)
		for range passes {
			c.pass()
			c.note(1, api.IsLeader)
		}
		started := c.object("StatefulSet", "environmentd-1").Exists() || c.object("Secret", "backend-pin").Exists()
		c.setSecret(api.SecretKeyMetadataURL, "postgres://db.internal/other")
		c.settle()
		c.note(1, api.IsLeader)
		c.settle()

		// Generation 1 began on the first URL, so it must be replaced before it serves, or hold up every rollout.
		status := c.status()
		replaced := status.Record.Serving == nil && !c.object("StatefulSet", "environmentd-1").Exists()
		if noticed := replaced || status.Reason == api.ReasonBackendChanged; noticed != started {
			t.Errorf("after %d passes: started=%t, and the instance is %s: %s", passes, started, status.Reason, status.Message)
		}
	}
}

// Crossplane may stop between two objects of one pass.
func TestFirstPodIsMadeAfterItsPin(t *testing.T) {
	c := newCluster(t)
	c.pass()
	for range 8 {
		pinned := c.object("Secret", "backend-pin").Exists()
		if c.pass(); c.object("StatefulSet", "environmentd-1").Exists() {
			if !pinned {
				t.Error("the pod is made before the pin is seen")
			}
			return
		}
	}
	t.Error("no pod is made")
}

func TestNothingIsCommittedWithoutItsPin(t *testing.T) {
	c := newCluster(t)
	c.settle()
	delete(c.objects, c.object("Secret", "backend-pin").Key())
	c.note(1, api.IsLeader)
	if c.pass(); c.status().Phase != api.PhaseReadyToPromote {
		t.Errorf("without a pin the instance is %s", c.status().Phase)
	}
	if c.settle(); c.status().Phase != api.PhaseApplied {
		t.Errorf("with it the instance is %s: %s", c.status().Phase, c.status().Message)
	}
}

// One kubectl apply may change the resource a moment before the Secret.
func TestCandidateIsNotMadeOnABackendThatMovedAsItBegan(t *testing.T) {
	c := serving(t)
	c.edit(upgrade)
	c.pass()
	c.setSecret(api.SecretKeyPersistURL, "s3://bucket/other")
	if c.settle(); c.status().Reason != api.ReasonBackendChanged || c.object("StatefulSet", "environmentd-2").Exists() {
		t.Fatalf("generation 2 was let through: %s", c.status().Message)
	}
	c.setSecret(api.SecretKeyPersistURL, "s3://bucket/mz")
	if c.settle(); !c.object("StatefulSet", "environmentd-3").Exists() {
		t.Errorf("the rollout does not go on: %s", c.status().Message)
	}
}

func TestCandidateIsReplacedWhenAConfirmedBackendMoves(t *testing.T) {
	c := serving(t)
	c.xr.SetText("1", "metadata", "annotations", api.AnnotationConfirmBackend)
	c.edit(upgrade)
	c.settle()
	c.setSecret(api.SecretKeyPersistURL, "s3://bucket/moved")
	if c.settle(); c.object("StatefulSet", "environmentd-2").Exists() || !c.object("StatefulSet", "environmentd-3").Exists() {
		t.Errorf("generation 2 stays on the old bucket: %s", c.status().Message)
	}
}
