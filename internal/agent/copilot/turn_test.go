package copilot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

const (
	prompted     = `{"type":"user.message","data":{"content":"Work."}}`
	spoke        = `{"type":"assistant.message","data":{"content":"Error: Authentication failed; maximum context length"}}`
	succeeded    = `{"type":"result","exitCode":0}`
	gaveUp       = `{"type":"result","exitCode":1}`
	noConnection = `{"type":"model.call_failure","data":{"source":"top_level","failureKind":"transport","errorMessage":"client error (Connect): dns error"}}`
	cutOff       = `{"type":"model.call_failure","data":{"source":"top_level","failureKind":"transport","errorMessage":"connection reset"}}`
	idle         = `{"type":"assistant.idle"}`
	submits      = `{"type":"tool.execution_start","data":{"toolCallId":"1","toolName":"tewake-submit"}}`
	accepted     = `{"type":"tool.execution_complete","data":{"toolCallId":"1","success":true}}`
	subagent401  = `{"type":"model.call_failure","data":{"source":"subagent","statusCode":401}}`
)

func refused(status int, answer string) string {
	return fmt.Sprintf(`{"type":"model.call_failure","data":{"source":"top_level","failureKind":"api","statusCode":%d,"errorMessage":%q}}`, status, answer)
}

func failed(kind, code string, status int) string {
	return fmt.Sprintf(`{"type":"session.error","data":{"errorType":%q,"errorCode":%q,"statusCode":%d,"message":"no"}}`, kind, code, status)
}

func follow(t *turn, exit stream.Exit, last refusal, lines ...string) error {
	for _, line := range lines {
		if failure := t.Line([]byte(line)); failure != nil {
			return failure
		}
	}
	return t.outcome(exit, last)
}

func TestOutcomes(t *testing.T) {
	unknown := stream.Exit{Code: 1, Stderr: "Error: No session, task, or name matched 'c1'.\n\nTo resume"}
	for name, tc := range map[string]struct {
		lines []string
		exit  stream.Exit
		wait  time.Duration
		want  agent.FailureKind // none for success
	}{
		"recovers":            {lines: []string{prompted, "text", refused(401, ""), spoke, refused(401, ""), spoke, succeeded}},
		"a subagent fails":    {lines: []string{prompted, subagent401, subagent401, spoke, succeeded}},
		"shortens the prompt": {lines: append(slices.Repeat([]string{refused(400, "prompt is too long")}, maxFailures), spoke, succeeded)},
		"idle with a result":  {lines: []string{prompted, submits, accepted, idle}},
		"idle without one":    {lines: []string{prompted, submits, idle}, want: agent.Crash},
		"at work again":       {lines: []string{prompted, submits, accepted, idle, `{"type":"assistant.turn_start"}`}, want: agent.Crash},
		"no end":              {lines: []string{prompted, spoke}, want: agent.Crash},
		"exit code":           {lines: []string{prompted, succeeded}, exit: stream.Exit{Code: 1}, want: agent.Crash},
		"old error":           {lines: []string{prompted, failed("quota", "", 402), spoke, gaveUp}, want: agent.Crash},
		"submit not loaded":   {lines: []string{`{"type":"session.mcp_servers_loaded","data":{"servers":[]}}`, succeeded}, want: agent.Crash},
		"submit refused":      {lines: []string{`{"type":"session.mcp_server_status_changed","data":{"serverName":"tewake","status":"needs-auth"}}`, succeeded}, want: agent.Crash},
		"refused twice":       {lines: []string{refused(401, ""), refused(401, "")}, want: agent.Auth},
		"not entitled":        {lines: []string{failed("authorization", "", 0), gaveUp}, want: agent.Auth},
		"endless retries":     {lines: slices.Repeat([]string{refused(503, "")}, maxFailures), want: agent.Transient},
		"never connects":      {lines: slices.Repeat([]string{noConnection}, maxFailures), want: agent.Offline},
		"gives up connecting": {lines: []string{noConnection, failed("query", "", 0), gaveUp}, want: agent.Offline},
		"cut off":             {lines: []string{cutOff, failed("query", "", 0), gaveUp}, want: agent.Transient},
		"short wait":          {lines: []string{failed("rate_limit", "", 429), gaveUp}, wait: time.Second, want: agent.Transient},
		"long wait":           {lines: []string{failed("rate_limit", "", 429), gaveUp}, wait: time.Hour, want: agent.Limit},
		"weekly limit":        {lines: []string{failed("rate_limit", "user_weekly_rate_limited", 429), gaveUp}, want: agent.Limit},
		"no credits":          {lines: []string{failed("quota", "quota_exceeded", 0), gaveUp}, want: agent.Limit},
		"context limit":       {lines: []string{failed("context_limit", "", 0), gaveUp}, want: agent.Overflow},
		"provider's overflow": {lines: []string{refused(400, `{"code":"context_length_exceeded"}`), failed("query", "", 400), gaveUp}, want: agent.Overflow},
		"bad request":         {lines: []string{spoke, refused(400, "odd"), failed("query", "", 400), gaveUp}, want: agent.Crash},
		"unknown session":     {exit: unknown, want: agent.Lost},
		"model echoed stderr": {lines: []string{prompted}, exit: unknown, want: agent.Crash},
		"no login":            {exit: stream.Exit{Code: 1, Stderr: "Error: No authentication information found.\n"}, want: agent.Auth},
		"token refused":       {exit: stream.Exit{Code: 1, Stderr: unvalidated + ".\n\n  401 Bad credentials"}, want: agent.Auth},
		"GitHub out of reach": {exit: stream.Exit{Code: 1, Stderr: unvalidated + ".\n\n  dns error"}, want: agent.Offline},
	} {
		t.Run(name, func(t *testing.T) {
			err := follow(newTurn(agent.Request{}, "c1"), tc.exit, refusal{time.Now(), tc.wait}, tc.lines...)
			if failure, _ := errors.AsType[*agent.Failure](err); (err == nil) != (tc.want == "") || err != nil && failure.Kind != tc.want {
				t.Errorf("the turn ended with %v, want %q", err, tc.want)
			}
		})
	}
}

