package gemini

import (
	"cmp"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// maxRetries is reached after about fifteen seconds. Left alone, Gemini retries
// for minutes.
const maxRetries = 3

// leastBackoff is less than Gemini waits between two requests. Standard error
// also repeats tools' errors, which may quote notices, but all at once.
const leastBackoff = time.Second

// turn follows the events of one process.
type turn struct {
	began        func(agent.Conversation)
	stop         func()
	debugLog     string
	conversation agent.Conversation
	warnings     []string

	retries    stream.Retries
	lastNotice time.Time      // zero unless the last request failed
	stopped    *agent.Failure // why stop was called

	opened   string            // the conversation, once this process has named it
	answered bool              // the model has been heard
	final    strings.Builder   // its text since the last tool call
	calls    map[string]string // those under way, by ID
	denied   []string
	problem  string // of the last error event
	result   *event
}

func newTurn(req agent.Request, stop func()) *turn {
	return &turn{
		began: req.Began, stop: stop, debugLog: debugLog(req), conversation: req.Conversation,
		retries: stream.Retries{Max: maxRetries}, calls: map[string]string{},
	}
}

func (t *turn) Line(line []byte) *agent.Failure {
	var e event
	if !stream.Decode(line, &e) {
		return nil
	}
	switch {
	case e.Type == "init":
		t.opened = e.SessionID
		t.halt(submitFailure(t.debugLog))
	case e.Type == "message" && e.Role == "assistant":
		t.progress()
		if t.final.Len() < stream.MaxLine {
			t.final.WriteString(e.Content)
		}
	case e.Type == "tool_use":
		t.progress()
		t.final.Reset()
		t.calls[e.ToolID] = e.call()
	case e.Type == "tool_result":
		if e.Error.Type == "policy_violation" {
			t.denied = append(t.denied, t.calls[e.ToolID])
		}
		delete(t.calls, e.ToolID)
	case e.Type == "error":
		t.problem = e.Message
	case e.Type == "result":
		t.result = &e
	}
	return nil
}

// progress notes a reply. Gemini keeps no conversation that has had none.
func (t *turn) progress() {
	if !t.answered && t.opened != "" {
		if t.conversation.ID = t.opened; t.began != nil {
			t.began(t.conversation)
		}
	}
	t.answered, t.lastNotice = true, time.Time{}
	t.retries.Progress()
}

// logLine takes a line of standard error, where alone retries are told of.
func (t *turn) logLine(line []byte) {
	n, ok := noticeIn(line)
	if !ok || time.Since(t.lastNotice) < leastBackoff {
		return
	}
	if t.lastNotice = time.Now(); n.first {
		t.retries.Progress() // as a subagent makes, with no event
	}
	if n.unreachable {
		t.halt(t.retries.Unreachable(n.reason))
	} else {
		t.halt(t.retries.Notice(false, n.reason))
	}
}

// halt stops the process if there is a failure.
func (t *turn) halt(failure *agent.Failure) {
	if failure != nil && t.stopped == nil {
		t.stopped = failure
		t.stop()
	}
}

func (t *turn) Done() bool { return t.result != nil }

func (t *turn) response() agent.Response {
	resp := agent.Response{Conversation: t.conversation, Denied: t.denied, Warnings: t.warnings}
	if t.result == nil {
		return resp
	}
	if t.result.Stats != nil {
		resp.Usage.Tokens = t.result.Stats.tokens()
	}
	if t.result.Status == "success" {
		resp.Final = t.final.String()
	}
	return resp
}

// outcome judges a process that ended by itself, or by halt.
func (t *turn) outcome(exit stream.Exit) error {
	// The log is written behind the events, so init may have come too soon for it.
	if failure := cmp.Or(t.stopped, submitFailure(t.debugLog)); failure != nil {
		return failure
	}
	switch {
	case t.opened == "":
		return startFailure(exit, t.conversation.ID)
	case exit.Code == 0 && !t.answered && t.problem == "" && (t.result == nil || t.result.Status == "success"):
		// That is how it ends if it finds a request too long to send.
		return stream.Fail(agent.Overflow, "%s did not ask the model: the conversation is too long, or a hook stopped it", program)
	case t.result == nil:
		return exit.Crash()
	case t.result.Error.Message != "":
		return classify(t.result.Error.Message, exit.Code, !t.lastNotice.IsZero(), time.Now())
	case t.result.Status != "success": // an empty or a blocked reply
		return stream.Fail(agent.Crash, "%s", cmp.Or(t.problem, program+" gave no reason for failing"))
	case exit.Code != 0:
		return exit.Crash()
	}
	return nil
}
