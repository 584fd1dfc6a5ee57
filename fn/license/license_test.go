package license_test

import (
	"encoding/base64"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/function-materialize/function-materialize/fn/license"
)

func key(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"PS256","typ":"JWT"}`)) + "." + encode([]byte(claims)) + "." + encode([]byte("unsigned"))
}

func TestRead(t *testing.T) {
	const id = "abcdef78-1234-1234-1234-123456789012"
	cases := map[string]struct {
		reason, text string
		want         license.Key
		err          error
	}{
		"ForOne":     {reason: "Audience and expiry are read, expired or not.", text: key(`{"aud":"` + id + `","exp":86400}`), want: license.Key{EnvironmentID: id, ExpiresAt: time.Unix(86400, 0)}},
		"ForAny":     {reason: "The nil UUID fits any environment.", text: key(`{"aud":"00000000-0000-0000-0000-000000000000"}`)},
		"UpperCase":  {reason: "A UUID has one spelling.", text: key(`{"aud":"ABCDEF78-1234-1234-1234-123456789012"}`), want: license.Key{EnvironmentID: id}},
		"Newline":    {reason: "Files end in newlines.", text: " " + key(`{"aud":"`+id+`"}`) + "\r\n", want: license.Key{EnvironmentID: id}},
		"FarFuture":  {reason: "An expiry that status cannot hold is none.", text: key(`{"aud":"` + id + `","exp":99999999999999}`), want: license.Key{EnvironmentID: id}},
		"Empty":      {reason: "Published manifests leave it empty.", text: "\n", err: license.ErrEmpty},
		"Dots":       {reason: "Or put a placeholder.", text: "...", err: license.ErrNotJWT},
		"NoAudience": {reason: "The audience is required.", text: key(`{}`), err: license.ErrAudience},
		"NotUUID":    {reason: "The audience is a UUID.", text: key(`{"aud":"acme"}`), err: license.ErrAudience},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got, err := license.Read(tc.text)
			if diff := cmp.Diff(tc.want, got); diff != "" || !errors.Is(err, tc.err) {
				t.Errorf("%s\nerror %v, want %v; -want +got:\n%s", tc.reason, err, tc.err, diff)
			}
		})
	}
}
