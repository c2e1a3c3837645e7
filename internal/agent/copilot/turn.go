package copilot

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// maxFailures is reached within half a minute. Left alone, Copilot tries six times.
const maxFailures = 4

// turn follows the events of one process.
type turn struct {
	began   func(agent.Conversation)
	id      string
	before  agent.Conversation // has no ID until there is something to continue
	extra   []string           // the tools that the user added
	retries stream.Retries

	prompted bool            // the model may have spoken
	running  map[string]call // by ID
	final    string
	denied   []string
	warnings []string
	request  problem  // the last request, if it failed
	failed   *problem // the turn's error

	submitted bool // the submit tool took a result
	idle      bool // the model has nothing more to say
	ended     bool
	exitCode  int
}

type call struct{ tool, described string }

func newTurn(req agent.Request, id string) *turn {
	return &turn{
		began: req.Began, id: id, before: req.Conversation, extra: req.Tools,
		retries: stream.Retries{Max: maxFailures}, running: map[string]call{},
	}
}

func (t *turn) Line(line []byte) *agent.Failure {
	var e event
	if !stream.Decode(line, &e) {
		return nil
	}
	switch {
	case e.Type == "tool.execution_start":
		t.running[e.Data.CallID] = call{e.Data.Tool, e.call()}
	case e.Type == "tool.execution_complete":
		c := t.running[e.Data.CallID]
		delete(t.running, e.Data.CallID)
		t.submitted = t.submitted || c.tool == submitTool && e.Data.Success
		if e.Data.Error.Code == "denied" {
			t.denied = append(t.denied, c.described)
		}
	case e.Subagent == "":
		return t.own(&e)
	}
	return nil
}

// own takes an event that is not a subagent's.
func (t *turn) own(e *event) *agent.Failure {
	switch e.Type {
	case "session.mcp_servers_loaded":
		return serversLoaded(e)
	case "session.mcp_server_status_changed":
		// A server that refuses the token keeps going back to pending.
		if d := &e.Data; d.Server == agent.SubmitServer && !t.submitted && (d.State == "failed" || d.State == "needs-auth") {
			return stream.NoSubmit(program, d.State)
		}
	case "session.info":
		t.noteUnknownTool(e.Data.Message)
	case "user.message":
		if !t.prompted {
			t.prompted, t.before.ID = true, t.id
			if t.began != nil {
				t.began(t.before)
			}
		}
	case "assistant.turn_start", "assistant.idle":
		t.idle = e.Type == "assistant.idle"
	case "assistant.message":
		t.retries.Progress()
		t.final, t.request, t.failed = e.Data.Content, problem{}, nil
	case "model.call_failure":
		if e.Data.Source == "top_level" {
			return t.requestFailed(e.Data.problem)
		}
	case "session.error":
		t.failed = &e.Data.problem
	case "result":
		t.ended, t.exitCode = true, e.ExitCode
	}
	return nil
}

// noteUnknownTool warns of a tool that the user named and Copilot lacks.
func (t *turn) noteUnknownTool(message string) {
	name, ok := strings.CutPrefix(message, "Unknown tool name in the tool allowlist: ")
	if !ok {
		return
	}
	for _, tool := range t.extra {
		warning := fmt.Sprintf("this role goes without %q, which %s does not have: "+
			"see to its name in the role's tools, and for an MCP server to `copilot mcp list`", tool, program)
		if fmt.Sprintf("%q", ownName(tool)) == name && !slices.Contains(t.warnings, warning) {
			t.warnings = append(t.warnings, warning)
		}
	}
}

// requestFailed counts the failures that Copilot answers by trying again.
func (t *turn) requestFailed(p problem) *agent.Failure {
	t.request = p
	switch {
	case p.unreachable():
		return t.retries.Unreachable(p.reason())
	case p.Status == http.StatusUnauthorized, p.Status == 0, stream.KindOfStatus(p.Status) == agent.Transient:
		return t.retries.Notice(p.Status == http.StatusUnauthorized, p.reason())
	}
	return nil
}

// Done does not wait out the ten minutes that Copilot gives to commands in the
// background, unless the model may still need them for its result.
func (t *turn) Done() bool { return t.ended || t.idle && t.submitted }

func (t *turn) succeeded() bool { return t.Done() && t.exitCode == 0 && (t.ended || t.failed == nil) }

// response takes the conversation's running total, if it is known.
func (t *turn) response(total *agent.Tokens) agent.Response {
	resp := agent.Response{Conversation: t.before, Denied: t.denied, Warnings: t.warnings}
	if t.succeeded() {
		resp.Final = t.final
	}
	if total != nil {
		resp.Usage.Tokens, resp.Conversation.Total.Tokens = total.Since(t.before.Total.Tokens), total
	}
	return resp
}

// outcome judges a process that ended by itself.
func (t *turn) outcome(exit stream.Exit, last refusal) error {
	switch {
	case t.succeeded() && exit.Code == 0:
		return nil
	case t.failed != nil:
		return classify(t.failed, &t.request, last)
	case t.prompted:
		return exit.Crash()
	}
	return startFailure(exit)
}
