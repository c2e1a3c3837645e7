package opencode

import (
	"errors"
	"fmt"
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
	stepStart  = `{"type":"step_start","sessionID":"s1"}`
	spoke      = `{"type":"text","part":{"text":"status 401: Session not found"}}`
	stepFinish = `{"type":"step_finish","part":{"cost":0.5,"tokens":{"input":10,"output":3,"reasoning":2,"cache":{"read":100,"write":7}}}}`
	overflowed = `{"type":"error","error":{"name":"ContextOverflowError"}}`
	refused    = `{"type":"tool_use","part":{"tool":"bash","state":{"input":{"command":"touch x"},"error":"The user has specified a rule which…"}}}`

	logged       = "timestamp=2027-01-01T00:00:00Z level=INFO run=1 "
	step         = logged + "message=loop session.id=s1 step=0"
	request      = logged + "message=stream session.id=s1 agent=tewake"
	summary      = logged + "message=stream session.id=s1 agent=compaction"
	end          = logged + `message="exiting loop" session.id=s1`
	rejected     = logged + `message="stream error" session.id=s1 error.error="AI_APICallError: slow \"down\""`
	noConnection = logged + `message="stream error" session.id=s1 error.error="AI_APICallError: Cannot connect to API: ECONNREFUSED"`
)

func apiError(data string) string {
	return `{"type":"error","error":{"name":"APIError","data":{` + data + `}}}`
}

// play hands JSON to the turn as its stream and the rest as standard error. The
// channel gets what the turn stops its process with.
func play(lines ...string) (*turn, chan error) {
	t, stopped := newTurn(agent.Request{}), make(chan error, len(lines))
	t.stop = func(failure error) { stopped <- failure }
	for _, line := range lines {
		if strings.HasPrefix(line, "{") {
			_ = t.Line([]byte(line))
		} else {
			t.logLine([]byte(line + "\n"))
		}
	}
	return t, stopped
}

func kindOf(err error) agent.FailureKind {
	if failure, ok := errors.AsType[*agent.Failure](err); ok {
		return failure.Kind
	}
	return ""
}

func TestOutcomes(t *testing.T) {
	for name, tc := range map[string]struct {
		lines []string
		code  int
		want  agent.FailureKind // none for success
	}{
		"recovers":         {lines: []string{step, rejected, request, stepStart, spoke, stepFinish, end}},
		"no answer":        {lines: []string{step}, want: agent.Crash},
		"exit code":        {lines: []string{step, stepFinish, end}, code: 1, want: agent.Crash},
		"unknown session":  {lines: []string{"\x1b[91mError: \x1b[0mSession not found"}, code: 1, want: agent.Lost},
		"words once open":  {lines: []string{step, spoke, "Session not found"}, code: 1, want: agent.Crash},
		"refused key":      {lines: []string{apiError(`"statusCode":401`), `{"type":"error","error":{"name":"UnknownError"}}`}, want: agent.Auth},
		"no key":           {lines: []string{`{"type":"error","error":{"name":"ProviderAuthError"}}`}, want: agent.Auth},
		"rate limit":       {lines: []string{apiError(`"statusCode":429,"responseHeaders":{"retry-after":"3"}`)}, want: agent.Transient},
		"no credit":        {lines: []string{apiError(`"statusCode":429,"responseBody":"insufficient_quota"`)}, want: agent.Limit},
		"reset connection": {lines: []string{apiError(`"isRetryable":true`)}, want: agent.Transient},
		"never connects":   {lines: slices.Repeat([]string{noConnection}, maxUnreachable), want: agent.Offline},
		"summary helps":    {lines: []string{step, request, overflowed, summary, stepFinish, request, request, summary, request, end}, code: 1},
		"summary retried":  {lines: []string{step, summary, summary, request, stepFinish, end}},
		"summary in vain":  {lines: []string{step, request, summary, stepFinish, request, summary}, want: agent.Overflow},
		"summary too long": {lines: []string{step, overflowed, summary, overflowed}, code: 1, want: agent.Overflow},
		"no submit":        {lines: []string{logged + `message="server unavailable" key=tewake`, stepFinish}, want: agent.Crash},
		"entry in a value": {lines: []string{logged + `message=evaluated pattern="x message=\"server unavailable\" key=tewake"`, stepFinish}},
	} {
		t.Run(name, func(t *testing.T) {
			turn, stopped := play(tc.lines...)
			turn.awake()
			err := turn.outcome(stream.Exit{Code: tc.code})
			if len(stopped) > 0 {
				err = <-stopped
			}
			if kindOf(err) != tc.want {
				t.Errorf("got %v, want %q", err, tc.want)
			}
		})
	}
}

func TestOnlyALongSleepIsALimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, retried := play(step, rejected, request)
		_, asleep := play(step, rejected)
		time.Sleep(45 * time.Second)
		if len(asleep) > 0 {
			t.Fatal("one of OpenCode's own waits was cut short")
		}
		time.Sleep(time.Hour)
		if err := <-asleep; kindOf(err) != agent.Limit || !strings.Contains(err.Error(), `slow "down"`) || len(retried) > 0 {
			t.Errorf("the sleeper got %v, and the other %d failures", err, len(retried))
		}
	})
}

func TestLimitResets(t *testing.T) {
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	want := now.Add(time.Hour)
	for _, data := range []string{
		`"responseHeaders":{"retry-after":"3600"}`,
		`"responseHeaders":{"retry-after":"Fri, 01 Jan 2027 01:00:00 GMT"}`,
		fmt.Sprintf(`"responseBody":"{\"error\":{\"type\":\"usage_limit_reached\",\"resets_at\":%d}}"`, want.Unix()),
	} {
		turn, _ := play(apiError(`"statusCode":429,` + data))
		if got := turn.failed.failure("", now); got.Kind != agent.Limit || !got.ResetsAt.Equal(want) {
			t.Errorf("%s gave %+v", data, got)
		}
	}
}

func TestResponse(t *testing.T) {
	turn, _ := play(step, stepStart, refused, stepFinish, logged+"message=loop session.id=child", logged+`message="exiting loop" session.id=child`)
	if turn.Done() || !turn.delegated {
		t.Errorf("after a subagent's end: done %v, delegated %v", turn.Done(), turn.delegated)
	}
	turn, _ = play(step, stepStart, refused, stepFinish, stepStart, spoke, stepFinish, end)
	want := agent.Response{
		Final: "status 401: Session not found", Conversation: agent.Conversation{ID: "s1"}, Denied: []string{"bash touch x"},
		Usage: agent.Usage{Tokens: &agent.Tokens{Input: 34, Cached: 200, Output: 10}, CostUSD: new(1.0)},
	}
	if got := turn.response(); !reflect.DeepEqual(got, want) || !turn.Done() {
		t.Errorf("got %+v, done %v", got, turn.Done())
	}
	if unpriced, _ := play(strings.Replace(stepFinish, "0.5", "0", 1)); unpriced.response().Usage.CostUSD != nil {
		t.Error("a model without prices was taken for a free one")
	}
}

func TestDescribe(t *testing.T) {
	for line, want := range map[string][]string{
		step: nil, stepFinish: nil,
		"plain words": {"plain words"},
		rejected:      {`request failed: slow "down"`},
		refused:       {"> bash touch x", "  failed: not allowed"},
		apiError(`"statusCode":500,"message":"down"`): {"error: status 500: down"},
	} {
		if got := New().Describe([]byte(line)); !slices.Equal(got, want) {
			t.Errorf("%s gave %q, want %q", line, got, want)
		}
	}
}
