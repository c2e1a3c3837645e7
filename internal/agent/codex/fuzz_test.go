package codex

import (
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/agenttest"
	"github.com/tewake/tewake/internal/agent/stream"
)

func FuzzEvents(f *testing.F) {
	f.Add(`{"type":"thread.started","thread_id":"t"}
{"type":"item.completed","item":{"type":"command_execution","command":"ls","status":"declined"}}
{"type":"error","message":"Reconnecting... 1/5 (unexpected status 401)"}
{"type":"turn.completed","usage":{"input_tokens":1,"cached_input_tokens":9,"output_tokens":2}}`, "")
	f.Add(`{"type":"turn.failed","error":{"message":"usage limit. Try again at Jan 2nd, 2027 3:04 PM."}}`,
		`{"type":"event_msg","payload":{"type":"token_count","rate_limits":{"primary":{"used_percent":100,"resets_at":1798765200000}}}}
{"type":"event_msg","payload":{"type":"task_complete","error":{"codex_error_info":"usage_limit_exceeded"}}}`)
	f.Fuzz(func(t *testing.T, events, file string) {
		lines := strings.Split(events, "\n")
		for _, line := range lines {
			codex{}.Describe([]byte(line))
		}
		rec := parseRecord([]byte(file))
		resp, err := follow(agent.Request{}, stream.Exit{}, rec, lines...)
		agenttest.Storable(t, resp, err)

		text, quoted := agenttest.Said(events)
		resp, err = follow(agent.Request{}, stream.Exit{}, rec, `{"type":"item.completed","item":{"type":"agent_message","text":`+quoted+`}}`, `{"type":"turn.completed"}`)
		agenttest.Succeeded(t, resp, err, text)
	})
}

func FuzzResetTime(f *testing.F) {
	f.Add("You have hit your usage limit.", uint32(1798765200))
	f.Fuzz(func(t *testing.T, words string, second uint32) {
		at := time.Unix(int64(second), 0).UTC()
		for _, layout := range []string{"3:04 PM", "Jan 2th, 2006 3:04 PM"} {
			message := "Try again at " + at.Format(layout) + ". " + words
			if got := resetIn(message, at); !got.After(at) || got.Sub(at) > time.Minute {
				t.Errorf("%q ends at %v", message, got)
			}
		}
	})
}
