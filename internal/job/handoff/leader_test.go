package handoff

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/environmentd/fixture"
)

// files is a mounted Secret.
type files map[string]string

func (f files) write(t *testing.T, dir string) {
	t.Helper()
	for name, text := range f {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
}

func TestCredentials(t *testing.T) {
	authority, stranger := fixture.Issue(t, "authority", nil), fixture.Issue(t, "stranger", nil)
	served, renewed := fixture.Issue(t, fixture.ServerName, authority), fixture.Issue(t, fixture.ServerName, authority)
	cases := map[string]struct {
		reason string
		// The files change to each of these in turn, and the server is reached only after the last.
		mounts     []files
		serverName string
		want       error
	}{
		"Authority":       {reason: "ca.crt vouches for a certificate older than tls.crt.", mounts: []files{{"tls.crt": renewed.PEM, "ca.crt": authority.PEM}}},
		"NoAuthority":     {reason: "tls.crt vouches for itself.", mounts: []files{{"tls.crt": served.PEM}}},
		"EmptyAuthority":  {reason: "Some issuers leave ca.crt empty.", mounts: []files{{"tls.crt": served.PEM, "ca.crt": ""}}},
		"ServerRenewed":   {reason: "A renewal is read.", mounts: []files{{"tls.crt": renewed.PEM}, {"tls.crt": served.PEM}}},
		"SecretRenewed":   {reason: "The server keeps the certificate it started with.", mounts: []files{{"tls.crt": served.PEM}, {"tls.crt": renewed.PEM}}},
		"OtherIssuer":     {reason: "Only the instance's issuer counts.", mounts: []files{{"tls.crt": renewed.PEM, "ca.crt": stranger.PEM}}, want: ErrCertificateUntrusted},
		"OtherName":       {reason: "The issuer signs for others too.", mounts: []files{{"tls.crt": served.PEM, "ca.crt": authority.PEM}}, serverName: "other", want: ErrCertificateUntrusted},
		"NoCertificate":   {reason: "Nothing falls back to trusting.", mounts: []files{{}}, want: ErrCertificateUntrusted},
		"Garbage":         {reason: "Nothing falls back to the system's authorities.", mounts: []files{{"tls.crt": "x"}}, want: ErrCertificateUntrusted},
		"WrongPassword":   {reason: "A refusal is named.", mounts: []files{{"tls.crt": served.PEM, "password": "wrong"}}, want: ErrLoginRefused},
		"PasswordFixed":   {reason: "The file is read again.", mounts: []files{{"tls.crt": served.PEM, "password": "wrong"}, {"password": "right\n"}}},
		"PasswordRotated": {reason: "The server keeps the password it started with.", mounts: []files{{"tls.crt": served.PEM}, {"password": "second"}, {"password": "third"}}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			pod := fixture.New(t, &environmentd.Backends{}, 1, "right\n", served)
			pod.Start()
			dir := t.TempDir()
			files{"password": "right\n"}.write(t, dir)
			leader, err := NewLeader(Endpoint{
				LeaderURL: "https://" + pod.Address(fixture.HTTPPort), PasswordFile: filepath.Join(dir, "password"),
				TrustDir: dir, ServerName: cmp.Or(tc.serverName, fixture.ServerName),
			})
			must(t, err)
			for _, mount := range tc.mounts {
				mount.write(t, dir)
				_ = leader.reload()
			}
			state, err := leader.Status(t.Context())
			if !errors.Is(err, tc.want) || (err == nil) != (state == api.IsLeader) {
				t.Errorf("%s\ngot %q and %v, want error %v", tc.reason, state, err, tc.want)
			}
		})
	}
}

