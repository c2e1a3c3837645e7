package copilot

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/agenttest"
	"github.com/tewake/tewake/internal/agent/stream"
)

func FuzzEvents(f *testing.F) {
	f.Add(`{"type":"session.mcp_servers_loaded","data":{"servers":[{"name":"tewake","status":"connected"}]}}
{"type":"user.message"}
{"type":"tool.execution_start","data":{"toolCallId":"1","toolName":"bash","arguments":{"command":"ls"}}}
{"type":"tool.execution_complete","data":{"toolCallId":"1","error":{"code":"denied"}}}
{"type":"result","exitCode":0}`, `{"modelMetrics":{"a":{"usage":{"inputTokens":1,"cacheReadTokens":9}}}}`)
	f.Add(refused(429, "slow down")+"\n"+failed("rate_limit", "", 429), `2027-01-01T00:00:00Z [ERROR] Model provider request failed {"retry_after_ms":3600000}`)
	f.Add("", "Error: Authentication token found but could not be validated: 401")
	s := scratch(f.TempDir())
	f.Fuzz(func(t *testing.T, events, other string) {
		write(t, s.usage(), other)
		write(t, filepath.Join(s.logs(), "process.log"), other)
		lines := strings.Split(events, "\n")
		for _, line := range lines {
			copilot{}.Describe([]byte(line))
		}
		turn := newTurn(agent.Request{}, "id")
		err := follow(turn, stream.Exit{Stderr: other}, s.lastRefusal(), lines...)
		agenttest.Storable(t, turn.response(s.total()), err)

		text, quoted := agenttest.Said(events)
		turn = newTurn(agent.Request{}, "id")
		err = follow(turn, stream.Exit{Stderr: other}, s.lastRefusal(), `{"type":"assistant.message","data":{"content":`+quoted+`}}`, `{"type":"result"}`)
		agenttest.Succeeded(t, turn.response(nil), err, text)
	})
}
