package acp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

func TestNewConversation(t *testing.T) {
	req := request(t)
	var began []string
	req.Began = func(c agent.Conversation) { began = append(began, c.ID) }
	p := succeed(t, req, `echo starting; begin
		say 'Let me '; say look.
		update tool_call '"toolCallId":"1","title":"bash","kind":"execute","status":"pending"'
		update tool_call_update '"toolCallId":"1","status":"in_progress","rawInput":{"command":"make"}'
		update tool_call_update '"toolCallId":"1","status":"failed","content":[{"type":"content","content":{"type":"text","text":"no rule"}}]'
		update of_a_later_version '"x":1'
		request fs/write_text_file '{"sessionId":"s1","path":"x","content":""}'
		say 'Error: 429 '; say 'rate limit'; finish; cat`)

	p.wantHeard(t, `"type":"http"`, `"name":"tewake"`, `"value":"Bearer the-token"`, `"cwd":"`+req.Dir, `"the instructions\n\nthe request"`,
		`"code":-32601`, "!the schema", "!additionalDirectories", "!systemPrompt")
	if p.Final != "Error: 429 rate limit" || p.Conversation.ID != "s1" || fmt.Sprint(began) != "[s1]" || p.Usage != (agent.Usage{}) {
		t.Errorf("began %v, and gave %+v", began, p.Response)
	}
	if want := "starting\nLet me look.\n> execute make\n  failed: no rule\nError: 429 rate limit\n"; p.log != want {
		t.Errorf("the log is:\n%s", p.log)
	}
}

func TestLoadedHistoryCountsForNothing(t *testing.T) {
	req := request(t)
	req.Conversation = agent.Conversation{ID: "s1", Total: agent.Usage{CostUSD: new(1.0)}}
	p := succeed(t, req, `greet '{"loadSession":true,"mcpCapabilities":{"http":true}}'; take
		i=0; while [ $((i+=1)) -le 3000 ]; do say old; done
		update usage_update '"used":1,"size":2,"cost":{"amount":1,"currency":"USD"}'
		answer null; take; say new
		update usage_update '"used":1,"size":2,"cost":{"amount":1.25,"currency":"USD"}'
		update usage_update '"used":1,"size":2,"cost":{"amount":1.5,"currency":"USD"}'
		answer '{"stopReason":"end_turn","usage":{"inputTokens":100,"cachedReadTokens":30,"outputTokens":7,"totalTokens":107}}'; cat`)

	p.wantHeard(t, "session/load", "the-token", `"text":"the request"`, "!the instructions")
	if p.Final != "new" || p.log != "new\n" || *p.Usage.CostUSD != 0.5 || *p.Conversation.Total.CostUSD != 1.5 ||
		*p.Usage.Tokens != (agent.Tokens{Input: 70, Cached: 30, Output: 7}) {
		t.Errorf("%+v, with the log %.100q", p.Response, p.log)
	}
}

func TestCapabilitiesAreUsed(t *testing.T) {
	req := request(t)
	p := succeed(t, req, `greet '{"sessionCapabilities":{"systemPrompt":{},"additionalDirectories":{}}}'
		take; answer '{"sessionId":"s1"}'; take; say '{}'; finish; cat`)
	p.wantHeard(t, `"additionalDirectories":["`+req.Inputs, `"text":"the instructions"`, `"text":"the request\n\n`, "the schema", `"mcpServers":[]`)
	if p.Conversation.ID != "" || p.Final != "{}" {
		t.Errorf("an agent that cannot load gave %+v", p.Response)
	}
}

func TestModelIsChosen(t *testing.T) {
	const start, end = `greet '{}'; take; answer '{"sessionId":"s1"`, `; take; finish; cat`
	for offer, want := range map[string]string{
		`,"configOptions":[{"id":"mode","category":"mode"},{"id":"llm","category":"model"}]`: `"configId":"llm","sessionId":"s1","value":"big"`,
		`,"models":{"availableModels":[]}`:                                                   `"session/set_model","params":{"sessionId":"s1","modelId":"big"}`,
	} {
		req := request(t)
		req.Model = "big"
		succeed(t, req, start+offer+`}'; take; answer '{}'`+end).wantHeard(t, want)
		play(t.Context(), req, start+offer+`}'; take; refuse '{"code":-32602,"message":"unknown"}'; cat`).
			wantFailure(t, agent.Crash, "choose the model big: unknown")
	}
	req := request(t)
	req.Model = "big"
	if p := succeed(t, req, start+`}'`+end); len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "big") {
		t.Errorf("warnings: %q", p.Warnings)
	}
}

func TestResultOutlastsTheProcess(t *testing.T) {
	for name, script := range map[string]string{
		"lingers":       `begin; say done; finish; exec sleep 600`,
		"exits at once": `begin; say done; finish; exit 1`,
		"huge line":     fmt.Sprintf(`begin; head -c %d /dev/zero | tr '\0' x; echo; say done; finish; cat`, 3*stream.MaxLine),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if p := succeed(t, request(t), script); p.Final != "done" || p.log != "done\n" {
				t.Errorf("final message %q, log %.100q", p.Final, p.log)
			}
		})
	}
}

func TestInterruptedTurnKeepsItsConversation(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	req := request(t)
	req.Began = func(agent.Conversation) { interrupt() }
	if p := play(ctx, req, `begin; say half; cat`); !errors.Is(p.err, context.Canceled) || p.Conversation.ID != "s1" || p.Final != "" || p.log != "half\n" {
		t.Errorf("%+v", p)
	}
}

type fullDisk struct{}

func (fullDisk) Write(p []byte) (int, error) {
	if strings.HasPrefix(string(p), `{"tewake"`) {
		return 0, errors.ErrUnsupported
	}
	return len(p), nil
}

func TestUnwritableTranscriptIsAFaultOfTheMachine(t *testing.T) {
	req := request(t)
	req.Transcript = fullDisk{}
	if _, err := New([]string{"sh", "-c", verbs + `begin; say done; finish; cat`}).Run(t.Context(), req); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("the turn ended with %v", err)
	}
}
