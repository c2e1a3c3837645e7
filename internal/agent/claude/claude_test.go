package claude

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/role"
)

const (
	started  = `{"type":"system","subtype":"init","session_id":"s1","mcp_servers":[{"name":"own","status":"failed"},{"name":"tewake","status":"connected"}]}`
	success  = `{"type":"result","result":"Hit a 401 and a usage limit."}`
	rejected = `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1900000000}}`
	retry500 = `{"type":"system","subtype":"api_retry","error":"server_error","error_status":500}`
	noAnswer = `{"type":"system","subtype":"api_retry","error":"unknown","error_status":null}`
	retry401 = `{"type":"system","subtype":"api_retry","error":"authentication_failed","error_status":401}`
	spoke    = `{"type":"assistant","message":{"id":"m1","usage":{"input_tokens":10,"output_tokens":1},"content":[{"type":"text","text":"Hello."}]}}`
)

func apiError(class string, status int) string {
	return fmt.Sprintf(`{"type":"assistant","error":%q}`+"\n"+`{"type":"result","is_error":true,"api_error_status":%d,"result":"why"}`, class, status)
}

// follow feeds lines to a turn, as a process that then exits with code 0.
func follow(req agent.Request, lines ...string) (agent.Response, error) {
	t := newTurn(req)
	for line := range strings.Lines(strings.Join(lines, "\n")) {
		if failure := t.Line([]byte(line)); failure != nil {
			return t.response(), failure
		}
	}
	return t.response(), t.outcome(stream.Exit{Program: program})
}

func TestOutcomes(t *testing.T) {
	for name, tc := range map[string]struct {
		lines []string
		want  agent.FailureKind // none for success
	}{
		"unknown events":     {[]string{"text", `{"type":"new","message":"a string","error":{}}`, started, success}, ""},
		"recovers":           {[]string{started, retry401, retry500, spoke, retry401, success}, ""},
		"overage":            {[]string{started, rejected, spoke, success}, ""},
		"no result":          {[]string{started, spoke}, agent.Crash},
		"work after result":  {[]string{started, success, started, spoke}, agent.Crash},
		"no submit tool":     {[]string{`{"type":"system","subtype":"init"}`, success}, agent.Crash},
		"refused twice":      {[]string{started, retry401, retry401}, agent.Auth},
		"not logged in":      {[]string{started, apiError("authentication_failed", 0)}, agent.Auth},
		"endless retries":    {slices.Repeat([]string{retry500}, maxRetries), agent.Transient},
		"rate limit":         {[]string{started, apiError("rate_limit", 429)}, agent.Transient},
		"unreachable":        {[]string{started, apiError("unknown", 0)}, agent.Offline},
		"never connects":     {slices.Repeat([]string{noAnswer}, maxRetries), agent.Offline},
		"connects at times":  {append([]string{retry500}, slices.Repeat([]string{noAnswer}, maxRetries-1)...), agent.Transient},
		"no credit":          {[]string{started, apiError("billing_error", 400)}, agent.Limit},
		"unknown model":      {[]string{started, apiError("model_not_found", 404)}, agent.Crash},
		"too long":           {[]string{`{"type":"result","is_error":true,"terminal_reason":"prompt_too_long"}`}, agent.Overflow},
		"unknown session ID": {[]string{`{"type":"result","is_error":true,"startup_failure_reason":"resume_target_not_found"}`}, agent.Lost},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := follow(agent.Request{}, tc.lines...)
			if failure, _ := errors.AsType[*agent.Failure](err); (err == nil) != (tc.want == "") || err != nil && failure.Kind != tc.want {
				t.Errorf("the turn ended with %v, want %q", err, tc.want)
			}
		})
	}
}

func TestUsageLimit(t *testing.T) {
	_, err := follow(agent.Request{}, started, rejected, apiError("rate_limit", 429))
	if want := (&agent.Failure{Kind: agent.Limit, Message: "why", ResetsAt: time.Unix(1900000000, 0)}); !reflect.DeepEqual(err, want) {
		t.Errorf("the turn ended with %#v", err)
	}
}

