package acp

import (
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/agenttest"
	"github.com/tewake/tewake/internal/agent/stream"
)

func FuzzMessages(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":1,"error":{"code":429,"message":"quota: retry in 1h30m","data":{"status":429}}}`)
	f.Add(`{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"tool_call","toolCallId":"1","title":"ls","kind":"execute","rawInput":{"command":["sh","-c","ls"]}}}}`)
	f.Add(`{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"usage_update","used":1,"size":2,"cost":{"amount":-1,"currency":"USD"}}}}`)
	f.Fuzz(func(t *testing.T, line string) {
		program{}.Describe([]byte(line))
		var m message
		stream.Decode([]byte(line), &m)
		l := link{turn: newTurn(agent.Request{}, &transcript{})}
		l.turn.session = "s"
		var err error
		if m.Error != nil {
			err = classify(m.Error)
		} else if m.ID == nil { // any other is for the SDK
			l.Line([]byte(line)) //nolint:errcheck // always nil
		}
		agenttest.Storable(t, l.turn.resp, err)
	})
}

// No line only looks once a command that writes is part of it.
func FuzzOnlyLooks(f *testing.F) {
	f.Add("git log | head", "ls")
	f.Add("cat 'a", "b'")
	f.Fuzz(func(t *testing.T, before, after string) {
		for _, writes := range []string{"; rm a ", "&rm a ", "|| rm a ", "\nrm a ", " >a ", " $(rm a) ", "; git diff --o'ut'put=a "} {
			if line := before + writes + after; onlyLooks(line) {
				t.Errorf("%q passes for a line that only looks", line)
			}
		}
	})
}
