package gemini

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

const (
	opened    = `{"type":"init","session_id":"s1"}`
	prompted  = `{"type":"message","role":"user","content":"Do it."}`
	spoke     = `{"type":"message","role":"assistant","content":"API key not valid"}`
	called    = `{"type":"tool_use","tool_name":"run_shell_command","tool_id":"c1","parameters":{"command":"touch x"}}`
	refused   = `{"type":"tool_result","tool_id":"c1","status":"error","error":{"type":"policy_violation","message":"No."}}`
	succeeded = `{"type":"result","status":"success","stats":{"total_tokens":680,"input_tokens":600,"cached":200,"output_tokens":50}}`
	pause     = "(five seconds pass)"
)

func failed(message string) string {
	return fmt.Sprintf(`{"type":"result","status":"error","error":{"message":%q}}`, message)
}

// attempts returns Gemini's notices, each after a pause.
func attempts(rest string, numbers ...int) (lines []string) {
	for _, n := range numbers {
		lines = append(lines, pause, fmt.Sprintf("Attempt %d failed%s\n", n, rest))
	}
	return lines
}

// follow takes lines that are not JSON for standard error's.
func follow(t *testing.T, req agent.Request, exit stream.Exit, lines ...string) (resp agent.Response, err error) {
	synctest.Test(t, func(*testing.T) {
		turn := newTurn(req, func() {})
		for _, line := range lines {
			switch {
			case line == pause:
				time.Sleep(5 * time.Second)
			case strings.HasPrefix(line, "{"):
				_ = turn.Line([]byte(line)) // it stops a turn through halt
			default:
				turn.logLine([]byte(line))
			}
		}
		resp, err = turn.response(), turn.outcome(exit)
	})
	return resp, err
}

func TestOutcomes(t *testing.T) {
	const status500, noConnection = " with status 500. Retrying with backoff... x", ". Retrying with backoff... TypeError: fetch failed"
	quoted := slices.DeleteFunc(attempts(status500, 1, 2, 3), func(line string) bool { return line == pause })
	for name, tc := range map[string]struct {
		code  int
		lines []string
		want  agent.FailureKind
	}{
		"the model's words":         {0, []string{spoke, succeeded}, ""},
		"no result":                 {0, []string{spoke}, agent.Crash},
		"an error on exit":          {1, []string{spoke, succeeded}, agent.Crash},
		"a blocked reply":           {0, []string{`{"type":"error","message":"Blocked."}`, `{"type":"result","status":"error"}`}, agent.Crash},
		"nothing was sent":          {0, []string{prompted, succeeded}, agent.Overflow},
		"401":                       {145, []string{failed("no")}, agent.Auth},
		"400":                       {144, []string{failed("no")}, agent.Crash},
		"400 for a bad key":         {144, []string{failed("API key not valid.")}, agent.Auth},
		"503":                       {247, []string{failed("API key not valid.")}, agent.Transient},
		"429 at once":               {173, []string{failed("daily quota")}, agent.Limit},
		"429 after a retry":         {173, append(attempts(": busy. Max attempts reached", 1), failed("busy")), agent.Transient},
		"endless 500s":              {143, append(attempts(status500, 1, 2, 3), failed("Operation cancelled.")), agent.Transient},
		"no connection":             {143, attempts(noConnection, 1, 2, 3), agent.Offline},
		"retries that end":          {0, slices.Concat(attempts(status500, 1, 2), []string{spoke}, attempts(status500, 3), []string{succeeded}), ""},
		"a subagent's retries":      {0, append(attempts(status500, 1, 2, 1, 2), spoke, succeeded), ""},
		"notices in a tool's error": {0, slices.Concat([]string{called}, quoted, []string{spoke, succeeded}), ""},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := follow(t, agent.Request{Scratch: t.TempDir()}, stream.Exit{Code: tc.code}, append([]string{opened}, tc.lines...)...)
			if got := kindOf(err); got != tc.want {
				t.Errorf("got %v, want %q", err, tc.want)
			}
		})
	}
}

func kindOf(err error) agent.FailureKind {
	if failure, ok := errors.AsType[*agent.Failure](err); ok {
		return failure.Kind
	} else if err != nil {
		return "not a failure"
	}
	return ""
}

func TestFailuresBeforeAConversation(t *testing.T) {
	for exit, want := range map[stream.Exit]agent.FailureKind{
		{Code: 41}: agent.Auth,
		{Code: 42, Stderr: "Error resuming session: Invalid session identifier"}: agent.Lost,
		{Code: 42, Stderr: "No input provided"}:                                  agent.Crash,
	} {
		if got := startFailure(exit, "s1"); got.Kind != want {
			t.Errorf("%+v gave %v, want %s", exit, got, want)
		}
	}
}

func TestResponse(t *testing.T) {
	var began agent.Conversation
	req := agent.Request{Scratch: t.TempDir(), Began: func(c agent.Conversation) { began = c }}
	piece := `{"type":"message","role":"assistant","content":"ab","delta":true}`
	got, _ := follow(t, req, stream.Exit{}, opened, prompted, spoke, called, refused, piece, piece, succeeded)
	want := agent.Response{
		Final: "abab", Conversation: agent.Conversation{ID: "s1"}, Denied: []string{"run_shell_command touch x"},
		Usage: agent.Usage{Tokens: &agent.Tokens{Input: 400, Cached: 200, Output: 80}},
	}
	if !reflect.DeepEqual(got, want) || began != want.Conversation {
		t.Errorf("got %+v after %+v, want %+v", got, began, want)
	}
}

func TestLimitResets(t *testing.T) {
	now := time.Now()
	for message, want := range map[string]time.Duration{
		"Suggested retry after 3593.5s.]":      3593500 * time.Millisecond,
		"Please retry in 45s.":                 45 * time.Second,
		"Your quota will reset after 2h3m4s.]": 2*time.Hour + 3*time.Minute + 4*time.Second,
	} {
		if got := classify(message, 173, true, now); got.Kind != agent.Limit || got.ResetsAt.Sub(now) != want {
			t.Errorf("%q gave %+v", message, got)
		}
	}
}

func TestOnlyTheSubmitServersFailureStopsATurn(t *testing.T) {
	for server, want := range map[string]agent.FailureKind{"tewake": agent.Crash, "docs": ""} {
		req := agent.Request{Scratch: t.TempDir()}
		line := "[2026-01-01T00:00:00.000Z] [LOG] [MCP error] Error during discovery for MCP server '" + server + "': fetch failed\n"
		if err := os.WriteFile(debugLog(req), []byte(line), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := follow(t, req, stream.Exit{}, opened, spoke, succeeded); kindOf(err) != want {
			t.Errorf("%s: got %v", server, err)
		}
	}
}

func TestDescribe(t *testing.T) {
	for line, want := range map[string][]string{
		opened: nil, prompted: nil, succeeded: nil,
		spoke: {"API key not valid"}, called: {"> run_shell_command touch x"}, refused: {"  failed: No."},
		failed("why"): {"error: why"}, "plain\n": {"plain"},
	} {
		if got := New().Describe([]byte(line)); !slices.Equal(got, want) {
			t.Errorf("%s gave %q, want %q", line, got, want)
		}
	}
}

func TestAConversationWithNoReplyIsNotOffered(t *testing.T) {
	req := agent.Request{Scratch: t.TempDir(), Began: func(agent.Conversation) { t.Error("it began") }}
	if resp, _ := follow(t, req, stream.Exit{Code: 145}, opened, prompted, failed("no")); resp.Conversation.ID != "" {
		t.Errorf("got %+v", resp.Conversation)
	}
}
