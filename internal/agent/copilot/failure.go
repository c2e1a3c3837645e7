package copilot

import (
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// longWait parts a usage limit from a passing rate limit, which tewake's own
// retries outlast.
const longWait = time.Minute

// tooLong matches how GitHub and other providers say that a prompt does not fit.
var tooLong = regexp.MustCompile(`(?i)context_length_exceeded|max_prompt_tokens_exceeded|maximum context length|prompt is too long`)

func (p *problem) unreachable() bool {
	return p.Layer == "transport" && strings.Contains(p.Answer, "client error (Connect)")
}

// classify names the failure of a turn, given its last request and what the log says of that.
func classify(turn, request *problem, last refusal) *agent.Failure {
	failure := &agent.Failure{Kind: stream.KindOfStatus(turn.Status), Message: turn.Message}
	limited := turn.Type == "rate_limit" || turn.Status == http.StatusTooManyRequests
	switch {
	case turn.Type == "authentication", turn.Type == "authorization":
		failure.Kind = agent.Auth
	case limited && last.wait > longWait:
		failure.Kind, failure.ResetsAt = agent.Limit, last.at.Add(last.wait)
	case turn.Type == "quota", turn.Code == "user_weekly_rate_limited", turn.Code == "user_global_rate_limited":
		failure.Kind = agent.Limit
	case limited:
		failure.Kind = agent.Transient
	case turn.Type == "context_limit", tooLong.MatchString(request.Code + " " + request.Answer):
		failure.Kind = agent.Overflow
	case request.unreachable():
		failure.Kind = agent.Offline
	case request.Layer == "transport":
		failure.Kind = agent.Transient
	}
	return failure
}

// startErrors are how Copilot begins the errors that come before any event.
var startErrors = []struct {
	prefix string
	kind   agent.FailureKind
}{
	{"Error: No session, task, or name matched", agent.Lost},
	{"Error: No authentication information found", agent.Auth},
	{"Error: Authentication failed", agent.Auth},
	{"Error: Classic Personal Access Tokens", agent.Auth},
	{"Error: Access denied by policy settings", agent.Auth},
	{"Error: Failed to load models", agent.Transient},
}

// unvalidated begins the error for a token that GitHub refused, or could not be asked about.
const unvalidated = "Error: Authentication token found but could not be validated"

var refusedToken = regexp.MustCompile(`\b40[13]\b|Bad credentials`)

// startFailure reads standard error, which holds only Copilot's own words as
// long as no model has spoken.
func startFailure(exit stream.Exit) *agent.Failure {
	for line := range strings.Lines(exit.Stderr) {
		for _, known := range startErrors {
			if strings.HasPrefix(line, known.prefix) {
				return stream.Fail(known.kind, "%s", strings.TrimSpace(strings.TrimPrefix(line, "Error: ")))
			}
		}
	}
	if _, causes, ok := strings.Cut(exit.Stderr, unvalidated); ok {
		kind := agent.Offline
		if refusedToken.MatchString(causes) {
			kind = agent.Auth
		}
		return stream.Fail(kind, "%s could not validate its token%s", program, stream.Brief(causes))
	}
	return exit.Crash()
}

func serversLoaded(e *event) *agent.Failure {
	status := "not loaded"
	for _, server := range e.Data.Servers {
		if server.Name == agent.SubmitServer {
			status = server.Status
		}
	}
	if status == "connected" || status == "pending" {
		return nil
	}
	return stream.NoSubmit(program, status)
}
