package opencode

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// problem is the content of an error event.
type problem struct {
	Name string `json:"name"`
	Data struct {
		Message   string            `json:"message"`
		Status    int               `json:"statusCode"`
		Retryable bool              `json:"isRetryable"`
		Headers   map[string]string `json:"responseHeaders"`
		Body      string            `json:"responseBody"`
		Ref       string            `json:"ref"` // of an entry in the log
	} `json:"data"`
}

func (p *problem) overflow() bool { return p.Name == "ContextOverflowError" }

func (p *problem) String() string {
	message := cmp.Or(p.Data.Message, p.Name)
	if p.Data.Status != 0 {
		return fmt.Sprintf("status %d: %s", p.Data.Status, message)
	}
	return message
}

// spent matches the codes by which providers tell a used-up allowance from a
// passing rate limit.
var spent = regexp.MustCompile(`insufficient_quota|usage_limit_reached|UsageLimitError`)

// failure takes the last error in the log, to which an event may only refer.
func (p *problem) failure(logged string, now time.Time) *agent.Failure {
	if reason, ok := strings.CutPrefix(logged, "ProviderModelNotFoundError: "); ok {
		return stream.Fail(agent.Crash, "%s `%s models` lists those of the providers that you are logged in to", reason, program)
	}
	failure := &agent.Failure{Kind: agent.Crash, Message: p.String()}
	resets := p.resetsAt(now)
	switch {
	case p.overflow():
		failure.Kind = agent.Overflow
	case p.Name == "ProviderAuthError":
		failure.Kind = agent.Auth
	case spent.MatchString(p.Data.Body), p.Data.Status == http.StatusTooManyRequests && resets.Sub(now) > patience:
		failure.Kind, failure.ResetsAt = agent.Limit, resets
	case p.Data.Status >= 400:
		failure.Kind = stream.KindOfStatus(p.Data.Status)
	case unreachable(p.Data.Message):
		failure.Kind = agent.Offline
	case p.Data.Retryable:
		failure.Kind = agent.Transient
	case p.Data.Ref != "" && logged != "":
		failure.Message = logged
	}
	return failure
}

// resetsAt returns when the provider wants to be asked again, or zero.
func (p *problem) resetsAt(now time.Time) time.Time {
	var body struct {
		Error struct {
			ResetsAt int64 `json:"resets_at"`
		} `json:"error"`
	}
	if stream.Decode([]byte(p.Data.Body), &body) && body.Error.ResetsAt > 0 {
		return time.Unix(body.Error.ResetsAt, 0)
	}
	after := p.Data.Headers["retry-after"]
	if seconds, err := strconv.Atoi(after); err == nil {
		return now.Add(time.Duration(seconds) * time.Second)
	}
	at, _ := http.ParseTime(after) // zero if it is no time either
	return at
}

// unreachable reports whether an error says that no connection was made.
func unreachable(message string) bool { return strings.HasPrefix(message, "Cannot connect to API") }
