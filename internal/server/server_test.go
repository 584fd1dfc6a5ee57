package server

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	fnv1beta1 "github.com/crossplane/function-sdk-go/proto/v1beta1"
	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/function-materialize/function-materialize/test/rig/authority"
)

const anyPort = "127.0.0.1:0"

// echo returns the request's tag, after calling during.
type echo struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	during func()
}

func (e echo) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	if e.during != nil {
		e.during()
	}
	return &fnv1.RunFunctionResponse{Meta: &fnv1.ResponseMeta{Tag: req.GetMeta().GetTag()}}, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start serves until the test ends or stop is called.
func start(t *testing.T, c Config, f echo, metrics ...prometheus.Collector) (s *Server, stop func() error) {
	t.Helper()
	c.Network, c.Address, c.MaxRecvMessageSize = "tcp", anyPort, 1
	ctx, cancel := context.WithCancel(t.Context())
	s, done := must(Listen(ctx, c, f, metrics...)), make(chan error)
	go func() { done <- s.Serve(ctx) }()
	stop = sync.OnceValue(func() error { cancel(); return <-done })
	t.Cleanup(func() {
		if err := stop(); err != nil {
			t.Errorf("Serve: %v", err)
		}
	})
	return s, stop
}

func dial(t *testing.T, s *Server, creds credentials.TransportCredentials) *grpc.ClientConn {
	t.Helper()
	conn := must(grpc.NewClient(s.Address(), grpc.WithTransportCredentials(creds)))
	t.Cleanup(func() { conn.Close() })
	return conn
}

func call(ctx context.Context, conn *grpc.ClientConn, tag string) codes.Code {
	_, err := fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(ctx, &fnv1.RunFunctionRequest{Meta: &fnv1.RequestMeta{Tag: tag}})
	return status.Code(err)
}

