package claude

import (
	"net/http"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// maxRetries is reached after about ten seconds. Left alone, Claude Code
// retries for three minutes.
const maxRetries = 5

// turn follows the events of one process.
type turn struct {
	began        func(agent.Conversation)
	conversation agent.Conversation // with its total from before this turn
	retries      stream.Retries
	meter        meter
	denied       []string
	warnings     []string
	approves     func(question) bool
	replies      replies

	errorClass string    // of the last request, if it failed
	limit      rateLimit // as last reported
	result     *result   // nil while the model is at work
}

func newTurn(req agent.Request) *turn {
	return &turn{
		began:        req.Began,
		conversation: req.Conversation,
		retries:      stream.Retries{Max: maxRetries},
		meter:        newMeter(req.Conversation.Total),
		approves:     func(question) bool { return false },
		replies:      newReplies(),
	}
}

func (t *turn) Line(line []byte) *agent.Failure {
	var e event
	if !stream.Decode(line, &e) {
		return nil
	}
	switch {
	case e.Type == "system" && e.Subtype == "init":
		return t.start(&e)
	case e.Type == "system" && e.Subtype == "api_retry":
		if e.ErrorStatus == 0 && e.Error == "unknown" {
			return t.retries.Unreachable(e.retryReason())
		}
		return t.retries.Notice(e.ErrorStatus == http.StatusUnauthorized || e.Error == "authentication_failed", e.retryReason())
	case e.Type == "rate_limit_event":
		t.limit = e.RateLimit
	case e.Type == "assistant":
		t.result, t.errorClass = nil, e.Error
		if e.Error == "" {
			t.retries.Progress()
			t.meter.request(e.Message.ID, e.Message.Usage)
		}
	case e.Type == "control_request":
		t.replies.send(answer(e.RequestID, t.approves(e.Question)))
	case e.Type == "result":
		t.replies.end()
		t.result = &e.result
		t.meter.settle(t.result)
		for _, denial := range e.Denials {
			t.denied = append(t.denied, describeCall(denial.Tool, denial.Input))
		}
	}
	return nil
}

// start handles an init event. A finished background command can bring a
// second one, after a result.
func (t *turn) start(e *event) *agent.Failure {
	t.result = nil
	status := "not loaded"
	for _, server := range e.Servers {
		if server.Name == agent.SubmitServer {
			status = server.Status
		}
	}
	if status != "connected" && status != "pending" {
		return stream.NoSubmit(program, status)
	}
	if e.SessionID != "" {
		t.conversation.ID = e.SessionID
		if t.began != nil {
			t.began(t.conversation)
		}
	}
	return nil
}

func (t *turn) Done() bool { return t.result != nil }

func (t *turn) response() agent.Response {
	resp := agent.Response{
		Conversation: agent.Conversation{ID: t.conversation.ID, Total: t.meter.total()},
		Usage:        t.meter.usage(),
		Denied:       t.denied,
		Warnings:     t.warnings,
	}
	resp.Usage.Subscription = t.subscribed()
	if t.result != nil && !t.result.IsError {
		resp.Final = t.result.Text
	}
	return resp
}

// outcome judges a process that ended by itself.
func (t *turn) outcome(exit stream.Exit) error {
	switch {
	case t.result != nil && t.result.IsError:
		failure := &agent.Failure{Kind: t.failureKind(), Message: t.result.problem()}
		if failure.Kind == agent.Limit && t.limited() && t.limit.ResetsAt > 0 {
			failure.ResetsAt = time.Unix(t.limit.ResetsAt, 0)
		}
		return failure
	case t.result == nil || exit.Code != 0:
		return exit.Crash()
	}
	return nil
}

// subscribed reports whether a flat fee pays. Only a subscription has events
// about its limits.
func (t *turn) subscribed() bool { return t.limit.Status != "" && !t.limit.Overage }

func (t *turn) limited() bool { return t.limit.Status == "rejected" && !t.limit.Overage }

func (t *turn) failureKind() agent.FailureKind {
	r := t.result
	switch {
	case r.StartupFailure == "resume_target_not_found",
		len(r.Errors) > 0 && strings.HasPrefix(r.Errors[0], "No conversation found"):
		return agent.Lost
	case r.TerminalReason == "prompt_too_long", r.TerminalReason == "blocking_limit":
		return agent.Overflow
	case r.APIError == "connection_failed":
		return agent.Offline
	}
	switch t.errorClass {
	case "authentication_failed", "oauth_org_not_allowed":
		return agent.Auth
	case "billing_error":
		return agent.Limit
	case "rate_limit":
		if t.limited() {
			return agent.Limit
		}
		return agent.Transient
	case "server_error", "overloaded":
		return agent.Transient
	case "unknown":
		if r.APIStatus == 0 { // the provider was not reached
			return agent.Offline
		}
	}
	return stream.KindOfStatus(r.APIStatus)
}
