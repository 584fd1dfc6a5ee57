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
