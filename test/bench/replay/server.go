package replay

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/prometheus/procfs"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"

	"github.com/function-materialize/function-materialize/test/rig"
	"github.com/function-materialize/function-materialize/test/rig/process"
)

// The programs, which make bench puts on PATH.
const (
	templatingProgram = "function-go-templating"
	peerProgram       = "bench-peer"
)

// A server is a function in a process of its own.
type server struct {
	process *process.Process
	proc    procfs.Proc
	conn    *grpc.ClientConn
}

func serveOurs(ctx context.Context, env []string) (*server, error) {
	return serve(ctx, append([]string{"REVISION_NAME=" + rig.FunctionRevision}, env...), rig.FunctionName, "--metrics-address=")
}

func serve(ctx context.Context, env []string, program string, args ...string) (*server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	s := &server{process: &process.Process{
		Path: program, Args: append(args, "--insecure", "--address", address), Env: env,
		Log: filepath.Join(os.TempDir(), "bench-"+program+".log"),
	}}
	s.conn, err = grpc.NewClient(address,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.Config{BaseDelay: 20 * time.Millisecond}, MinConnectTimeout: time.Minute}),
		grpc.WithDefaultCallOptions(grpc.ForceCodec(encoded{}), grpc.WaitForReady(true)),
	)
	if err := errors.Join(err, listener.Close()); err != nil {
		return nil, err
	}
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	s.proc, err = procfs.NewProc(s.process.PID())
	return s, err
}

func (s *server) stop() {
	_ = s.conn.Close() // It fails only when closed twice.
	s.process.Kill()
}

// send neither encodes nor decodes, so that the client takes little of the machine.
func (s *server) send(ctx context.Context, req []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var rsp []byte
	if err := s.conn.Invoke(ctx, fnv1.FunctionRunnerService_RunFunction_FullMethodName, &req, &rsp); err != nil {
		return nil, fmt.Errorf("cannot call %s, whose log is %s: %w", s.process.Path, s.process.Log, err)
	}
	return rsp, nil
}

// call returns a response that is not fatal.
func (s *server) call(ctx context.Context, req []byte) (*fnv1.RunFunctionResponse, error) {
	answer, err := s.send(ctx, req)
	rsp := &fnv1.RunFunctionResponse{}
	if err := errors.Join(err, proto.Unmarshal(answer, rsp)); err != nil {
		return nil, err
	}
	for _, result := range rsp.GetResults() {
		if result.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
			return nil, fmt.Errorf("%s: %s", s.process.Path, result.GetMessage())
		}
	}
	return rsp, nil
}

// cpu returns the time that the process has run for, in all its threads and in the kernel.
func (s *server) cpu() (time.Duration, error) {
	stat, err := s.proc.Stat()
	return time.Duration(stat.CPUTime() * float64(time.Second)), err
}

// encoded is the gRPC codec of messages that are already bytes.
type encoded struct{}

func (encoded) Name() string { return "proto" }

func (encoded) Marshal(v any) ([]byte, error) { return *v.(*[]byte), nil }

func (encoded) Unmarshal(data []byte, v any) error {
	*v.(*[]byte) = data
	return nil
}
