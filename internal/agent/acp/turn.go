package acp

import (
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// turn follows what the agent does about one prompt. It is safe for concurrent use.
type turn struct {
	req agent.Request
	log *transcript

	mu sync.Mutex
	// session is empty until the prompt is sent. Updates before that replay earlier turns.
	session   sdk.SessionId
	resumable bool
	began     bool
	resp      agent.Response
	calls     map[sdk.ToolCallId]*call

	saying    strings.Builder // the message under way
	messageID sdk.MessageId
}

func newTurn(req agent.Request, log *transcript) *turn {
	return &turn{
		req: req, log: log,
		resp:  agent.Response{Conversation: req.Conversation},
		calls: map[sdk.ToolCallId]*call{},
	}
}

// start precedes the prompt.
func (t *turn) start(session sdk.SessionId, resumable bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.session, t.resumable = session, resumable
}

// progress notes that the model has answered. Only then is the conversation sure
// to hold the prompt, and with it the role's instructions.
func (t *turn) progress() {
	if t.began || !t.resumable {
		return
	}
	t.began, t.resp.Conversation.ID = true, string(t.session)
	if t.req.Began != nil {
		t.req.Began(t.resp.Conversation)
	}
}

func (t *turn) update(n sdk.SessionNotification) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.session == "" || n.SessionId != t.session {
		return
	}
	switch u := n.Update; {
	case u.AgentMessageChunk != nil:
		t.progress()
		t.hear(u.AgentMessageChunk)
	case u.AgentThoughtChunk != nil:
		t.progress()
	case u.ToolCall != nil:
		t.progress()
		t.follow(u.ToolCall.ToolCallId, changeOfCall(u.ToolCall))
	case u.ToolCallUpdate != nil:
		t.follow(u.ToolCallUpdate.ToolCallId, changeOfUpdate(u.ToolCallUpdate))
	case u.UsageUpdate != nil && u.UsageUpdate.Cost != nil && u.UsageUpdate.Cost.Currency == "USD":
		total := u.UsageUpdate.Cost.Amount
		t.resp.Usage.CostUSD, t.resp.Conversation.Total.CostUSD = new(costSince(t.req.Conversation.Total, total)), &total
	}
}

func (t *turn) hear(chunk *sdk.SessionUpdateAgentMessageChunk) {
	if id := chunk.MessageId; id != nil && *id != t.messageID {
		t.endMessage()
		t.messageID = *id
	}
	if text := chunk.Content.Text; text != nil && t.saying.Len() < stream.MaxLine {
		t.saying.WriteString(text.Text)
	}
}

// endMessage returns the message that was under way.
func (t *turn) endMessage() string {
	said := strings.TrimSpace(t.saying.String())
	t.saying.Reset()
	t.log.note(said)
	return said
}

// call returns what is known of a tool call, after a change to it.
func (t *turn) call(id sdk.ToolCallId, ch change) *call {
	c := t.calls[id]
	if c == nil {
		t.endMessage()
		c = new(call)
		t.calls[id] = c
	}
	c.apply(ch)
	return c
}

// follow logs a call once it has started, since a pending one may lack its arguments.
func (t *turn) follow(id sdk.ToolCallId, ch change) {
	c := t.call(id, ch)
	if ch.status != "" && ch.status != sdk.ToolCallStatusPending {
		t.show(c)
	}
	if ch.status == sdk.ToolCallStatusFailed && !c.denied {
		t.log.note("  failed: " + stream.Brief(ch.text()))
	}
}

func (t *turn) show(c *call) {
	if !c.shown {
		c.shown = true
		t.log.note("> " + c.String())
	}
}

// decide answers a request for permission.
func (t *turn) decide(request sdk.RequestPermissionRequest) sdk.RequestPermissionOutcome {
	t.mu.Lock()
	defer t.mu.Unlock()
	c := t.call(request.ToolCall.ToolCallId, changeOfRequest(request.ToolCall))
	t.show(c)
	outcome, allowed := choose(request.Options, permits(t.req, c))
	if !allowed && !c.denied {
		c.denied = true
		t.resp.Denied = append(t.resp.Denied, c.String())
		t.log.note("  denied")
	}
	return outcome
}

func (t *turn) warn(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.resp.Warnings = append(t.resp.Warnings, text)
}

// finish takes the answer to the prompt.
func (t *turn) finish(usage *sdk.Usage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.progress()
	t.resp.Final, t.resp.Usage.Tokens = t.endMessage(), tokens(usage)
}

func (t *turn) response() agent.Response {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endMessage()
	return t.resp
}
