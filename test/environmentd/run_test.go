package environmentd_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/environmentd/fixture"
)

func TestRefusals(t *testing.T) {
	type pod = fixture.Pod
	arg := func(a string) func(*pod) { return func(p *pod) { p.Args = append(p.Args, a) } }
	image := func(tag string) func(*pod) { return func(p *pod) { p.Image = "environmentd:" + tag } }
	listeners := func(from, to string) func(*pod) {
		return func(p *pod) { p.Files["/listeners"] = strings.ReplaceAll(p.Files["/listeners"], from, to) }
	}
	cases := map[string]struct {
		reason string
		change func(*pod)
		want   string
	}{
		"UnknownFlag":   {"No version has it.", arg("--nonsense=1"), "--nonsense"},
		"FlagTooNew":    {"It arrives in v26.42.", arg("--orchestrator-kubernetes-priority-class-name=x"), "priority-class"},
		"FlagRemoved":   {"It left in v0.153.", arg("--disable-license-key-checks"), "disable-license"},
		"BareWord":      {"There are no positional arguments.", arg("Team=data"), "Team"},
		"UnknownSize":   {"A bootstrap size must be in the table.", arg("--bootstrap-default-cluster-replica-size=1cc"), "1cc"},
		"EnvironmentID": {"The last value of a flag counts.", arg("--environment-id=x"), "environment-id"},
		"OldSchema":     {"v26.32 needs roles on each route.", image("v26.32.0"), "schema"},
		"NewSchema":     {"Before v26.32 a route is a boolean.", listeners(`"base":true`, `"base":{"enabled":false}`), "base"},
		"SaslOverHTTP":  {"Sasl is for SQL only.", listeners("None", "Sasl"), "Sasl"},
		"EarlyOidc":     {"Oidc arrives in v26.12.", func(p *pod) { image("v26.11.0")(p); listeners("None", "Oidc")(p) }, "Oidc"},
		"NoCertificate": {"A listener with TLS needs one.", listeners(`tls":false`, `tls":true`), "TLS"},
		"BadLicense":    {"The key is a JWT.", func(p *pod) { p.Files["/license"] = "REPLACE" }, "licence"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			p := fixture.New(t, &environmentd.Backends{}, 1, "", nil)
			tc.change(p)
			ctx, cancel := context.WithCancel(t.Context())
			cancel()
			code, err := environmentd.Run(ctx, p.Container)
			if code != environmentd.ExitRefused || !strings.Contains(fmt.Sprint(err), tc.want) {
				t.Errorf("%s\ngot exit %d and %v, want a refusal that names %q", tc.reason, code, err, tc.want)
			}
		})
	}
}

func TestPromotionOverTheNetwork(t *testing.T) {
	backends := &environmentd.Backends{}
	old, next := fixture.New(t, backends, 1, "", nil), fixture.New(t, backends, 2, "", nil)
	next.Env["MZ_METADATA_BACKEND_URL"] = "postgres://user:rotated@db/mz"
	next.Faults.NeverCatchUp, next.Delays.Fence = true, 200*time.Millisecond
	var got []string
	call := func(method, path string) { got = append(got, request(t, &http.Client{}, next, method, path, "")) }
	write := func(p *fixture.Pod, value string) {
		got = append(got, fmt.Sprint(environmentd.NewClient(dial(t, p)).Write(value)))
	}

	old.Start()
	write(old, "a")
	exit := next.Start()
	write(next, "refused")
	call("GET", "/api/leader/status")
	call("GET", "/api/leader/promote")
	call("POST", "/api/leader/promote")
	call("POST", "/api/leader/skip-catchup")
	next.Await(environmentd.EventReadyToPromote)
	call("POST", "/api/leader/promote")
	got = append(got, fmt.Sprint("exit ", exit()))
	old.Await(environmentd.EventFenced)
	next.Start()
	write(next, "b")
	call("GET", "/api/leader/status")
	for _, catalog := range backends.Catalogs() {
		got = append(got, fmt.Sprint(catalog.Token(), catalog.Writes()))
	}

	want := []string{
		"1 <nil>", "0 write refused: read-only",
		`200 {"status":"Initializing"}`, "405 Method Not Allowed",
		`400 {"result":{"Failure":{"message":"cannot promote leader while initializing"}}}`,
		"204", `200 {"result":"Success"}`, "exit 166",
		"2 <nil>", `200 {"status":"IsLeader"}`, "{2 3} [a b]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestLogin(t *testing.T) {
	p := fixture.New(t, &environmentd.Backends{}, 1, "right", nil)
	p.Start()
	jar, _ := cookiejar.New(nil)
	client := &http.Client{Jar: jar}
	got := []string{
		request(t, client, p, "GET", "/api/leader/status", ""),
		request(t, client, p, "POST", "/api/login", "{"),
		request(t, client, p, "POST", "/api/login", "{}"),
		request(t, client, p, "POST", "/api/login", `{"username":"mz_system","password":"wrong"}`),
		request(t, client, p, "POST", "/api/login", `{"username":"mz_system","password":"right"}`),
		request(t, client, p, "GET", "/api/leader/status", ""),
	}
	if diff := cmp.Diff([]string{"401 unauthorized", "400", "422", "401", "200", `200 {"status":"IsLeader"}`}, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestPostgreSQLIsPipedOutOfTLS(t *testing.T) {
	echo, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer echo.Close()
	go func() {
		if conn, err := echo.Accept(); err == nil {
			_, _ = io.Copy(conn, conn)
			_ = conn.Close()
		}
	}()
	cert := fixture.Issue(t, fixture.ServerName, fixture.Issue(t, "authority", nil))
	p := fixture.New(t, &environmentd.Backends{}, 1, "", cert)
	p.PostgreSQL = echo.Addr().String()
	p.Start()
	exchange := func(conn net.Conn, packet string, replyLength int) string {
		_, err := io.WriteString(conn, packet)
		must(t, err)
		reply := make([]byte, replyLength)
		_, err = io.ReadFull(conn, reply)
		must(t, err)
		return string(reply)
	}
	const sslRequest, startup = "\x00\x00\x00\x08\x04\xd2\x16\x2f", "\x00\x00\x00\x09\x00\x03\x00\x00\x00"
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(cert.PEM))
	conn := dial(t, p)
	got := []string{
		exchange(dial(t, p), startup, 1),
		exchange(conn, sslRequest, 1),
		exchange(tls.Client(conn, &tls.Config{RootCAs: roots, ServerName: fixture.ServerName}), startup, len(startup)),
	}
	if diff := cmp.Diff([]string{"E", "S", startup}, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func request(t *testing.T, client *http.Client, p *fixture.Pod, method, path, body string) string {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, "http://"+p.Address(fixture.HTTPPort)+path, strings.NewReader(body))
	must(t, err)
	req.Close = true
	req.Header.Set("Content-Type", "application/json")
	rsp, err := client.Do(req)
	must(t, err)
	defer rsp.Body.Close()
	reply, err := io.ReadAll(rsp.Body)
	must(t, err)
	return strings.TrimSpace(fmt.Sprint(rsp.StatusCode, " ", string(reply)))
}

func dial(t *testing.T, p *fixture.Pod) net.Conn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", p.Address(fixture.SQLPort))
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
