package codex

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

const (
	started      = `{"type":"thread.started","thread_id":"t1"}`
	spoke        = `{"type":"item.completed","item":{"type":"agent_message","text":"unexpected status 401"}}`
	completed    = `{"type":"turn.completed","usage":{"input_tokens":600,"cached_input_tokens":200,"output_tokens":50}}`
	retry401     = `{"type":"error","message":"Reconnecting... 1/5 (unexpected status 401 Unauthorized)"}`
	noConnection = `{"type":"error","message":"Reconnecting... 1/5 (Connection failed: error sending request)"}`
	retry500     = `{"type":"error","message":"Reconnecting... 1/5 (high demand)"}`
)

func failed(message string) string {
	return fmt.Sprintf(`{"type":"turn.failed","error":{"message":%q}}`, message)
}

func follow(req agent.Request, exit stream.Exit, rec record, lines ...string) (agent.Response, error) {
	t := newTurn(req)
	for _, line := range lines {
		if failure := t.Line([]byte(line)); failure != nil {
			return t.response(), failure
		}
	}
	return t.response(), t.outcome(exit, rec)
}

func TestOutcomes(t *testing.T) {
	unknown := stream.Exit{Code: 1, Stderr: "no rollout found for thread id t1"}
	for name, tc := range map[string]struct {
		lines []string
		exit  stream.Exit
		rec   record
		want  agent.FailureKind // none for success
	}{
		"recovers":            {lines: []string{started, "text", retry401, spoke, retry401, completed}},
		"no end":              {lines: []string{started, spoke}, want: agent.Crash},
		"exit code":           {lines: []string{started, completed}, exit: stream.Exit{Code: 1}, want: agent.Crash},
		"refused twice":       {lines: []string{started, retry401, retry401}, want: agent.Auth},
		"endless retries":     {lines: slices.Repeat([]string{retry500}, maxRetries), want: agent.Transient},
		"unknown thread":      {exit: unknown, want: agent.Lost},
		"model echoed stderr": {lines: []string{started}, exit: unknown, want: agent.Crash},
		"recorded code":       {lines: []string{failed("new words")}, rec: record{code: "context_window_exceeded"}, want: agent.Overflow},
		"never connects":      {lines: slices.Repeat([]string{noConnection}, maxRetries), want: agent.Offline},
		"recorded status":     {lines: []string{failed("")}, rec: record{code: "http_connection_failed", status: 404}, want: agent.Crash},
		"status in words":     {lines: []string{failed("exceeded retry limit, last status: 429")}, want: agent.Transient},
		"no key":              {lines: []string{failed("Missing environment variable: `K`.")}, rec: record{code: "other"}, want: agent.Auth},
		"limit in words":      {lines: []string{failed("Quota exceeded.")}, want: agent.Limit},
		"anything else":       {lines: []string{failed("odd")}, want: agent.Crash},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := follow(agent.Request{}, tc.exit, tc.rec, tc.lines...)
			if failure, _ := errors.AsType[*agent.Failure](err); (err == nil) != (tc.want == "") || err != nil && failure.Kind != tc.want {
				t.Errorf("the turn ended with %v, want %q", err, tc.want)
			}
		})
	}
}

func TestUsageIsTheRiseOfTheRunningTotal(t *testing.T) {
	total := agent.Tokens{Input: 400, Cached: 200, Output: 50}
	for id, want := range map[string]agent.Tokens{"t1": {Input: 100, Cached: 50, Output: 10}, "another": total} {
		earlier := agent.Conversation{ID: id, Total: agent.Usage{Tokens: &agent.Tokens{Input: 300, Cached: 150, Output: 40}}}
		resp, err := follow(agent.Request{Conversation: earlier}, stream.Exit{}, record{}, started, completed)
		if err != nil || *resp.Usage.Tokens != want || *resp.Conversation.Total.Tokens != total || resp.Conversation.ID != "t1" {
			t.Errorf("after %s: used %+v of %+v (%v)", id, resp.Usage.Tokens, resp.Conversation.Total.Tokens, err)
		}
	}
}

func TestRecordDescribesTheLatestTurn(t *testing.T) {
	const first = `of a line that was cut"}}
{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":9}}}}
{"type":"event_msg","payload":{"type":"token_count","info":null,"rate_limits":{"primary":{"used_percent":100,"resets_at":50},"secondary":{"used_percent":60,"resets_at":90}}}}
{"type":"event_msg","payload":{"type":"task_complete","error":{"codex_error_info":"usage_limit_exceeded"}}}
`
	const second = `{"type":"event_msg","payload":{"type":"task_started"}}
{"type":"event_msg","payload":{"type":"task_complete","error":{"codex_error_info":{"http_connection_failed":{"http_status_code":401}}}}}
`
	for data, want := range map[string]record{
		first:          {total: &tokens{Input: 9}, code: "usage_limit_exceeded", resetsAt: time.Unix(50, 0)},
		first + second: {total: &tokens{Input: 9}, code: "http_connection_failed", status: 401},
	} {
		if got := parseRecord([]byte(data)); !reflect.DeepEqual(got, want) {
			t.Errorf("parseRecord = %+v, want %+v", got, want)
		}
	}
}

func TestResetTimeInWords(t *testing.T) {
	zone := time.FixedZone("", 9*3600)
	for message, want := range map[string]time.Time{
		"or try again at 5:03 PM.":            time.Date(2027, 1, 2, 17, 4, 0, 0, zone),
		"Try again at Mar 1st, 2030 5:46 AM.": time.Date(2030, 3, 1, 5, 47, 0, 0, zone),
		"Try again later.":                    {},
	} {
		if got := resetIn(message, time.Date(2027, 1, 2, 8, 0, 0, 0, zone)); !got.Equal(want) {
			t.Errorf("resetIn(%q) = %v, want %v", message, got, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	done := func(item string) string { return `{"type":"item.completed","item":{` + item + `}}` }
	for line, want := range map[string][]string{
		started:          nil,
		spoke:            {"unexpected status 401"},
		retry500:         {"retrying: high demand"},
		failed("odd"):    {"error: odd"},
		"not an event\n": {"not an event"},
		`{"type":"item.started","item":{"type":"command_execution","command":"ls"}}`:                            {"> shell ls"},
		done(`"type":"command_execution","status":"failed","exit_code":2`):                                      {"  failed: exit code 2"},
		done(`"type":"file_change","changes":[{"path":"a"},{"path":"b"}]`):                                      {"> edit a b"},
		done(`"type":"mcp_tool_call","server":"docs","tool":"find","status":"failed","error":{"message":"no"}`): {"> docs.find", "  failed: no"},
	} {
		if got := New().Describe([]byte(line)); !slices.Equal(got, want) {
			t.Errorf("Describe(%s) = %q, want %q", line, got, want)
		}
	}
}
