// Package proxy lets a real process reach names that only a dialer knows,
// through the standard proxy variables.
package proxy

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"time"
)

// Dial opens a connection. The proxy reaches nothing but what it returns.
type Dial func(ctx context.Context, network, address string) (net.Conn, error)

// Serve proxies HTTP, CONNECT and SOCKS5 on loopback until ctx ends. It returns the variables that lead a process there.
func Serve(ctx context.Context, dial Dial) ([]string, error) {
	web, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	socks, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, web.Close())
	}
	server := &http.Server{Handler: handler(dial), ReadHeaderTimeout: time.Minute}
	go server.Serve(web) //nolint:errcheck // It returns only once it is closed.
	go serveSOCKS(ctx, socks, dial)
	context.AfterFunc(ctx, func() { _, _ = server.Close(), socks.Close() })

	return []string{
		"HTTP_PROXY=http://" + web.Addr().String(),
		"ALL_PROXY=socks5://" + socks.Addr().String(),
	}, nil
}

func handler(dial Dial) http.Handler {
	forward := &httputil.ReverseProxy{
		Rewrite:   func(*httputil.ProxyRequest) {},
		Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true},
		ErrorLog:  log.New(io.Discard, "", 0),
		// In a cluster an absent server is a failed connection, never a 502.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			forward.ServeHTTP(w, r)
			return
		}
		server, err := dial(r.Context(), "tcp", r.Host)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			_ = server.Close()
			return
		}
		join(client, server, []byte("HTTP/1.1 200 OK\r\n\r\n"))
	})
}

// join greets the client, then copies both ways until either side is done.
func join(client, server net.Conn, greeting []byte) {
	hangUp := func() { _, _ = client.Close(), server.Close() }
	defer hangUp()
	if _, err := client.Write(greeting); err != nil {
		return
	}
	go func() {
		defer hangUp()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}
