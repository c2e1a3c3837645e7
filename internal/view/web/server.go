// Package web draws runs as HTML: live for `tewake ui`, and as one file for
// `tewake report`. Pages are made on the server. One script keeps a page current,
// by patching it with each new rendering that the server sends.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/fault"
)

const loopback = "127.0.0.1"

// Server is the live view of one repository.
type Server struct {
	app      *app.App
	resume   func(run string) error
	listener net.Listener
	token    string

	mu       sync.Mutex
	followed map[int]*followed // by the run's number
}

// Listen takes a port on the loopback address; zero means a free one. resume must
// have a parked run go on in a process of its own.
func Listen(a *app.App, port int, resume func(run string) error) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(port)))
	if err != nil {
		return nil, fault.New("--port: %v", err).Remedy("Give a free port from 1024 to 65535, or leave --port out to have one chosen.")
	}
	return &Server{app: a, resume: resume, listener: listener, token: rand.Text(), followed: map[int]*followed{}}, nil
}

// URL returns the address, with the token, of a run's page, or of all runs for zero.
func (s *Server) URL(run int) string {
	return "http://" + s.listener.Addr().String() + "/" + place{Run: run}.link(s.token)
}

// Serve answers requests until ctx is done, and then frees the port.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler: s.handler(), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve reports what matters
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.document)
	mux.HandleFunc("GET /events", s.stream)
	mux.Handle("POST /answer", form(s.answer))
	mux.Handle("POST /feedback", form(s.feedback))
	mux.Handle("POST /resume", form(s.resumeRun))
	return s.guard(mux)
}

func (s *Server) document(w http.ResponseWriter, r *http.Request) {
	p := s.page(r.Context(), placeOf(r.URL.Query()))
	html, err := render("document", p)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if p.Problem != nil {
		w.WriteHeader(statusOf(p.Problem, http.StatusNotFound))
	}
	_, _ = io.WriteString(w, html) // the browser may have gone
}

// statusOf returns ifInput for what the user can put right.
func statusOf(err error, ifInput int) int {
	if errors.As(err, new(*fault.Input)) {
		return ifInput
	}
	return http.StatusInternalServerError
}
