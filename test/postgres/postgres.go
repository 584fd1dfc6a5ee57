//go:build unix

// Package postgres runs a real PostgreSQL server in the place of Materialize's
// SQL layer: it has the superuser mz_system and the database materialize.
package postgres

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/function-materialize/function-materialize/test/rig"
)

// nobody runs the server when the test runs as root, which PostgreSQL refuses.
const nobody = 65534

// Options are what clients must bring. The zero value asks for nothing.
type Options struct {
	// Password is mz_system's.
	Password string
	// Certificate and Key, in PEM, offer TLS.
	Certificate, Key []byte
}

// A Server listens on loopback until its test ends.
type Server struct {
	Address *net.TCPAddr
	dir     string
}

// Start skips the test when PostgreSQL is not on PATH, or fails it in CI.
func Start(tb testing.TB, o Options) *Server {
	tb.Helper()
	rig.RequirePrograms(tb, "initdb", "postgres")
	// Nobody else may enter tb.TempDir's parent, and its path is too long for a socket.
	dir, err := os.MkdirTemp("", "postgres") //nolint:usetesting // See above.
	must(tb, err)
	tb.Cleanup(func() { must(tb, os.RemoveAll(dir)) })
	must(tb, disown(dir))
	for name, content := range map[string][]byte{"tls.crt": o.Certificate, "tls.key": o.Key} {
		must(tb, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		must(tb, disown(filepath.Join(dir, name)))
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(tb, err)
	address, _ := listener.Addr().(*net.TCPAddr)
	s := &Server{Address: address, dir: dir}

	auth := "trust"
	if o.Password != "" {
		auth = "scram-sha-256"
	}
	if out, err := s.command(tb.Context(), "initdb", "--pgdata=data", "--username=mz_system", "--auth-local=trust", "--auth-host="+auth,
		"--pwfile="+s.passwordFile(tb, o.Password), "--encoding=UTF8", "--locale=C", "--no-sync").CombinedOutput(); err != nil {
		tb.Fatalf("initdb: %v\n%s", err, out)
	}
	server := s.command(tb.Context(), "postgres", "-D", "data", "-F", "-k", dir, "-h", address.IP.String(), "-p", fmt.Sprint(address.Port),
		fmt.Sprintf("--ssl=%t", o.Key != nil), "--ssl_cert_file=../tls.crt", "--ssl_key_file=../tls.key")
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGQUIT) }
	must(tb, listener.Close())
	must(tb, server.Start())
	tb.Cleanup(func() { _ = server.Wait() })

	var last error
	if wait.PollUntilContextTimeout(tb.Context(), 50*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		_, last = s.query(ctx, "postgres", "CREATE DATABASE materialize")
		return last == nil, nil
	}) != nil {
		tb.Fatalf("PostgreSQL did not start: %v", last)
	}
	return s
}

// Query runs statements as mz_system, and returns the first column of their rows.
func (s *Server) Query(tb testing.TB, sql string) []string {
	tb.Helper()
	values, err := s.query(tb.Context(), "materialize", sql)
	must(tb, err)
	return values
}

func (s *Server) query(ctx context.Context, database, sql string) ([]string, error) {
	conn, err := pgx.Connect(ctx, fmt.Sprintf("host=%s port=%d user=mz_system dbname=%s", s.dir, s.Address.Port, database))
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	results, err := conn.PgConn().Exec(ctx, sql).ReadAll()
	var values []string
	for _, result := range results {
		for _, row := range result.Rows {
			values = append(values, string(row[0]))
		}
	}
	return values, err
}

func (s *Server) passwordFile(tb testing.TB, password string) string {
	tb.Helper()
	path := filepath.Join(s.dir, "password")
	must(tb, os.WriteFile(path, []byte(password+"\n"), 0o600))
	must(tb, disown(path))
	return path
}

func (s *Server) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = s.dir
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

func disown(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
