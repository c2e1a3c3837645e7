package stream

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/agent"
)

// Decode reads line into event, and reports whether it was a JSON object.
// Fields of an unexpected type are left out, since one name can have another
// shape in another kind of event, or in the next release.
func Decode[E any](line []byte, event *E) bool {
	if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
		return false
	}
	err := json.Unmarshal(line, event)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

// KindOfStatus is what it means that a model's provider answered with an HTTP status.
func KindOfStatus(status int) agent.FailureKind {
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return agent.Auth
	case status == http.StatusPaymentRequired:
		return agent.Limit
	case status == http.StatusRequestEntityTooLarge:
		return agent.Overflow
	case status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status >= 500:
		return agent.Transient
	}
	return agent.Crash
}

var resetPattern = regexp.MustCompile(`(?:retry after|retry in|reset after) ((?:[\d.]+(?:ms|h|m|s))+)`)

// ResetAfter returns the end of the delay that a provider's error names, or zero.
func ResetAfter(message string, now time.Time) time.Time {
	if match := resetPattern.FindStringSubmatch(message); match != nil {
		if delay, err := time.ParseDuration(match[1]); err == nil {
			return now.Add(delay)
		}
	}
	return time.Time{}
}

// Retries decides when to stop a CLI that keeps repeating a failed request.
type Retries struct {
	Max int // notices in a row at which to stop

	notices, unauthorized, unreachable int
}

// Notice counts the CLI's notice that a request failed and will be repeated.
// It returns the failure to stop with, or nil to let the CLI go on.
func (r *Retries) Notice(unauthorized bool, reason string) *agent.Failure {
	r.notices++
	if unauthorized {
		r.unauthorized++
	}
	switch {
	case r.unauthorized > 1: // after the first, the CLI may renew an expired token
		return Fail(agent.Auth, "%s", reason)
	case r.unreachable >= r.Max:
		return Fail(agent.Offline, "%d requests in a row failed: %s", r.notices, reason)
	case r.notices >= r.Max:
		return Fail(agent.Transient, "%d requests in a row failed: %s", r.notices, reason)
	}
	return nil
}

// Unreachable is Notice for a request that found no connection. The failure is
// agent.Offline if that holds for every one in the row.
func (r *Retries) Unreachable(reason string) *agent.Failure {
	r.unreachable++
	return r.Notice(false, reason)
}

// Progress notes that a request succeeded.
func (r *Retries) Progress() { *r = Retries{Max: r.Max} }

// Phrase is lower-case words by which a CLI's error names a kind of failure.
type Phrase struct {
	Words string
	Kind  agent.FailureKind
}

// KindOfWords returns the kind of the first phrase that message has, or agent.Crash.
func KindOfWords(message string, phrases []Phrase) agent.FailureKind {
	for _, p := range phrases {
		if strings.Contains(strings.ToLower(message), p.Words) {
			return p.Kind
		}
	}
	return agent.Crash
}
