package environmentd

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"time"
)

const (
	systemUser    = "mz_system"
	sessionCookie = "mz_session"

	bodySkipRefused    = `{"message":"cannot skip catchup in this phase of initialization; try again later"}`
	bodyPromoteRefused = `{"result":{"Failure":{"message":"cannot promote leader while initializing"}}}`
	bodyPromoted       = `{"result":"Success"}`
)

func (s *server) serveHTTP(ctx context.Context, l listener, socket net.Listener) {
	if l.tls {
		socket = tls.NewListener(socket, s.config.tls)
	}
	server := &http.Server{Handler: s.routes(l), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	s.tasks.Go(func() { _ = server.Serve(socket) })
	<-ctx.Done()
	_ = server.Close()
}

func (s *server) routes(l listener) http.Handler {
	mux := http.NewServeMux()
	guard := func(h http.HandlerFunc) http.HandlerFunc { return h }
	if l.authenticator != "None" {
		guard = func(h http.HandlerFunc) http.HandlerFunc { return s.authenticated(l, h) }
	}
	if l.authenticator == "Password" || l.authenticator == "Oidc" {
		mux.HandleFunc("POST /api/login", s.login)
	}
	if l.routes["internal"] != "" {
		mux.HandleFunc("GET /api/leader/status", guard(s.leaderRoute(status)))
		mux.HandleFunc("POST /api/leader/skip-catchup", guard(s.leaderRoute(skipCatchUp)))
		mux.HandleFunc("POST /api/leader/promote", guard(s.leaderRoute(promote)))
	}
	return mux
}

func status(p *Process, _ time.Time) (int, string) {
	return http.StatusOK, fmt.Sprintf(`{"status":%q}`, p.Status())
}

func skipCatchUp(p *Process, now time.Time) (int, string) {
	if !p.SkipCatchUp(now) {
		return http.StatusBadRequest, bodySkipRefused
	}
	return http.StatusNoContent, ""
}

func promote(p *Process, now time.Time) (int, string) {
	if !p.Promote(now) {
		return http.StatusBadRequest, bodyPromoteRefused
	}
	return http.StatusOK, bodyPromoted
}

func (s *server) leaderRoute(answer func(*Process, time.Time) (int, string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		code, body := 0, ""
		s.with(func(p *Process, now time.Time) {
			if p.Listening() {
				code, body = answer(p, now)
			}
			if r.Method == http.MethodPost {
				s.container.Backends.announceChange() // It may have set a timer.
			}
		})
		if code == 0 {
			panic(http.ErrAbortHandler) // The process is gone, and its sockets are about to close.
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func (s *server) login(w http.ResponseWriter, r *http.Request) {
	var body struct{ Username, Password *string }
	switch {
	case !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json"):
		w.WriteHeader(http.StatusUnsupportedMediaType)
	case json.NewDecoder(r.Body).Decode(&body) != nil:
		w.WriteHeader(http.StatusBadRequest)
	case body.Username == nil || body.Password == nil:
		w.WriteHeader(http.StatusUnprocessableEntity)
	case !s.awaitSQL(r.Context()) || !s.accepts(*body.Username, *body.Password):
		w.WriteHeader(http.StatusUnauthorized)
	default:
		session := rand.Text()
		s.sessions.Store(session, true)
		http.SetCookie(w, &http.Cookie{Name: sessionCookie, Value: session, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: r.TLS != nil})
	}
}

func (s *server) authenticated(l listener, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.awaitSQL(r.Context()) || !s.hasSession(r) || l.routes["internal"] == "Normal" {
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = io.WriteString(w, "unauthorized")
			return
		}
		next(w, r)
	}
}

func (s *server) hasSession(r *http.Request) bool {
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return false
	}
	_, ok := s.sessions.Load(cookie.Value)
	return ok
}

func (s *server) accepts(user, password string) bool {
	return user == systemUser && password != "" && password == s.config.password && !s.container.Faults.WrongPassword
}

// awaitSQL blocks until the SQL layer is up, or reports that ctx ended first.
func (s *server) awaitSQL(ctx context.Context) bool {
	select {
	case <-s.sqlUp:
		return true
	case <-ctx.Done():
		return false
	}
}
