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

// pinned returns where g's backends are: as pinned once it may hold the data,
// else as its Secret says now.
func (p *pass) pinned(g *api.Generation, settled bool) string {
	stored, _ := secretValue(p.find("v1", "Secret", p.in.Identity.BackendPin()), strconv.FormatInt(g.Number, 10))
	if stored != "" && settled {
		return stored
	}
	if now := p.location(p.secret(g.BackendSecret)); now != "" {
		return now
	}
	return stored
}

func (p *pass) checkBackendPin() {
	if serving := p.xr.record().Serving; serving != nil && p.backend.usable {
		pinned := p.pinned(serving, true)
		p.facts.BackendMoved = pinned != "" && pinned != p.location(p.backend.secret)
	}
}

func (p *pass) composeBackendPin() {
	data := map[string][]byte{}
	for _, g := range p.record.Generations() {
		uncommitted := p.record.Candidate != nil && p.record.Candidate.Number == g.Number && !g.Committed()
		if location := p.pinned(&g, !uncommitted); location != "" {
			data[strconv.FormatInt(g.Number, 10)] = []byte(location)
		}
	}
	// Until something has led there is nothing to remember, and a rendering holds no Secret.
	if len(data) == 0 || p.record.Serving == nil && !p.objects.exists(wire.Key("Secret", p.in.Identity.BackendPin())) {
		return
	}
	p.put(p.in.BackendPin(data))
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
