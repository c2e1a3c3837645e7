package claude

import (
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/agenttest"
)

func FuzzEvents(f *testing.F) {
	f.Add(`{"type":"system","subtype":"init","session_id":"s","mcp_servers":[{"name":"tewake","status":"connected"}]}
{"type":"assistant","message":{"id":"m","usage":{"input_tokens":3},"content":[{"type":"tool_use","name":"Bash","input":{"command":"ls"}}]}}
{"type":"system","subtype":"api_retry","error_status":529,"error":"overloaded"}
{"type":"result","result":"a","usage":{"input_tokens":-5},"modelUsage":{"a":{"costUSD":1e308},"b":{"costUSD":1e308}}}`)
	f.Add(`{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1798765200000}}
{"type":"assistant","error":"rate_limit"}
{"type":"result","is_error":true,"result":"You have hit your limit"}`)
	f.Fuzz(func(t *testing.T, events string) {
		lines := strings.Split(events, "\n")
		for _, line := range lines {
			claude{}.Describe([]byte(line))
		}
		resp, err := follow(agent.Request{}, lines...)
		agenttest.Storable(t, resp, err)

		text, quoted := agenttest.Said(events)
		resp, err = follow(agent.Request{}, `{"type":"assistant","message":{"content":[{"type":"text","text":`+quoted+`}]}}`, `{"type":"result","result":`+quoted+`}`)
		agenttest.Succeeded(t, resp, err, text)
	})
}
