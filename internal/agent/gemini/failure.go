package gemini

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// Gemini's own exit codes.
const (
	exitNoLogin  = 41
	exitBadInput = 42
)

// startFailure is that of a process that opened no conversation. No model has
// spoken, so standard error holds only Gemini's own words.
func startFailure(exit stream.Exit, conversation string) *agent.Failure {
	failure := exit.Crash()
	switch {
	case exit.Code == exitNoLogin:
		failure.Kind = agent.Auth
	case exit.Code == exitBadInput && strings.Contains(exit.Stderr, "Error resuming session"):
		return stream.NoConversation(program, conversation)
	}
	return failure
}

// phrases tell apart what has the status 400, or none.
var phrases = []stream.Phrase{
	{Words: "exceeds the maximum number of tokens", Kind: agent.Overflow},
	{Words: "api key not valid", Kind: agent.Auth},
	{Words: "api key expired", Kind: agent.Auth},
	{Words: "invalid_grant", Kind: agent.Auth},
	{Words: "spending cap", Kind: agent.Limit},
	{Words: "spend cap", Kind: agent.Limit},
	{Words: "fetch failed", Kind: agent.Offline},
	{Words: "terminated", Kind: agent.Transient}, // in the middle of a reply
	{Words: "incomplete json segment", Kind: agent.Transient},
}

// classify turns the error of a result event, which holds no text of the
// model's, into a failure. retried says that Gemini had tried the request again.
func classify(message string, exitCode int, retried bool, now time.Time) *agent.Failure {
	failure := &agent.Failure{Kind: agent.Crash, Message: message}
	// Gemini exits with the HTTP status, of which an exit code keeps one byte.
	if status := 256 + exitCode; status >= http.StatusBadRequest {
		failure.Kind, failure.Message = stream.KindOfStatus(status), fmt.Sprintf("status %d: %s", status, message)
		if status == http.StatusTooManyRequests {
			failure.ResetsAt = stream.ResetAfter(message, now)
			// It gives up at once only on a quota that is spent.
			if !retried || !failure.ResetsAt.IsZero() {
				failure.Kind = agent.Limit
			}
		}
	}
	if failure.Kind == agent.Crash {
		failure.Kind = stream.KindOfWords(message, phrases)
	}
	return failure
}

// notice says that a request failed and may be repeated.
type notice struct {
	first, unreachable bool
	reason             string
}

var noticePattern = regexp.MustCompile(`^Attempt (\d+) failed\b[:. ]*(.*)`)

func noticeIn(line []byte) (notice, bool) {
	match := noticePattern.FindSubmatch(line)
	if match == nil {
		return notice{}, false
	}
	reason := strings.Replace(strings.TrimPrefix(string(match[2]), "with "), "Retrying with backoff... ", "", 1)
	return notice{
		first:       string(match[1]) == "1",
		unreachable: !bytes.HasPrefix(match[2], []byte("with status")) && strings.Contains(reason, "fetch failed"),
		reason:      stream.Brief(reason),
	}, true
}

// debugLog is the only place where Gemini says which MCP server it cannot use.
func debugLog(req agent.Request) string { return filepath.Join(req.Scratch, "debug.log") }

// logHead is how much of the log is read. Servers are connected at the start.
const logHead = 256 << 10

var submitDown = regexp.MustCompile(`(?m)^\[\S+\] \[\w+\] \[MCP \w+\] ` +
	`(Error during discovery for MCP server '` + agent.SubmitServer + `'|MCP server '` + agent.SubmitServer + `' requires authentication)`)

// submitFailure returns nil unless the log says that the submit tool is missing.
func submitFailure(log string) *agent.Failure {
	file, err := os.Open(log)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	if head, _ := io.ReadAll(io.LimitReader(file, logHead)); !submitDown.Match(head) {
		return nil
	}
	return stream.NoSubmit(program, "")
}
