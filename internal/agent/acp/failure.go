package acp

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// authRequired is the one error code to which the protocol gives a kind.
const authRequired = -32000

// reason is a kind of failure, with the words by which errors name it. They are
// matched against errors, which hold no text of the model's.
type reason struct {
	kind  agent.FailureKind
	words *regexp.Regexp
}

var (
	// finerThanStatus are the reasons that share an HTTP status with others.
	finerThanStatus = []reason{
		{agent.Overflow, regexp.MustCompile(`(?i)context.?(window|length|overflow)|prompt.is.too.long|input token count.*exceeds`)},
		{agent.Limit, regexp.MustCompile(`(?i)usage.?limit|daily quota|quota.*per.?day|insufficient.quota|billing.error|credit balance|spend(ing)? cap`)},
		{agent.Offline, regexp.MustCompile(`(?i)ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|fetch failed|connection.(refused|failed)|(unable to|cannot) connect`)},
		{agent.Auth, regexp.MustCompile(`(?i)api.key.(not valid|invalid|expired)`)},
	}
	withoutStatus = []reason{
		{agent.Auth, regexp.MustCompile(`(?i)unauthori[sz]ed|authentication|(invalid|incorrect).api.key|AuthError`)},
		{agent.Transient, regexp.MustCompile(`(?i)rate.?limit|overloaded|server.error|timed out|ECONNRESET`)},
	}

	statusPattern = regexp.MustCompile(`(?i)(?:status|status.?code|http|api error)\W{1,3}([45]\d\d)\b`)
)

// classify turns an error of JSON-RPC into a failure.
func classify(e *sdk.RequestError) *agent.Failure {
	text := e.Message
	if len(e.Data) > 0 && string(e.Data) != "null" {
		text += " " + stream.Brief(string(e.Data))
	}
	if e.Code == authRequired {
		return stream.Fail(agent.Auth, "%s", text)
	}
	var status int
	if e.Code >= 400 && e.Code < 600 { // some agents pass on the provider's
		status, text = e.Code, fmt.Sprintf("status %d: %s", e.Code, text)
	}
	failure := &agent.Failure{Kind: kindOf(status, e.Message+" "+string(e.Data)), Message: text}
	if status == http.StatusTooManyRequests || failure.Kind == agent.Limit {
		if failure.ResetsAt = stream.ResetAfter(e.Message, time.Now()); !failure.ResetsAt.IsZero() {
			failure.Kind = agent.Limit
		}
	}
	return failure
}

// kindOf takes an HTTP status, or 0 to look for one in text.
func kindOf(status int, text string) agent.FailureKind {
	if kind := firstNamed(finerThanStatus, text); kind != "" {
		return kind
	}
	if match := statusPattern.FindStringSubmatch(text); status == 0 && match != nil {
		status, _ = strconv.Atoi(match[1])
	}
	if status >= http.StatusBadRequest {
		return stream.KindOfStatus(status)
	}
	return cmp.Or(firstNamed(withoutStatus, text), agent.Crash)
}

func firstNamed(reasons []reason, text string) agent.FailureKind {
	for _, r := range reasons {
		if r.words.MatchString(text) {
			return r.kind
		}
	}
	return ""
}