func TestUsageIsCountedOnceAcrossAStoppedTurn(t *testing.T) {
	result := func(recent, total int) string {
		const usage = `{"m":{"inputTokens":%[1]d0,"cacheCreationInputTokens":0,"outputTokens":%[1]d00,"costUSD":%[1]d}}`
		return `{"type":"result","model_usage_since_last_result":` + fmt.Sprintf(usage, recent) + `,"modelUsage":` + fmt.Sprintf(usage, total) + "}"
	}
	var conversation agent.Conversation
	for i, step := range []struct {
		lines []string
		want  agent.Usage
	}{
		{[]string{spoke, result(1, 1)}, agent.Usage{Tokens: &agent.Tokens{Input: 10, Output: 100}, CostUSD: new(1.0)}},
		{[]string{spoke, spoke}, agent.Usage{Tokens: &agent.Tokens{Input: 10, Output: 1}}},
		{[]string{result(1, 3)}, agent.Usage{Tokens: &agent.Tokens{Input: 10, Output: 199}, CostUSD: new(2.0)}},
		// Claude Code has lost its totals.
		{[]string{result(1, 1), result(1, 2)}, agent.Usage{Tokens: &agent.Tokens{Input: 20, Output: 200}, CostUSD: new(2.0)}},
	} {
		resp, _ := follow(agent.Request{Conversation: conversation}, step.lines...)
		if conversation = resp.Conversation; !reflect.DeepEqual(resp.Usage, step.want) {
			t.Errorf("turn %d used %+v, want %+v, or has the wrong cost", i+1, resp.Usage.Tokens, step.want.Tokens)
		}
	}
}

func TestArgumentsGrantOnlyWhatTheRoleNeeds(t *testing.T) {
	for name, tc := range map[string]struct {
		req    agent.Request
		want   []string
		strict bool
	}{
		"read": {agent.Request{Access: role.Read},
			[]string{"--tools=Read,Grep,Glob", "--allowedTools=" + submitTool, "--permission-mode=dontAsk"}, true},
		"inspect": {agent.Request{Access: role.Inspect, Tools: []string{"Bash(make:*)", "mcp__docs"}},
			[]string{"--tools=Read,Grep,Glob,Bash", "--allowedTools=" + submitTool + ",Bash(make:*),mcp__docs"}, false},
		"write": {agent.Request{Access: role.Write, Model: "-m", Conversation: agent.Conversation{ID: "s1"}},
			[]string{"--tools=Read,Grep,Glob,Bash,Edit,Write", "--permission-mode=acceptEdits", "--model=-m", "--resume=s1"}, true},
	} {
		args := arguments(tc.req, setup{}, setup{}.serversFor(tc.req.Tools), files{})
		missing := slices.ContainsFunc(tc.want, func(arg string) bool { return !slices.Contains(args, arg) })
		if missing || slices.Contains(args, "--strict-mcp-config") != tc.strict {
			t.Errorf("%s: the arguments are %q", name, args)
		}
	}
}

func TestDescribe(t *testing.T) {
	for line, want := range map[string][]string{
		started:          nil,
		success:          nil,
		spoke:            {"Hello."},
		retry500:         {"retrying: server error (HTTP 500)"},
		"not an event\n": {"not an event"},
		`{"type":"result","is_error":true,"errors":["gone"]}`:                                                       {"error: gone"},
		`{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"a\nb"}}]}}`: {"> Bash a b"},
		`{"type":"user","message":{"content":[{"type":"tool_result","content":"fine"}]}}`:                           nil,
		`{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":[{"text":"no"}]}]}}`:  {"  failed: no"},
	} {
		if got := New().Describe([]byte(line)); !slices.Equal(got, want) {
			t.Errorf("Describe(%s) = %q, want %q", line, got, want)
		}
	}
}

func TestPaidOverageIsNoSubscription(t *testing.T) {
	for info, want := range map[string]bool{`{"status":"allowed"}`: true, `{"status":"rejected","isUsingOverage":true}`: false} {
		turn := newTurn(agent.Request{})
		_ = turn.Line([]byte(`{"type":"rate_limit_event","rate_limit_info":` + info + `}`))
		if got := turn.response().Usage.Subscription; got != want {
			t.Errorf("%s: subscription is %v", info, got)
		}
	}
}
