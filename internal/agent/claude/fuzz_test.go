package claude

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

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

// A path that a rule denies in the checkout is denied in the workspace, and no other.
func FuzzMovedRules(f *testing.F) {
	f.Add("home/*/app/.env", ".env")
	f.Add("**/app/**/keys", "app/a/keys/id")
	f.Add("**/**/**/**/**/**/**/**/me", "a")
	f.Add("home/you/**", "a")
	const checkout = "/home/me/app"
	covers := func(pattern, name string) bool {
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	}
	// Outside these, doublestar is no model of Claude Code's patterns.
	patterns, names := regexp.MustCompile(`^((\*\*|\*?([\w.]+\*?)*)/){1,12}$`), regexp.MustCompile(`^([\w.]+/){1,8}$`)
	f.Fuzz(func(t *testing.T, pattern, name string) {
		moved := setup{home: "/home/me"}.move("Read(//"+pattern+")", checkout, "/workspace")
		if !patterns.MatchString(pattern+"/") || !names.MatchString(name+"/") || pattern != path.Clean(pattern) || pattern[0] == '/' {
			return
		}
		denied := slices.ContainsFunc(moved, func(rule string) bool {
			_, below := splitRule(rule)
			return covers(below[1:], name)
		})
		if want := covers(pattern, checkout[1:]+"/"+name); denied != want {
			t.Errorf("//%s becomes %q, by which %s is denied: %v", pattern, moved, name, denied)
		}
	})
}
