// Package submit serves the one MCP tool through which an agent hands in the
// result of a turn.
package submit

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tewake/tewake/internal/agent"
)

// Server serves the tool on loopback, for any number of turns at once. The
// zero value is ready, and listens only once an endpoint is asked for.
type Server struct {
	mu      sync.Mutex
	schemas map[string]*jsonschema.Resolved // by their text
	turns   map[string]http.Handler         // by their token
	http    *http.Server
	url     string
	closed  bool
}

// Open returns the slot for one turn's result, which must fit schema. The
// schema describes an object.
func (s *Server) Open(schema json.RawMessage) (*Slot, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	resolved, ok := s.schemas[string(schema)]
	if !ok {
		var err error
		if resolved, err = resolve(schema); err != nil {
			return nil, fmt.Errorf("read result schema: %w", err)
		}
		if s.schemas == nil {
			s.schemas = map[string]*jsonschema.Resolved{}
		}
		s.schemas[string(schema)] = resolved
	}
	return &Slot{server: s, schema: schema, resolved: resolved}, nil
}

// Close stops listening and drops every connection.
func (s *Server) Close() error {
	s.mu.Lock()
	s.closed = true
	server := s.http
	s.mu.Unlock()
	if server == nil {
		return nil
	}
	return server.Close()
}

// admit serves h under a new token.
func (s *Server) admit(h http.Handler) (agent.Endpoint, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return agent.Endpoint{}, errors.New("the server is closed")
	}
	if s.http == nil {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return agent.Endpoint{}, err
		}
		server := &http.Server{
			Handler:           http.HandlerFunc(s.route),
			ReadHeaderTimeout: time.Minute,
			ErrorLog:          log.New(io.Discard, "", 0),
		}
		s.http, s.url, s.turns = server, "http://"+listener.Addr().String()+"/mcp", map[string]http.Handler{}
		go func() { _ = server.Serve(listener) }() // ends with Close
	}
	endpoint := agent.Endpoint{URL: s.url, Token: rand.Text(), Reached: new(atomic.Bool)}
	s.turns[endpoint.Token] = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		endpoint.Reached.Store(true)
		h.ServeHTTP(w, r)
	})
	return endpoint, nil
}

func (s *Server) revoke(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.turns, token)
}

func (s *Server) route(w http.ResponseWriter, r *http.Request) {
	token, bearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	s.mu.Lock()
	turn := s.turns[token]
	s.mu.Unlock()
	if !bearer || turn == nil {
		http.Error(w, "the token is not that of a running turn", http.StatusUnauthorized)
		return
	}
	turn.ServeHTTP(w, r)
}
