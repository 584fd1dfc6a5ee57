package environmentd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"
)

// Client speaks the SQL ports' stand-in protocol, which has neither TLS nor
// logins: "WRITE value" is answered by "OK generation" or "ERROR reason".
type Client struct {
	conn    io.Writer
	replies *bufio.Reader
}

// NewClient returns a client on an open connection to a SQL port. The caller sets its deadlines.
func NewClient(conn io.ReadWriter) *Client {
	return &Client{conn: conn, replies: bufio.NewReader(conn)}
}

// Write stores one line of text, and returns the generation that acknowledged it.
// It blocks while the SQL layer boots.
func (c *Client) Write(value string) (generation int64, err error) {
	if _, err := fmt.Fprintf(c.conn, "WRITE %s\n", value); err != nil {
		return 0, err
	}
	reply, err := c.replies.ReadString('\n')
	if err != nil {
		return 0, err
	}
	verdict, detail, _ := strings.Cut(strings.TrimSpace(reply), " ")
	if verdict != "OK" {
		return 0, errors.New("write refused: " + detail)
	}
	return strconv.ParseInt(detail, 10, 64)
}

func (s *server) serveSQL(ctx context.Context, l listener, socket net.Listener) {
	s.tasks.Go(func() {
		<-ctx.Done()
		_ = socket.Close()
	})
	for {
		conn, err := socket.Accept()
		if err != nil {
			return
		}
		s.tasks.Go(func() { s.serveConnection(ctx, l, conn) })
	}
}

func (s *server) serveConnection(ctx context.Context, l listener, conn net.Conn) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	context.AfterFunc(ctx, func() { _ = conn.Close() })

	in := bufio.NewReader(conn)
	first, err := in.Peek(1)
	if err != nil || !s.awaitSQL(ctx) {
		return
	}
	if first[0] == 0 { // The high byte of a PostgreSQL packet's length.
		s.servePostgreSQL(ctx, l, bufferedConn{conn, in})
		return
	}
	for lines := bufio.NewScanner(in); lines.Scan(); {
		if _, err := fmt.Fprintln(conn, s.execute(lines.Text())); err != nil {
			return
		}
	}
}

func (s *server) execute(line string) string {
	value, ok := strings.CutPrefix(line, "WRITE ")
	if !ok {
		return "ERROR unknown command"
	}
	var err error
	s.with(func(p *Process, _ time.Time) { err = p.Write(value) })
	if err != nil {
		return "ERROR " + err.Error()
	}
	return fmt.Sprint("OK ", s.config.generation)
}