func TestPromotionWithARotatedPassword(t *testing.T) {
	backends, dir := &environmentd.Backends{}, t.TempDir()
	old, next := fixture.New(t, backends, 1, "first", nil), fixture.New(t, backends, 2, "first", nil)
	old.Start()
	old.Await(environmentd.EventSQLUp)
	next.Faults.NeverCatchUp, next.Delays.Fence = true, 200*time.Millisecond
	exit := next.Start()
	files{"password": "first"}.write(t, dir)
	leader, err := NewLeader(Endpoint{LeaderURL: "http://" + next.Address(fixture.HTTPPort), PasswordFile: filepath.Join(dir, "password")})
	must(t, err)

	if leader.Promote(t.Context()) == nil {
		t.Error("a promotion before catch-up succeeded")
	}
	must(t, leader.SkipCatchUp(t.Context()))
	next.Await(environmentd.EventReadyToPromote)
	files{"password": "second"}.write(t, dir)
	must(t, leader.Promote(t.Context()))
	exit()
	next.Env["MZ_EXTERNAL_LOGIN_PASSWORD_MZ_SYSTEM"] = "second"
	next.Start()
	if state, err := leader.Status(t.Context()); state != api.IsLeader {
		t.Errorf("after the restart: got %q and %v, want IsLeader", state, err)
	}
}

func TestAHeldRequestMeansInitializing(t *testing.T) {
	pod, dir := fixture.New(t, &environmentd.Backends{}, 1, "right", nil), t.TempDir()
	pod.Delays.SQLUp = time.Hour
	pod.Start()
	files{"password": "right"}.write(t, dir)
	leader, err := NewLeader(Endpoint{LeaderURL: "http://" + pod.Address(fixture.HTTPPort), PasswordFile: filepath.Join(dir, "password")})
	must(t, err)
	leader.timeout = time.Second
	if state, err := leader.Status(t.Context()); state != api.Initializing {
		t.Errorf("got %q and %v, want Initializing", state, err)
	}
}

func TestOddAnswers(t *testing.T) {
	const password = "hunter2"
	var strayRequests atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayRequests.Add(1) }))
	defer elsewhere.Close()
	cases := map[string]struct {
		reason string
		code   int
		body   string
	}{
		"Redirect":      {"The password goes to no other server.", http.StatusTemporaryRedirect, ""},
		"ProxyError":    {"A mesh answers for a pod that is down.", http.StatusServiceUnavailable, `{"status":"IsLeader","result":"Success"}`},
		"Echo":          {"A body is never quoted.", http.StatusBadRequest, password},
		"NotJSON":       {"Something else has the port.", http.StatusOK, "<html>" + password},
		"UnknownStatus": {"A new state is not taken for readiness.", http.StatusOK, `{"status":"` + password + `"}`},
		"Failure":       {"A refusal may come with any status code.", http.StatusOK, `{"result":{"Failure":{"message":"no"}}}`},
		"Endless":       {"An answer is read up to a limit.", http.StatusOK, strings.Repeat(" ", longestAnswer) + `{"status":"IsLeader","result":"Success"}`},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", elsewhere.URL)
				w.WriteHeader(tc.code)
				_, _ = io.WriteString(w, tc.body)
			}))
			defer server.Close()
			dir := t.TempDir()
			files{"password": password}.write(t, dir)
			leader, err := NewLeader(Endpoint{LeaderURL: server.URL, PasswordFile: filepath.Join(dir, "password")})
			must(t, err)
			state, statusErr := leader.Status(t.Context())
			promoteErr := leader.Promote(t.Context())
			if state != "" || statusErr == nil || promoteErr == nil || strayRequests.Load() > 0 || strings.Contains(fmt.Sprint(statusErr, promoteErr), password) {
				t.Errorf("%s\ngot state %q, errors %v and %v, and %d requests elsewhere", tc.reason, state, statusErr, promoteErr, strayRequests.Load())
			}
		})
	}
}

func TestRefusedEndpoints(t *testing.T) {
	cases := map[string]struct {
		reason   string
		endpoint Endpoint
	}{
		"NoScheme":    {"The scheme decides on TLS.", Endpoint{LeaderURL: "localhost:6878"}},
		"Unverified":  {"https needs something to trust.", Endpoint{LeaderURL: "https://localhost"}},
		"PlainText":   {"A certificate means that TLS was intended.", Endpoint{LeaderURL: "http://localhost", TrustDir: "/tls"}},
		"Credentials": {"The URL is logged.", Endpoint{LeaderURL: "http://user:secret@localhost"}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if _, err := NewLeader(tc.endpoint); err == nil {
				t.Errorf("%s\nthe endpoint was accepted", tc.reason)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
