package command

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
)

func run(t *testing.T, req agent.Request, script string) (agent.Response, error) {
	req.Procs = proc.NewOwner(t.TempDir())
	return New([]string{"sh", "-c", script}).Run(t.Context(), req)
}

func TestInputFollowsTheContract(t *testing.T) {
	base := agent.Request{
		Run: "0001-x", Step: "s", Role: "planner", Tier: role.Deep, System: "sys", Prompt: "do",
		Inputs: "/in", Schema: json.RawMessage(`{"type": "object"}`), Dir: t.TempDir(),
	}
	task := base
	task.Task, task.Attempt, task.Writes = &agent.Task{ID: "2", Title: "T"}, 3, []string{"cmd/**"}
	task.Model, task.Conversation.ID = "m", "c1"
	const start, end = `{"protocol":1,"run":"0001-x","step":"s","role":"planner",`, `"system":"sys","prompt":"do","inputs":"/in","schema":{"type":"object"}}`

	for middle, req := range map[string]agent.Request{
		`"writes":[],"tier":"deep","model":"","conversation":"",`:                                                      base,
		`"task":{"id":"2","title":"T"},"attempt":3,"writes":["cmd/**"],"tier":"deep","model":"m","conversation":"c1",`: task,
	} {
		if _, err := run(t, req, `cat > in.json; echo '{}'`); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(filepath.Join(req.Dir, "in.json")); string(got) != start+middle+end+"\n" {
			t.Errorf("the agent read %s", got)
		}
	}
}

func TestResponses(t *testing.T) {
	earlier := agent.Conversation{ID: "c1"}
	plain := agent.Response{Final: `{"a":1}`, Conversation: earlier}
	for name, tc := range map[string]struct {
		script string
		want   agent.Response
	}{
		"after other lines": {`echo '{"result":0}'; echo text; echo '{"result":{"a":1}}'; echo; echo log >&2`, plain},
		"no newline":        {`printf '{"result":{"a":1}}'`, plain},
		"no result":         {`echo '{"result":null}'`, agent.Response{Conversation: earlier}},
		"lingering":         {`echo '{"result":{"a":1}}'; exec sleep 600`, plain},
		"output closed":     {`printf '{"result":{"a":1}}'; exec sleep 600 >&-`, plain},
		"cost alone": {`echo '{"usage":{"cost_usd":0}}'`,
			agent.Response{Conversation: earlier, Usage: agent.Usage{CostUSD: new(0.0)}}},
		"tokens alone": {`echo '{"conversation":"c2","usage":{"input_tokens":1,"cached_tokens":2,"output_tokens":-3}}'`,
			agent.Response{Conversation: agent.Conversation{ID: "c2"}, Usage: agent.Usage{Tokens: &agent.Tokens{Input: 1, Cached: 2}}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got, err := run(t, agent.Request{Conversation: earlier}, tc.script); err != nil || !reflect.DeepEqual(got, tc.want) {
				t.Errorf("Run = %+v, %v; want %+v", got, err, tc.want)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	for name, tc := range map[string]struct {
		script string
		want   agent.Failure // whose message is a part of the real one
	}{
		"exit code":   {`echo '{"result":{}}'; echo broken >&2; exit 4`, agent.Failure{Kind: agent.Crash, Message: "code 4: broken"}},
		"silence":     {`echo why >&2`, agent.Failure{Kind: agent.Crash, Message: "without a result: why"}},
		"prose last":  {`echo '{"result":{}}'; echo Bye`, agent.Failure{Kind: agent.Crash, Message: "not a JSON object: Bye"}},
		"wrong type":  {`echo '{"result":{},"conversation":1}'`, agent.Failure{Kind: agent.Crash, Message: "does not follow the protocol"}},
		"huge result": {`s=x; while test ${#s} -lt 5000000; do s=$s$s; done; echo "{\"result\":\"$s\"}"`, agent.Failure{Kind: agent.Crash, Message: "1 MiB"}},
		"error and exit code": {`echo '{"error":{"kind":"auth","message":"log in"}}'; exit 1`,
			agent.Failure{Kind: agent.Auth, Message: "log in"}},
		"limit": {`echo '{"error":{"kind":"limit","resets_at":"2027-01-01T00:00:00Z"}}'`,
			agent.Failure{Kind: agent.Limit, ResetsAt: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)}},
		"limit without a time": {`echo '{"error":{"kind":"limit","resets_at":"soon"}}'`, agent.Failure{Kind: agent.Limit}},
		"unknown kind":         {`echo '{"error":{"kind":"odd","message":"so"}}'`, agent.Failure{Kind: agent.Crash, Message: "so"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := run(t, agent.Request{}, tc.script)
			got, ok := errors.AsType[*agent.Failure](err)
			if !ok || got.Kind != tc.want.Kind || !strings.Contains(got.Message, tc.want.Message) || !got.ResetsAt.Equal(tc.want.ResetsAt) {
				t.Errorf("Run: %v, want %+v", err, tc.want)
			}
		})
	}
}

func TestDescribe(t *testing.T) {
	for line, want := range map[string]string{
		"plain text\n":                              "plain text",
		`{"level":"info"}`:                          `{"level":"info"}`,
		`{"result":{"summary":"did it"}}`:           "result: did it",
		`{"error":{"kind":"auth","message":"who"}}`: "error: auth: who",
	} {
		if got := New([]string{"x"}).Describe([]byte(line)); !slices.Equal(got, []string{want}) {
			t.Errorf("Describe(%q) = %q", line, got)
		}
	}
}

func TestALogLineIsNoReasonToStopTheProgram(t *testing.T) {
	for line, want := range map[string]bool{
		`{"result": {"summary": "done"}, "usage": {"input_tokens": 10.0}}`: true,
		`{"error": {"kind": "auth"}}`:                                      true,
		`{"level": "info", "result": {"summary": "a sub-step"}}`:           false,
		`{"result": "3 matches"}`:                                          false,
	} {
		var last lastLine
		if _ = last.Line([]byte(line)); last.Done() != want {
			t.Errorf("%s: Done is %v", line, !want)
		}
	}
}

func TestUsersArgumentsFollowTheCommand(t *testing.T) {
	req := agent.Request{Dir: t.TempDir(), Procs: proc.NewOwner(t.TempDir()), Env: []string{"PATH=" + os.Getenv("PATH")}, Args: []string{"added"}}
	resp, err := New([]string{"sh", "-c", `echo "{\"result\":{\"summary\":\"$0 $1\"}}"`, "own"}).Run(t.Context(), req)
	if err != nil || resp.Final != `{"summary":"own added"}` {
		t.Errorf("got %s and %v", resp.Final, err)
	}
}
