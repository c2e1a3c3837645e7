package acp

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
)

//go:embed testdata/scripted.sh
var verbs string

func request(t *testing.T) agent.Request {
	return agent.Request{
		Access: role.Write, System: "the instructions", Prompt: "the request", Schema: json.RawMessage(`{"title":"the schema"}`),
		Dir: t.TempDir(), Inputs: t.TempDir(), Procs: proc.NewOwner(t.TempDir()), Env: []string{"PATH=" + os.Getenv("PATH")}, Timeout: time.Minute,
		Submit: func() (agent.Endpoint, error) {
			return agent.Endpoint{URL: "http://127.0.0.1:1/mcp", Token: "the-token"}, nil
		},
	}
}

// played is all that came of a turn.
type played struct {
	agent.Response
	err        error
	heard, log string
}

// play runs a turn on the scripted agent.
func play(ctx context.Context, req agent.Request, script string) (p played) {
	var transcript bytes.Buffer
	req.Transcript = &transcript
	scripted := New([]string{"sh", "-c", verbs + script})
	p.Response, p.err = scripted.Run(ctx, req)
	heard, _ := os.ReadFile(filepath.Join(req.Dir, "heard")) // absent if it heard nothing
	p.heard = string(heard)
	for line := range bytes.Lines(transcript.Bytes()) {
		if len(line) <= stream.MaxLine {
			for _, text := range scripted.Describe(line) {
				p.log += text + "\n"
			}
		}
	}
	return p
}

func succeed(t *testing.T, req agent.Request, script string) played {
	t.Helper()
	p := play(t.Context(), req, script)
	if p.err != nil {
		t.Fatalf("%v\n%s", p.err, p.log)
	}
	return p
}

func (p played) wantFailure(t *testing.T, kind agent.FailureKind, words string) {
	t.Helper()
	if failure, ok := errors.AsType[*agent.Failure](p.err); !ok || failure.Kind != kind || !strings.Contains(failure.Message, words) {
		t.Errorf("the turn ended with %v, want %s with %q", p.err, kind, words)
	}
}

// wantHeard checks what the agent was sent. A part that starts with "!" must be absent.
func (p played) wantHeard(t *testing.T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text, absent := strings.CutPrefix(part, "!"); strings.Contains(p.heard, text) == absent {
			t.Errorf("%q does not hold for:\n%s", part, p.heard)
		}
	}
}
