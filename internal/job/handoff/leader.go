package handoff

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/job/trust"
)

const (
	dialTimeout   = 2 * time.Second
	answerTimeout = 10 * time.Second
	longestAnswer = 64 << 10

	systemUser = "mz_system"
)

// Leader is the leader API of one generation. An error from any call may come
// after the call took effect.
type Leader interface {
	Status(ctx context.Context) (api.LeaderState, error)
	SkipCatchUp(ctx context.Context) error
	Promote(ctx context.Context) error
}

// Failures that waiting does not cure.
var (
	ErrLoginRefused         = errors.New("no known password of mz_system is accepted")
	ErrCertificateUntrusted = errors.New("the certificate is not trusted")
)

// errHeld is a request that was sent and never answered.
var errHeld = errors.New("no answer in time")

// Endpoint says how to reach the leader API.
type Endpoint struct {
	LeaderURL    string `help:"The URL of the generation's leader API."                               required:""`
	PasswordFile string `help:"A file with the password of mz_system."`
	TrustDir     string `help:"For https: a directory with tls.crt, and ca.crt if the issuer has one."`
	ServerName   string `help:"For https: the name in the certificate."`
}

// HTTPLeader is a Leader over HTTP. It is not safe for concurrent use.
type HTTPLeader struct {
	endpoint Endpoint
	timeout  time.Duration
	client   *http.Client
	session  []*http.Cookie

	// environmentd keeps what it started with, so earlier values stay useful.
	passwords    history
	certificates history
}

// NewLeader returns a client that sends nothing to an https server before it has verified it.
func NewLeader(e Endpoint) (*HTTPLeader, error) {
	u, err := url.Parse(e.LeaderURL)
	switch {
	case err != nil || u.Host == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("--leader-url must be an http or https URL without credentials")
	case (u.Scheme == "https") != (e.TrustDir != ""):
		return nil, errors.New("an https --leader-url and --trust-dir go together")
	}
	l := &HTTPLeader{endpoint: e, timeout: answerTimeout}
	l.client = l.newClient()
	return l, nil
}

// Status returns the generation's state.
func (l *HTTPLeader) Status(ctx context.Context) (api.LeaderState, error) {
	body, err := l.call(ctx, http.MethodGet, "/api/leader/status")
	if errors.Is(err, errHeld) && l.endpoint.PasswordFile != "" {
		// With passwords, environmentd holds every request until its SQL layer is up.
		return api.Initializing, nil
	}
	if err != nil {
		return "", err
	}
	var answer struct {
		Status api.LeaderState `json:"status"`
	}
	known := []api.LeaderState{api.Initializing, api.ReadyToPromote, api.Promoting, api.IsLeader}
	if json.Unmarshal(body, &answer) != nil || !slices.Contains(known, answer.Status) {
		return "", errors.New("the leader API answered with an unknown status")
	}
	return answer.Status, nil
}

// SkipCatchUp ends catch-up. It fails early in a boot.
func (l *HTTPLeader) SkipCatchUp(ctx context.Context) error {
	_, err := l.call(ctx, http.MethodPost, "/api/leader/skip-catchup")
	return err
}

// Promote has the generation fence its predecessor and restart. Success does not
// show that it will: only IsLeader does.
func (l *HTTPLeader) Promote(ctx context.Context) error {
	body, err := l.call(ctx, http.MethodPost, "/api/leader/promote")
	if err != nil {
		return err
	}
	var answer struct {
		Result string `json:"result"`
	}
	if json.Unmarshal(body, &answer) != nil || answer.Result != "Success" {
		return errors.New("the leader API refused the promotion")
	}
	return nil
}

// call returns the body of a successful answer, logging in as needed. Errors leave
// bodies out, since a server may echo a password.
func (l *HTTPLeader) call(ctx context.Context, method, path string) ([]byte, error) {
	if err := l.reload(); err != nil {
		return nil, err
	}
	var got answer
	var err error
	passwords := l.endpoint.PasswordFile != ""
	if !passwords || l.session != nil {
		got, err = l.send(ctx, method, path, nil)
	}
	if passwords && err == nil && (l.session == nil || got.code == http.StatusUnauthorized) {
		if err = l.login(ctx); err == nil {
			got, err = l.send(ctx, method, path, nil)
		}
	}
	switch {
	case err != nil:
		l.session = nil // The process may be restarting, which ends sessions.
		return nil, err
	case got.code == http.StatusUnauthorized:
		return nil, ErrLoginRefused
	case got.code != http.StatusOK && got.code != http.StatusNoContent:
		return nil, fmt.Errorf("%s %s answered with status %d", method, path, got.code)
	}
	return got.body, nil
}

// login starts a session, which spares environmentd a password hash on each poll.
func (l *HTTPLeader) login(ctx context.Context) error {
	l.session = nil
	for _, password := range l.passwords {
		credentials, _ := json.Marshal(map[string]string{"username": systemUser, "password": password}) // Strings always encode.
		got, err := l.send(ctx, http.MethodPost, "/api/login", credentials)
		switch {
		case err != nil:
			return err
		case got.code == http.StatusOK:
			l.session = got.cookies
			return nil
		case got.code != http.StatusUnauthorized:
			return fmt.Errorf("the login answered with status %d", got.code)
		}
	}
	return ErrLoginRefused
}

type answer struct {
	code    int
	body    []byte
	cookies []*http.Cookie
}

func (l *HTTPLeader) send(ctx context.Context, method, path string, body []byte) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, l.timeout)
	defer cancel()
	var sent atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }})
	req, err := http.NewRequestWithContext(ctx, method, l.endpoint.LeaderURL+path, bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	for _, cookie := range l.session {
		req.AddCookie(cookie)
	}
	rsp, err := l.client.Do(req)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return answer{}, fmt.Errorf("%w: %w", ErrCertificateUntrusted, err)
	}
	if errors.Is(err, context.DeadlineExceeded) && sent.Load() {
		return answer{}, fmt.Errorf("%s %s: %w", method, path, errHeld)
	}
	if err != nil {
		return answer{}, err
	}
	defer rsp.Body.Close()
	body, err = io.ReadAll(io.LimitReader(rsp.Body, longestAnswer))
	return answer{code: rsp.StatusCode, body: body, cookies: rsp.Cookies()}, err
}

func (l *HTTPLeader) newClient() *http.Client {
	return &http.Client{
		// A redirect could carry the password to another server.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:           http.ProxyURL(trust.Proxy("HTTP_PROXY")),
			DialContext:     (&net.Dialer{Timeout: dialTimeout}).DialContext,
			TLSClientConfig: &tls.Config{RootCAs: trust.Pool(l.certificates...), ServerName: l.endpoint.ServerName, MinVersion: tls.VersionTLS12},
		},
	}
}
