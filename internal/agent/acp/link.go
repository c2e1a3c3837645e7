package acp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// errGone is the outcome of a request that the process ended without answering.
var errGone = errors.New("the agent has gone")

// message is the envelope of JSON-RPC.
type message struct {
	Version string            `json:"jsonrpc"`
	ID      json.RawMessage   `json:"id"`
	Method  string            `json:"method"`
	Params  json.RawMessage   `json:"params"`
	Error   *sdk.RequestError `json:"error"`
}

// link joins a process to the SDK's connection. It is the process's
// stream.Parser, so the connection sees no oversized line and no logging.
type link struct {
	turn    *turn
	conn    *sdk.Connection
	replies *io.PipeReader // the process's standard input
	sent    *io.PipeWriter // its other end
	printed *io.PipeWriter // to the connection

	waiting atomic.Bool   // a request has had no answer yet
	over    chan struct{} // closed once tewake has no more to ask
}

func connect(t *turn) *link {
	l := &link{turn: t, over: make(chan struct{})}
	var received *io.PipeReader
	received, l.printed = io.Pipe()
	l.replies, l.sent = io.Pipe()
	l.conn = sdk.NewConnection(l.serve, l.sent, received)
	l.conn.SetLogger(slog.New(slog.DiscardHandler))
	return l
}

// Line takes updates itself: the connection would queue them, and hang up
// when a long history is replayed faster than that queue empties.
func (l *link) Line(line []byte) *agent.Failure {
	var m message
	switch {
	case !stream.Decode(line, &m) || m.Version == "":
	case m.ID != nil:
		if m.Method == "" {
			l.waiting.Store(false)
		}
		// The connection reads until close, and takes any line under stream.MaxLine.
		_, _ = l.printed.Write(append(line[:len(line):len(line)], '\n'))
	case m.Method == sdk.ClientMethodSessionUpdate:
		var n sdk.SessionNotification
		if json.Unmarshal(m.Params, &n) == nil { // else it is of a kind that a later version added
			l.turn.update(n)
		}
	}
	return nil
}

func (l *link) Done() bool {
	select {
	case <-l.over:
		return true
	default:
		return false
	}
}

// serve answers the agent's requests. tewake offers it neither files nor terminals.
func (l *link) serve(_ context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	if method != sdk.ClientMethodSessionRequestPermission {
		return nil, sdk.NewMethodNotFound(method)
	}
	var request sdk.RequestPermissionRequest
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, sdk.NewInvalidParams(err.Error())
	}
	return sdk.RequestPermissionResponse{Outcome: l.turn.decide(request)}, nil
}

// hangUp ends the process's input, on which an agent should exit.
func (l *link) hangUp() {
	_ = l.sent.Close()
	close(l.over)
}

// close follows the process's end. It fails what is unanswered, and waits for hangUp.
func (l *link) close() {
	_ = errors.Join(l.replies.Close(), l.printed.Close())
	<-l.over
}

// ask sends a request. The error is errGone or an *sdk.RequestError. It needs no
// context: whatever stops the process leads to close.
func ask[R any](l *link, method string, params any) (R, error) {
	l.waiting.Store(true)
	result, err := sdk.SendRequest[R](l.conn, context.Background(), method, params)
	// The connection words its own failures like an agent's.
	if err != nil && l.waiting.Load() {
		err = errGone
	}
	return result, err
}
