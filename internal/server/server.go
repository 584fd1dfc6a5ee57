// Package server serves a composition function. It stands in for the SDK's
// Serve, which cannot stop, reads its certificate once, and hides a failure to
// serve metrics.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	function "github.com/crossplane/function-sdk-go"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	fnv1beta1 "github.com/crossplane/function-sdk-go/proto/v1beta1"
	grpcprometheus "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"

	"github.com/function-materialize/function-materialize/internal/codec"
)

const (
	// drainTimeout ends within the 30 seconds that Kubernetes gives a pod to stop.
	drainTimeout = 20 * time.Second
	// A call never waits, so more at once would only take memory. The rest queue in the caller.
	concurrentCalls = 4
)

// Config says where and how to serve. Embed it in a kong command.
type Config struct {
	Network            string `default:"tcp"               help:"The network to listen on for gRPC."`
	Address            string `default:":9443"             help:"The address to listen on for gRPC."`
	TLSCertsDir        string `env:"TLS_SERVER_CERTS_DIR"  help:"The folder with tls.crt, tls.key, and the ca.crt that clients are verified against." placeholder:"DIR"`
	Insecure           bool   `help:"Serve without mTLS, whatever --tls-certs-dir says."`
	MaxRecvMessageSize uint16 `default:"16"                help:"The largest request, in MiB."`
	MetricsAddress     string `default:":8080"             help:"The address of /metrics. Empty turns it off."`
}

// A Server is listening.
type Server struct {
	grpc         *grpc.Server
	grpcListener net.Listener
	health       *health.Server

	metrics         *http.Server
	metricsListener net.Listener
}

// Listen binds every address, so that a mistake shows at the start. The caller must then call Serve.
func Listen(ctx context.Context, c Config, f fnv1.FunctionRunnerServiceServer, metrics ...prometheus.Collector) (*Server, error) {
	credentials, err := c.credentials()
	if err != nil {
		return nil, err
	}
	calls := grpcprometheus.NewServerMetrics()
	s := &Server{
		health: health.NewServer(),
		grpc: grpc.NewServer(
			grpc.Creds(credentials),
			grpc.MaxRecvMsgSize(int(c.MaxRecvMessageSize)<<20),
			grpc.ForceServerCodecV2(codec.New()),
			grpc.MaxConcurrentStreams(concurrentCalls),
			grpc.NumStreamWorkers(concurrentCalls),
			grpc.UnaryInterceptor(calls.UnaryServerInterceptor()),
		),
	}
	fnv1.RegisterFunctionRunnerServiceServer(s.grpc, f)
	fnv1beta1.RegisterFunctionRunnerServiceServer(s.grpc, function.ServeBeta(f))
	healthv1.RegisterHealthServer(s.grpc, s.health)
	reflection.Register(s.grpc)

	var listener net.ListenConfig
	if s.grpcListener, err = listener.Listen(ctx, c.Network, c.Address); err != nil {
		return nil, fmt.Errorf("cannot listen for gRPC: %w", err)
	}
	if c.MetricsAddress == "" {
		return s, nil
	}
	if s.metricsListener, err = listener.Listen(ctx, "tcp", c.MetricsAddress); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot listen for metrics: %w", err), s.grpcListener.Close())
	}
	s.metrics = metricsServer(append(metrics, calls))
	return s, nil
}

func metricsServer(metrics []prometheus.Collector) *http.Server {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(metrics...)
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	return &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
}

// Address returns where gRPC is served.
func (s *Server) Address() string { return s.grpcListener.Addr().String() }

// Serve answers until ctx ends, and then finishes the calls that have begun.
func (s *Server) Serve(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return ignore(s.grpc.Serve(s.grpcListener), grpc.ErrServerStopped) })
	if s.metrics != nil {
		group.Go(func() error { return ignore(s.metrics.Serve(s.metricsListener), http.ErrServerClosed) })
	}
	group.Go(func() error {
		<-ctx.Done()
		return s.stop()
	})
	return group.Wait()
}

func (s *Server) stop() error {
	s.health.Shutdown()
	defer time.AfterFunc(drainTimeout, s.grpc.Stop).Stop()
	s.grpc.GracefulStop()
	if s.metrics == nil {
		return nil
	}
	return s.metrics.Close()
}

func ignore(err, expected error) error {
	if errors.Is(err, expected) {
		return nil
	}
	return err
}
