package model

import (
	"net"
	"testing"
)

// Refusing returns a provider to which no connection can be made.
func Refusing(t testing.TB) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	// The calling end of a connection holds a port on which nothing listens. A
	// port that was merely closed could go to another test's server.
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return &Server{URL: "http://" + conn.LocalAddr().String()}
}
