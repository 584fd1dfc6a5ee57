package live

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"slices"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"github.com/function-materialize/function-materialize/test/bench/replay"
	"github.com/function-materialize/function-materialize/test/rig"
)

// A tap stands between Crossplane and the function, and keeps their calls.
type tap struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	function fnv1.FunctionRunnerServiceClient

	mu    sync.Mutex
	calls []call
}

type call struct {
	req *fnv1.RunFunctionRequest
	rsp *fnv1.RunFunctionResponse
}

// startTap taps the rig until ctx ends.
func startTap(ctx context.Context, r *rig.Rig) (*tap, error) {
	files, err := r.CA.Issue("127.0.0.1")
	if err != nil {
		return nil, err
	}
	certificate, err := tls.X509KeyPair(files["tls.crt"], files["tls.key"])
	if err != nil {
		return nil, err
	}
	config := r.CA.ClientTLS()
	config.Certificates = []tls.Certificate{certificate}
	conn, dialErr := grpc.NewClient(r.FunctionAddress, grpc.WithTransportCredentials(credentials.NewTLS(config)))
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err := errors.Join(dialErr, err); err != nil {
		return nil, err
	}
	t, server := &tap{function: fnv1.NewFunctionRunnerServiceClient(conn)}, grpc.NewServer(grpc.Creds(credentials.NewTLS(config)))
	fnv1.RegisterFunctionRunnerServiceServer(server, t)
	go server.Serve(listener) //nolint:errcheck // It returns only once it is stopped.
	context.AfterFunc(ctx, func() {
		server.Stop()
		_ = conn.Close()
	})
	return t, r.SendCallsTo(ctx, rig.FunctionRevision, listener.Addr().String())
}

func (t *tap) RunFunction(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	rsp, err := t.function.RunFunction(ctx, req)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls = append(t.calls, call{req, rsp})
	return rsp, err
}

// callsFor returns the calls for a namespace's instance, oldest first.
func (t *tap) callsFor(namespace string) []call {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.calls), func(c call) bool {
		return replay.Composite(c.req.GetObserved()).Text("metadata", "namespace") != namespace
	})
}
