package fn

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// The pin is a Secret that remembers where each generation's backends are.
//
// A candidate on an empty backend gives itself away by leading. One on a copy
// of the data, or on the catalog that an earlier mistake left behind, catches
// up like any other, and the leader API cannot tell the difference.

// pinned returns where g's backend Secret pointed when g was made, or nothing while that is not stored.
func (p *pass) pinned(g *api.Generation) string {
	stored, _ := secretValue(p.find("v1", "Secret", p.in.Identity.BackendPin()), strconv.FormatInt(g.Number, 10))
	return stored
}

func (p *pass) checkBackendPin() {
	record := p.xr.record()
	if record.Serving != nil && p.backend.usable {
		pinned := p.pinned(record.Serving)
		p.facts.BackendMoved = pinned != "" && pinned != p.location(p.backend.secret)
	}
	if c := record.Candidate; c != nil && !c.Committed() && p.xr.stored() {
		if pinned, now := p.pinned(&c.Generation), p.location(p.secret(c.BackendSecret)); now != "" {
			seen := p.facts.Generations[c.Number]
			seen.Unpinned, seen.Moved = pinned == "", pinned != "" && pinned != now
			p.facts.Generations[c.Number] = seen
		}
	}
}

// composeBackendPin writes a generation's entry once, no later than the pass that makes its pod.
func (p *pass) composeBackendPin() {
	data := map[string][]byte{}
	for _, g := range p.record.Generations() {
		location := p.pinned(&g)
		if location == "" {
			location = p.location(p.secret(g.BackendSecret))
		}
		if location != "" {
			data[strconv.FormatInt(g.Number, 10)] = []byte(location)
		}
	}
	// The rendering of a new instance holds no Secret.
	if len(data) > 0 && (p.xr.stored() || p.record.Serving != nil) {
		p.put(p.in.BackendPin(data))
	}
}

// location returns a fingerprint of where a backend Secret points, or nothing without both URLs.
func (p *pass) location(secret wire.Object) string {
	mac := hmac.New(sha256.New, []byte(p.in.Identity.EnvironmentID))
	for _, key := range []string{api.SecretKeyMetadataURL, api.SecretKeyPersistURL} {
		address, _ := secretValue(secret, key)
		if address == "" {
			return ""
		}
		mac.Write([]byte(place(address) + "\n"))
	}
	return hex.EncodeToString(mac.Sum(nil))
}

// credentials are cut out before parsing, since net/url refuses many a password that is not escaped.
var credentials = regexp.MustCompile(`^([^/]*//)[^/?#]*@`)

// place returns the part of a backend URL that says where the data is, and
// nothing of how to get at it, so that credentials can be rotated.
func place(address string) string {
	address = credentials.ReplaceAllString(strings.TrimSpace(address), "$1")
	u, err := url.Parse(address)
	if err != nil {
		return address // Then any change counts as a move.
	}
	parts := []string{strings.TrimSuffix(strings.ToLower(u.Host), ":5432"), strings.Trim(u.Path, "/")}
	query := u.Query()
	for _, name := range []string{"endpoint", "host", "port", "dbname"} {
		parts = append(parts, query.Get(name))
	}
	for option := range strings.FieldsSeq(query.Get("options")) {
		if _, schema, ok := strings.Cut(option, "search_path="); ok {
			parts = append(parts, schema)
		}
	}
	return strings.Join(parts, "\x00")
}
