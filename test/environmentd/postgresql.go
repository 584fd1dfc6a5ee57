package environmentd

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/binary"
	"io"
	"net"

	"github.com/jackc/pgx/v5/pgproto3"
)

// Requests that may precede a PostgreSQL startup message.
const (
	sslRequest    = 80877103
	gssRequest    = 80877104
	requestLength = 8
)

// bufferedConn is a connection some of which has been read ahead.
type bufferedConn struct {
	net.Conn

	in *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.in.Read(p) }

// servePostgreSQL negotiates TLS as the listener would, and leaves the rest of the
// session, logging in included, to a real server.
func (s *server) servePostgreSQL(ctx context.Context, l listener, client bufferedConn) {
	secure := false
	for {
		header, err := client.in.Peek(requestLength)
		if err != nil {
			return
		}
		code := binary.BigEndian.Uint32(header[4:])
		if code != sslRequest && code != gssRequest {
			break
		}
		_, _ = client.in.Discard(requestLength)
		if code == gssRequest || !l.tls {
			_, _ = io.WriteString(client, "N")
			continue
		}
		_, _ = io.WriteString(client, "S")
		conn := tls.Server(client, s.config.tls)
		client, secure = bufferedConn{conn, bufio.NewReader(conn)}, true
	}
	if l.tls && !secure {
		refuse(client, "TLS encryption is required")
		return
	}
	if s.container.PostgreSQL == "" {
		refuse(client, "this simulated environmentd has no PostgreSQL server")
		return
	}
	backend, err := new(net.Dialer).DialContext(ctx, "tcp", s.container.PostgreSQL)
	if err != nil {
		refuse(client, err.Error())
		return
	}
	s.tasks.Go(func() {
		_, _ = io.Copy(backend, client)
		_ = backend.Close()
	})
	_, _ = io.Copy(client, backend)
}

func refuse(client io.Writer, message string) {
	packet, _ := (&pgproto3.ErrorResponse{Severity: "FATAL", Code: "08004", Message: message}).Encode(nil)
	_, _ = client.Write(packet)
}