func issueInto(t *testing.T, dir string, ca *authority.Authority) string {
	t.Helper()
	for name, content := range must(ca.Issue("127.0.0.1")) {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// client trusts one authority, and shows a certificate from another.
func client(trusts, issuer *authority.Authority) credentials.TransportCredentials {
	config, files := trusts.ClientTLS(), must(issuer.Issue())
	config.Certificates = []tls.Certificate{must(tls.X509KeyPair(files["tls.crt"], files["tls.key"]))}
	return credentials.NewTLS(config)
}

func TestWhoMayCall(t *testing.T) {
	ca, other := must(authority.New("test")), must(authority.New("test"))
	dir := issueInto(t, t.TempDir(), ca)
	cases := map[string]struct {
		reason string
		config Config
		client credentials.TransportCredentials
		tag    string
		want   codes.Code
	}{
		"Crossplane":    {reason: "A client with a certificate from the CA is served.", config: Config{TLSCertsDir: dir}, client: client(ca, ca), want: codes.OK},
		"OtherCA":       {reason: "Clients are verified.", config: Config{TLSCertsDir: dir}, client: client(ca, other), want: codes.Unavailable},
		"NoCertificate": {reason: "TLS is mutual.", config: Config{TLSCertsDir: dir}, client: credentials.NewTLS(ca.ClientTLS()), want: codes.Unavailable},
		"PlainText":     {reason: "Nothing falls back to plain text.", config: Config{TLSCertsDir: dir}, client: insecure.NewCredentials(), want: codes.Unavailable},
		"Insecure":      {reason: "--insecure wins over a folder, even a missing one.", config: Config{TLSCertsDir: "absent", Insecure: true}, client: insecure.NewCredentials(), want: codes.OK},
		"TooLarge":      {reason: "The size limit is in MiB.", config: Config{Insecure: true}, client: insecure.NewCredentials(), tag: strings.Repeat("x", 1<<20), want: codes.ResourceExhausted},
		"Large":         {reason: "The size limit is in MiB.", config: Config{Insecure: true}, client: insecure.NewCredentials(), tag: strings.Repeat("x", 1<<20-100), want: codes.OK},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			s, _ := start(t, tc.config, echo{})
			if diff := cmp.Diff(tc.want, call(t.Context(), dial(t, s, tc.client), tc.tag)); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestRefusesToStart(t *testing.T) {
	taken := must(new(net.ListenConfig).Listen(t.Context(), "tcp", anyPort))
	defer taken.Close()
	cases := map[string]struct {
		reason string
		config Config
		want   error
	}{
		"NoChoice":       {"Plain text has to be asked for.", Config{Address: anyPort}, ErrNoCertificate},
		"NoCertificates": {"A wrong folder shows before the first client.", Config{Address: anyPort, TLSCertsDir: t.TempDir()}, fs.ErrNotExist},
		"PortTaken":      {"A busy port is an error.", Config{Address: taken.Addr().String(), Insecure: true}, syscall.EADDRINUSE},
		"MetricsTaken":   {"Metrics do not go missing silently.", Config{Address: anyPort, MetricsAddress: taken.Addr().String(), Insecure: true}, syscall.EADDRINUSE},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			tc.config.Network = "tcp"
			if _, err := Listen(t.Context(), tc.config, echo{}); !errors.Is(err, tc.want) {
				t.Errorf("%s\nListen() = %v, want %v", tc.reason, err, tc.want)
			}
		})
	}
}

func TestRenewedCertificatesAreUsed(t *testing.T) {
	before, after := must(authority.New("test")), must(authority.New("test"))
	dir := issueInto(t, t.TempDir(), before)
	s, _ := start(t, Config{TLSCertsDir: dir}, echo{})
	open := dial(t, s, client(before, before))

	got := []codes.Code{call(t.Context(), open, "")}
	issueInto(t, dir, after)
	for _, conn := range []*grpc.ClientConn{open, dial(t, s, client(after, after)), dial(t, s, client(after, before))} {
		got = append(got, call(t.Context(), conn, ""))
	}
	if diff := cmp.Diff([]codes.Code{codes.OK, codes.OK, codes.OK, codes.Unavailable}, got); diff != "" {
		t.Errorf("Before; then the open connection, a renewed client and a stale one: -want +got:\n%s", diff)
	}
}

func TestStopFinishesCalls(t *testing.T) {
	entered, release := make(chan struct{}), make(chan struct{})
	s, stop := start(t, Config{Insecure: true}, echo{during: func() { close(entered); <-release }})
	conn := dial(t, s, insecure.NewCredentials())
	watching, stopWatching := context.WithCancel(t.Context())
	defer stopWatching()
	watch := must(healthv1.NewHealthClient(conn).Watch(watching, &healthv1.HealthCheckRequest{}))

	result := make(chan codes.Code)
	go func() { result <- call(t.Context(), conn, "") }()
	<-entered
	healths := []string{must(watch.Recv()).GetStatus().String()}
	go stop() //nolint:errcheck // The cleanup checks it.
	healths = append(healths, must(watch.Recv()).GetStatus().String())
	close(release)

	if diff := cmp.Diff(codes.OK, <-result); diff != "" {
		t.Errorf("The call in flight: -want +got:\n%s", diff)
	}
	if diff := cmp.Diff([]string{"SERVING", "NOT_SERVING"}, healths); diff != "" {
		t.Errorf("Health: -want +got:\n%s", diff)
	}
}

func TestBetaProtocolAndMetrics(t *testing.T) {
	s, _ := start(t, Config{Insecure: true, MetricsAddress: anyPort}, echo{}, prometheus.NewGauge(prometheus.GaugeOpts{Name: "given"}))
	beta := fnv1beta1.NewFunctionRunnerServiceClient(dial(t, s, insecure.NewCredentials()))
	rsp := must(beta.RunFunction(t.Context(), &fnv1beta1.RunFunctionRequest{Meta: &fnv1beta1.RequestMeta{Tag: "tag"}}))
	if diff := cmp.Diff("tag", rsp.GetMeta().GetTag()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}

	scrape := must(http.DefaultClient.Do(must(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+s.metricsListener.Addr().String()+"/metrics", nil)))) //nolint:bodyclose // It is, on the next line.
	defer scrape.Body.Close()
	page := string(must(io.ReadAll(scrape.Body)))
	for _, want := range []string{"\ngiven 0\n", "\ngrpc_server_handled_total{grpc_code=\"OK\"", "\ngo_goroutines "} {
		if !strings.Contains(page, want) {
			t.Errorf("/metrics lacks %q:\n%s", want, page)
		}
	}
}
