package fn

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// The pin is a Secret that remembers where each generation's backends are.
//
// A candidate on an empty backend gives itself away by leading. One on a copy
// of the data, or on the catalog that an earlier mistake left behind, catches
// up like any other, and the leader API cannot tell the difference.

func (p *pass) pinName() string { return p.in.Identity.Name("backend-pin") }

// pinned returns where g's backends are: as pinned once it may hold the data,
// else as its Secret says now.
func (p *pass) pinned(g *api.Generation, settled bool) string {
	stored, _ := secretValue(p.find("v1", "Secret", p.pinName()), strconv.FormatInt(g.Number, 10))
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
		if g.BackendSecret == "" {
			continue
		}
		if location := p.pinned(&g, !uncommitted); location != "" {
			data[strconv.FormatInt(g.Number, 10)] = []byte(location)
		}
	}
	// Until something has led there is nothing to remember, and a rendering holds no Secret.
	if len(data) == 0 || p.record.Serving == nil && !p.objects.exists(wire.Key("Secret", p.pinName())) {
		return
	}
	p.put(&corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Name: p.pinName(), Namespace: p.xr.Namespace, Labels: p.in.Labels()},
		Data:       data,
	})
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

// place returns the part of a backend URL that says where the data is, and
// nothing of how to get at it, so that credentials can be rotated.
func place(address string) string {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return ""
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
