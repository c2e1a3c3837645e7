package codex

import (
	"net/http"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/role"
)

// maxRetries leaves room for Codex's five retries over WebSocket and the five
// over HTTP to which it falls back.
const maxRetries = 12

// turn follows the events of one process.
type turn struct {
	began   func(agent.Conversation)
	before  agent.Conversation
	retries stream.Retries
	// readsOnly says that the workspace is read-only, so that a patch fails for that reason.
	readsOnly bool

	thread    string        // empty until this process has opened it
	total     *agent.Tokens // of the conversation, once this process has told it
	final     string
	denied    []string
	completed bool
	failed    *problem
}

func newTurn(req agent.Request) *turn {
	return &turn{began: req.Began, before: req.Conversation, retries: stream.Retries{Max: maxRetries}, readsOnly: req.Access != role.Write}
}

func (t *turn) Line(line []byte) *agent.Failure {
	var e event
	if !stream.Decode(line, &e) {
		return nil
	}
	switch e.Type {
	case "thread.started":
		if t.thread = e.ThreadID; t.thread != t.before.ID {
			t.before = agent.Conversation{ID: t.thread}
		}
		if t.began != nil {
			t.began(t.before)
		}
	case "item.started", "item.completed":
		t.take(&e.Item)
	case "error":
		if reason := retryReason(e.Message); strings.HasPrefix(reason, "Connection failed") {
			return t.retries.Unreachable(reason)
		}
		return t.retries.Notice(statusIn(e.Message) == http.StatusUnauthorized, retryReason(e.Message))
	case "turn.completed":
		t.completed = true
		t.count(e.Usage)
	case "turn.failed":
		t.failed = &e.Error
	}
	return nil
}

func (t *turn) take(it *item) {
	if it.Type != "error" {
		t.retries.Progress()
	}
	if it.Type == "agent_message" {
		t.final = it.Text
	}
	if it.Status == "declined" || t.readsOnly && it.Type == "file_change" && it.Status == "failed" {
		t.denied = append(t.denied, it.call())
	}
}

// logLine takes a line of standard error.
func (t *turn) logLine(line []byte) {
	if match := refusal.FindSubmatch(line); match != nil {
		t.denied = append(t.denied, stream.Brief(string(match[1])))
	}
}

func (t *turn) Done() bool { return t.completed || t.failed != nil }

func (t *turn) count(total *tokens) {
	if total != nil {
		t.total = &agent.Tokens{Input: total.Input - total.Cached, Cached: total.Cached, Output: total.Output}
	}
}

func (t *turn) response() agent.Response {
	resp := agent.Response{Conversation: t.before, Denied: t.denied}
	if t.completed {
		resp.Final = t.final
	}
	if t.total == nil {
		return resp
	}
	resp.Usage.Tokens, resp.Conversation.Total.Tokens = t.total.Since(t.before.Total.Tokens), t.total
	return resp
}

// outcome judges a process that ended by itself.
func (t *turn) outcome(exit stream.Exit, rec record) error {
	switch {
	case t.failed != nil:
		return classify(t.failed.Message, rec)
	case t.completed && exit.Code == 0:
		return nil
	case t.thread != "":
		return exit.Crash()
	// No model has spoken yet, so standard error holds only Codex's own words.
	case strings.Contains(exit.Stderr, "no rollout found"):
		return stream.NoConversation(program, t.before.ID)
	case strings.Contains(exit.Stderr, "required MCP servers failed to initialize: "+agent.SubmitServer):
		return stream.NoSubmit(program, "")
	}
	return exit.Crash()
}
