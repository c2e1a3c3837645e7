// Package model is a scripted stand-in for a model's provider. It speaks the
// providers' protocols on loopback, one to a file, so that real agent CLIs
// can be tested. No model is involved: a test's function decides every reply.
package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// Script decides the reply to a request. It is called concurrently, off the
// test's goroutine, and may block, for instance on a barrier.
type Script func(*Request) Reply

// Server is a running scripted provider.
type Server struct {
	URL string // without a path

	t       testing.TB
	script  Script
	closing chan struct{}
	serial  atomic.Int64

	mu    sync.Mutex
	usage Usage
}

// Usage is what a Server has been asked and has charged. The kinds of token do
// not overlap, and a request that failed or stalled costs none.
type Usage struct {
	Requests              int
	Bytes                 int // of all requests, uncompressed
	Input, Cached, Output int64
}

// wire is one provider's protocol.
type wire interface {
	parse(body []byte) (*Request, error)
	// answer streams a reply. It writes nothing and returns an error if the
	// reply needs a tool that was not offered.
	answer(out events, id string, req *Request, reply Reply, cost Usage) error
	refuse(w http.ResponseWriter, reply Reply)
}

// routes holds the endpoints by their pattern for http.ServeMux. Each
// protocol's file adds its own, in init.
var routes = map[string]func(*Server) http.Handler{}

// speak makes every server play its script at pattern.
func speak(pattern string, protocol wire) {
	routes[pattern] = func(s *Server) http.Handler { return s.handler(protocol) }
}

// fixed makes every server answer pattern with the same JSON.
func fixed(pattern, body string) {
	routes[pattern] = func(*Server) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, body) })
	}
}

// Start serves script until the test ends. A request that offers no tools is a
// CLI's own side request: it gets fixed text, and script never sees it.
func Start(t testing.TB, script Script) *Server {
	s := &Server{t: t, script: script, closing: make(chan struct{})}
	mux := http.NewServeMux()
	for pattern, handler := range routes {
		mux.Handle(pattern, handler(s))
	}
	server := httptest.NewServer(mux)
	s.URL = server.URL
	t.Cleanup(func() {
		close(s.closing)
		server.Close()
	})
	return s
}

// Usage returns the totals so far.
func (s *Server) Usage() Usage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.usage
}

func (s *Server) charge(u Usage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.usage.Requests += u.Requests
	s.usage.Bytes += u.Bytes
	s.usage.Input += u.Input
	s.usage.Cached += u.Cached
	s.usage.Output += u.Output
}

func (s *Server) handler(protocol wire) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := readBody(r)
		if err != nil {
			return // the CLI was stopped while it was sending
		}
		if err := s.serve(w, r, protocol, body); err != nil {
			s.t.Errorf("scripted model: %v", err)
			protocol.refuse(w, Fail(http.StatusBadRequest))
		}
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, protocol wire, body []byte) error {
	req, err := protocol.parse(body)
	if err != nil {
		return fmt.Errorf("read request: %w", err)
	}
	req.Size, req.Body = len(body), string(body)
	s.charge(Usage{Requests: 1, Bytes: len(body)})
	reply := Say("This text is scripted.")
	if len(req.Tools) > 0 {
		reply = s.script(req)
	}

	switch reply.action {
	case stall:
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush()
		select {
		case <-r.Context().Done():
		case <-s.closing:
		}
	case fail, overflow, limit:
		protocol.refuse(w, reply)
	default:
		// The amounts vary, so that a total cannot come out right by chance.
		cost := Usage{Input: int64(len(body) / 16), Cached: int64(len(body) / 8), Output: int64(len(reply.text)/4 + 5)}
		s.charge(cost)
		id := fmt.Sprintf("scripted_%d", s.serial.Add(1))
		err := protocol.answer(events{w}, id, req, reply, cost)
		if err != nil && reply.otherwise != nil {
			return protocol.answer(events{w}, id, req, *reply.otherwise, cost)
		}
		return err
	}
	return nil
}

func readBody(r *http.Request) ([]byte, error) {
	if r.Header.Get("Content-Encoding") != "zstd" {
		return io.ReadAll(r.Body)
	}
	decoder, err := zstd.NewReader(r.Body)
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return io.ReadAll(decoder)
}

// events writes server-sent events. Write errors are dropped here and in
// writeJSON: they only mean that the CLI has gone.
type events struct{ w http.ResponseWriter }

// send writes an event whose other fields are the JSON members in format.
func (e events) send(kind, format string, args ...any) {
	e.w.Header().Set("Content-Type", "text/event-stream")
	if format != "" {
		format = "," + format
	}
	_, _ = fmt.Fprintf(e.w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fmt.Sprintf(format, args...))
}

func writeJSON(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

// quote returns s as a JSON string, which is also a JavaScript one.
func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always encodes
	return string(quoted)
}
