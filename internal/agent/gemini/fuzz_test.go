package gemini

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/agenttest"
	"github.com/tewake/tewake/internal/agent/stream"
)

func FuzzEvents(f *testing.F) {
	const opening = `{"type":"init","session_id":"s"}`
	f.Add(opening+`
{"type":"tool_use","tool_id":"1","tool_name":"run_shell_command","parameters":{"command":"ls"}}
{"type":"tool_result","tool_id":"1","error":{"type":"policy_violation"}}
{"type":"result","status":"success","stats":{"input_tokens":1,"cached":9,"total_tokens":3}}`, uint8(0))
	f.Add(opening+"\nAttempt 1 failed with status 429. Retrying with backoff...\n"+failed("Your quota will reset after 1h2m3.5s"), uint8(173))
	req := agent.Request{Scratch: f.TempDir()}
	f.Fuzz(func(t *testing.T, events string, code uint8) {
		turn := newTurn(req, func() {})
		for line := range bytes.Lines([]byte(events)) {
			gemini{}.Describe(line)
			turn.Line(line) //nolint:errcheck // it halts the turn instead
			turn.logLine(line)
		}
		agenttest.Storable(t, turn.response(), turn.outcome(stream.Exit{Code: int(code)}))

		text, quoted := agenttest.Said(events)
		resp, err := follow(t, req, stream.Exit{}, opening, `{"type":"message","role":"assistant","content":`+quoted+`}`, `{"type":"result","status":"success"}`)
		agenttest.Succeeded(t, resp, err, text)
	})
}

// Comments go, and what looks like one inside a string stays.
func FuzzSettings(f *testing.F) {
	f.Add(`https://example.com/* \" */ $1`, `a "quote`)
	file := filepath.Join(f.TempDir(), "settings.json")
	f.Fuzz(func(t *testing.T, value, comment string) {
		value, quoted := agenttest.Said(value)
		comment = strings.NewReplacer("\n", " ", "*", " ").Replace(comment)
		must(t, os.WriteFile(file, []byte("// "+comment+"\n{\"a\": /* "+comment+" */ {\"b\": "+quoted+"}} // "+comment), 0o600))
		if o, err := readObject(file); err != nil || get[string](o, "a", "b") != value {
			t.Errorf("%s is read as %s: %v", quoted, o, err)
		}
	})
}
