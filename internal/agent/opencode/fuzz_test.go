package opencode

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/agenttest"
	"github.com/tewake/tewake/internal/agent/stream"
)

func FuzzEvents(f *testing.F) {
	f.Add(`{"type":"step_start","sessionID":"s"}
{"type":"tool_use","part":{"tool":"bash","state":{"status":"error","input":{"command":"ls"}}}}
{"type":"step_finish","part":{"cost":0.5,"tokens":{"input":-1,"cache":{"read":2}}}}
timestamp=1 message="exiting loop" session.id=s`)
	f.Add(`timestamp=1 message="stream error" error="Cannot connect to API"` + "\n" +
		apiError(`"statusCode":429,"responseHeaders":{"retry-after":"7200"},"responseBody":"{\"error\":{\"resets_at\":1798765200000}}"`))
	follow := func(events string) (agent.Response, error) {
		turn := newTurn(agent.Request{})
		turn.stop = func(error) {}
		defer turn.awake()
		for line := range bytes.Lines([]byte(events)) {
			opencode{}.Describe(line)
			turn.Line(line) //nolint:errcheck // only the log stops a turn
			turn.logLine(line)
		}
		return turn.response(), turn.outcome(stream.Exit{})
	}
	f.Fuzz(func(t *testing.T, events string) {
		resp, err := follow(events)
		agenttest.Storable(t, resp, err)

		text, quoted := agenttest.Said(events)
		resp, err = follow(`{"type":"text","part":{"text":` + quoted + "}}\n{\"type\":\"step_finish\"}\ntimestamp=1 message=\"exiting loop\"")
		agenttest.Succeeded(t, resp, err, text)
		if e, _ := parseEntry([]byte("timestamp=1 message=loop pattern=" + quoted + " agent=" + quoted)); e != (entry{message: logStep, agent: text}) {
			t.Errorf("an entry that quotes %s is read as %+v", quoted, e)
		}
	})
}

func FuzzRules(f *testing.F) {
	f.Add(`{"*": "ask", "bash": {"git *": "allow", "rm [?(": "deny"}, "read": {"secrets/*": "***"}}`)
	f.Add(`"allow"`)
	f.Fuzz(func(t *testing.T, permission string) {
		var read, kept, again rules
		if json.Unmarshal([]byte(permission), &read) != nil {
			return
		}
		for _, r := range read {
			if kept.add(r); !covers(r.pattern, r.pattern) {
				t.Errorf("%q does not cover itself", r.pattern)
			}
		}
		written, err := json.Marshal(kept)
		if err := errors.Join(err, json.Unmarshal(written, &again)); err != nil || !slices.Equal(again, kept) {
			t.Errorf("%v is written as %s, and read as %v: %v", kept, written, again, err)
		}
	})
}
