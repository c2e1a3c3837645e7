package codex

import (
	"regexp"
	"strconv"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// kindOfCode maps the error codes in Codex's records.
var kindOfCode = map[string]agent.FailureKind{
	"unauthorized":                      agent.Auth,
	"usage_limit_exceeded":              agent.Limit,
	"context_window_exceeded":           agent.Overflow,
	"rate_limit_exceeded":               agent.Transient,
	"server_overloaded":                 agent.Transient,
	"internal_server_error":             agent.Transient,
	"http_connection_failed":            agent.Offline,
	"response_stream_connection_failed": agent.Transient,
	"response_stream_disconnected":      agent.Transient,
	"response_too_many_failed_attempts": agent.Transient,
}

// phrases serve when the record is missing or has no telling code. They are
// matched against Codex's error events, which hold no text of the model's.
var phrases = []stream.Phrase{
	{Words: "usage limit", Kind: agent.Limit},
	{Words: "quota exceeded", Kind: agent.Limit},
	{Words: "context window", Kind: agent.Overflow},
	{Words: "missing environment variable", Kind: agent.Auth},
	{Words: "sign in again", Kind: agent.Auth},
	{Words: "high demand", Kind: agent.Transient},
	{Words: "at capacity", Kind: agent.Transient},
	{Words: "stream disconnected", Kind: agent.Transient},
	{Words: "connection failed", Kind: agent.Offline},
	{Words: "timed out", Kind: agent.Transient},
}

// classify turns the message of a turn.failed event into a failure.
func classify(message string, rec record) *agent.Failure {
	failure := &agent.Failure{Kind: kindOf(message, rec), Message: message}
	if failure.Kind == agent.Limit {
		if failure.ResetsAt = rec.resetsAt; failure.ResetsAt.IsZero() {
			failure.ResetsAt = resetIn(message, time.Now())
		}
	}
	return failure
}

func kindOf(message string, rec record) agent.FailureKind {
	if rec.status >= 400 {
		return stream.KindOfStatus(rec.status)
	}
	if kind, ok := kindOfCode[rec.code]; ok {
		return kind
	}
	if status := statusIn(message); status != 0 {
		return stream.KindOfStatus(status)
	}
	return stream.KindOfWords(message, phrases)
}

var (
	statusPattern = regexp.MustCompile(`(?:unexpected status|last status:) (\d{3})\b`)
	retryPattern  = regexp.MustCompile(`(?s)^Reconnecting\.\.\. \S+ \((.*)\)$`)
	resetPattern  = regexp.MustCompile(`(?i)try again at (?:(\w{3} \d+)\w\w(, \d{4} ))?(\d+:\d\d [AP]M)`)
)

// statusIn returns the HTTP status that an error names, or 0.
func statusIn(message string) int {
	match := statusPattern.FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	status, _ := strconv.Atoi(match[1])
	return status
}

// retryReason returns the error inside a retry notice.
func retryReason(message string) string { return retryPattern.ReplaceAllString(message, "$1") }

// resetIn returns the time that a limit's message names, or zero. Codex prints
// it in local time, without the date if it is today and without seconds, so the
// end of that minute is returned.
func resetIn(message string, now time.Time) time.Time {
	match := resetPattern.FindStringSubmatch(message)
	if match == nil {
		return time.Time{}
	}
	const day = "Jan 2, 2006 "
	date := match[1] + match[2]
	if date == "" {
		date = now.Format(day)
	}
	at, err := time.ParseInLocation(day+"3:04 PM", date+match[3], now.Location())
	if err != nil {
		return time.Time{}
	}
	return at.Add(time.Minute)
}
