package opencode

import (
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

const (
	// patience exceeds the longest wait, 40 s, that OpenCode chooses between its
	// six tries of a request. It waits longer only if the provider says so, and
	// then for hours without a word.
	patience = time.Minute
	// maxUnreachable is reached after about 15 s. Other failures are left to
	// OpenCode, which gives their status only after its last try.
	maxUnreachable = 4
)

// turn follows the events and the log of one process.
type turn struct {
	began func(agent.Conversation)
	stop  func(failure error) // ends the process

	conversation agent.Conversation
	opened       bool // this process has the conversation open
	delegated    bool // a subagent has run
	retries      stream.Retries
	asleep       *time.Timer    // runs while OpenCode waits to try again
	sinceSummary map[string]int // requests, for each session that has been compacted
	meter        meter

	final            string
	denied, warnings []string
	failed           *problem
	compacted        bool // it went on after an overflow
	ended            bool
	said             []byte // on standard error, apart from the log
	logged           string // the last error in the log
}

func newTurn(req agent.Request) *turn {
	return &turn{began: req.Began, conversation: req.Conversation, retries: stream.Retries{Max: maxUnreachable}, sinceSummary: map[string]int{}}
}

func (t *turn) Line(line []byte) *agent.Failure {
	var e event
	if !stream.Decode(line, &e) {
		return nil
	}
	switch e.Type {
	case "step_start":
		t.open(e.SessionID)
		t.final = ""
	case "text":
		t.final = e.Part.Text
	case "tool_use":
		if e.Part.refused() {
			t.denied = append(t.denied, e.Part.call())
		}
	case "step_finish":
		t.retries.Progress()
		t.meter.add(&e.Part)
		if t.failed != nil && t.failed.overflow() {
			t.failed, t.compacted = nil, true
		}
	case "error":
		if t.failed == nil || t.failed.overflow() { // a second one says only that the command failed
			t.failed = &e.Error
		}
	}
	return nil
}

func (t *turn) open(session string) {
	if t.opened || session == "" {
		return
	}
	t.opened, t.conversation = true, agent.Conversation{ID: session}
	if t.began != nil {
		t.began(t.conversation)
	}
}

// logLine takes a line of standard error.
func (t *turn) logLine(line []byte) {
	e, ok := parseEntry(line)
	if !ok {
		const keep = 2000
		t.said = append(t.said, line[:min(len(line), max(0, keep-len(t.said)))]...)
		return
	}
	if failure := t.follow(e); failure != nil {
		t.stop(failure)
	}
}

func (t *turn) follow(e entry) *agent.Failure {
	if e.err != "" {
		t.logged = e.err
	}
	switch e.message {
	case logStep:
		t.open(e.session)
		t.delegated = t.delegated || e.session != t.conversation.ID
	case logProcess:
		t.awake()
	case logRequest:
		t.awake()
		return t.request(e)
	case logFailed:
		t.awake()
		t.asleep = time.AfterFunc(patience, func() {
			t.stop(stream.Fail(agent.Limit, "the provider told %s to wait for more than a minute: %s", program, e.err))
		})
		if unreachable(e.err) {
			return t.retries.Unreachable(e.err)
		}
	case logEnd:
		t.ended = t.ended || e.session == t.conversation.ID
	case logDeadServer:
		if e.server == agent.SubmitServer {
			return stream.NoSubmit(program, "")
		}
		t.warnings = append(t.warnings, "the MCP server "+e.server+" did not start; see `"+program+" mcp list`")
	}
	return nil
}

func (t *turn) awake() {
	if t.asleep != nil {
		t.asleep.Stop()
	}
}

// request stops a session for which a summary made room for only one request.
// OpenCode would summarise it again without end.
func (t *turn) request(e entry) *agent.Failure {
	since, compacted := t.sinceSummary[e.session]
	switch {
	case e.agent == "compaction" && since == 1:
		return stream.Fail(agent.Overflow, "the conversation is too long for the model even after %s summarised it", program)
	case e.agent == "compaction":
		t.sinceSummary[e.session] = 0
	case compacted:
		t.sinceSummary[e.session]++
	}
	return nil
}

func (t *turn) Done() bool { return t.ended || t.failed != nil && !t.failed.overflow() }

func (t *turn) response() agent.Response {
	resp := agent.Response{Conversation: t.conversation, Usage: t.meter.usage(), Denied: t.denied, Warnings: t.warnings}
	if t.ended && t.failed == nil {
		resp.Final = t.final
	}
	return resp
}

// outcome judges a process that ended by itself.
func (t *turn) outcome(exit stream.Exit) error {
	exit.Stderr = strings.TrimSpace(ansi.Strip(strings.ToValidUTF8(string(t.said), "")))
	switch {
	case t.failed != nil:
		return t.failed.failure(t.logged, time.Now())
	// An overflow makes it exit 1 even though it then finishes.
	case t.meter.requests > 0 && (exit.Code == 0 || t.compacted && t.ended):
		return nil
	case !t.opened && strings.Contains(exit.Stderr, "Session not found"):
		return stream.NoConversation(program, t.conversation.ID)
	}
	return exit.Crash()
}