func TestAConversationBeginsWithItsPrompt(t *testing.T) {
	var began []string
	turn := newTurn(agent.Request{Began: func(c agent.Conversation) { began = append(began, c.ID) }}, "c1")
	if id := turn.response(nil).Conversation.ID; id != "" {
		t.Errorf("before any prompt, the conversation is %q", id)
	}
	const subagent = `{"type":"assistant.message","agentId":"a1","data":{"content":"a subagent's"}}`
	err := follow(turn, stream.Exit{}, refusal{}, prompted, `{"type":"assistant.message","data":{"content":"own"}}`, prompted, subagent, succeeded)
	if resp := turn.response(nil); err != nil || resp.Final != "own" || !slices.Equal(began, []string{"c1"}) {
		t.Errorf("%+v and %v, having begun %q", resp, err, began)
	}
}

func TestUsageIsTheRiseOverAllModels(t *testing.T) {
	own := scratch(t.TempDir())
	before := agent.Conversation{ID: "c1", Total: agent.Usage{Tokens: &agent.Tokens{Input: 100, Cached: 50, Output: 5}}}
	turn := newTurn(agent.Request{Conversation: before}, "c1")
	if resp := turn.response(own.total()); resp.Usage.Tokens != nil || !reflect.DeepEqual(resp.Conversation, before) {
		t.Errorf("with no record: %+v", resp)
	}

	write(t, own.usage(), `{"modelMetrics":{"a":{"usage":{"inputTokens":600,"cacheReadTokens":200,"outputTokens":20}},`+
		`"b":{"usage":{"inputTokens":10,"outputTokens":1}}}}`)
	resp := turn.response(own.total())
	if used, total := *resp.Usage.Tokens, *resp.Conversation.Total.Tokens; used != (agent.Tokens{Input: 310, Cached: 150, Output: 16}) ||
		total != (agent.Tokens{Input: 410, Cached: 200, Output: 21}) {
		t.Errorf("used %+v of %+v", used, total)
	}
}

func TestOnlyTheLastRefusalNamesTheWait(t *testing.T) {
	const line = "2030-01-01T00:00:0%d.000Z [WARNING] [rust:producer] Model provider request failed {\"http_status\":429%s}\n"
	own := scratch(t.TempDir())
	log, waits := filepath.Join(own.logs(), "process.log"), fmt.Sprintf(line, 1, `,"retry_after_ms":7200000`)
	write(t, log, "noise\n"+waits)
	if last := own.lastRefusal(); !last.at.Add(last.wait).Equal(time.Date(2030, 1, 1, 2, 0, 1, 0, time.UTC)) {
		t.Errorf("the refusal is %+v", last)
	}
	write(t, log, waits+fmt.Sprintf(line, 2, ""))
	if last := own.lastRefusal(); last.wait != 0 {
		t.Errorf("an earlier wait of %s was kept", last.wait)
	}
}

func TestDescribe(t *testing.T) {
	for line, want := range map[string][]string{
		"not an event\n": {"not an event"},
		prompted:         nil,
		`{"type":"tool.execution_start","data":{"toolName":"bash","arguments":{"command":"make\nall","description":"d"}}}`:                      {"> bash make all"},
		`{"type":"tool.execution_start","data":{"toolName":"apply_patch","arguments":"*** Add File: a\n+*** Add File: x\n*** Update File: b"}}`: {"> apply_patch a b"},
		`{"type":"tool.execution_complete","data":{"shellExecution":{"exitCode":3}}}`:                                                           {"  failed: exit code 3"},
		`{"type":"tool.execution_complete","data":{"error":{"message":"Path does not exist"}}}`:                                                 {"  failed: Path does not exist"},
		refused(500, "busy"):     {"request failed: HTTP 500 busy"},
		failed("query", "", 400): {"error: no"},
	} {
		if got := New().Describe([]byte(line)); !slices.Equal(got, want) {
			t.Errorf("%s is described as %q, want %q", line, got, want)
		}
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}
