package rest

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/text"
)

const (
	maxCause = 500 // terminal cells
	// defaultWait is what GitHub asks for after a limit that names no time.
	defaultWait = time.Minute
	// maxWait is further off than any limit ends. A later time is a mistake.
	maxWait = 366 * 24 * time.Hour
	// maxSkew is how far the forge's clock may seem off before that is allowed for.
	maxSkew = 5 * time.Second
)

// StatusError is a reply that is no success.
type StatusError struct {
	Status int
	Header http.Header
	Reason string // the forge's own words, if any
}

func (e *StatusError) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("%d %s", e.Status, http.StatusText(e.Status)))
	if to, err := url.Parse(e.Header.Get("Location")); err == nil && to.Path != "" {
		return fmt.Sprintf("the forge redirects to %s%s (%s)", to.Host, to.Path, status)
	}
	if e.Reason == "" {
		return status
	}
	return fmt.Sprintf("%s (%s)", e.Reason, status)
}

// Check returns a *StatusError unless resp is a success.
func Check(resp *http.Response) error {
	if resp.StatusCode/100 == 2 {
		return nil
	}
	var body struct{ Message string }
	// A proxy's error page is not JSON, and its status says enough.
	_ = json.NewDecoder(io.LimitReader(resp.Body, 1<<20)).Decode(&body)
	return &StatusError{Status: resp.StatusCode, Header: resp.Header, Reason: body.Message}
}

// Is reports whether err is a reply with one of the statuses. A rate limit never
// is, so that it cannot pass for another 403.
func Is(err error, statuses ...int) bool {
	e, ok := errors.AsType[*StatusError](err)
	return ok && e.kind() != forge.Limit && slices.Contains(statuses, e.Status)
}

// Refuse returns a cause that Explain reports as forge.Refused.
func Refuse(format string, args ...any) error {
	return &forge.Error{Kind: forge.Refused, Message: fmt.Sprintf(format, args...)}
}

// Explain turns the cause of a failed action into the error that forge.Forge
// promises. It returns nil for nil.
func (c *Client) Explain(ctx context.Context, action string, cause error) error {
	if cause == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if e, ok := errors.AsType[writeError](cause); ok {
		return fmt.Errorf("%s: %w", action, e.error)
	}
	// The address of a log is signed, and so a secret.
	if e, ok := errors.AsType[*url.Error](cause); ok {
		cause = e.Err
	}
	// A server may quote the token that it rejects.
	words := text.Line(strings.ReplaceAll(cause.Error(), c.token, "***"), maxCause)
	failure := &forge.Error{Kind: forge.Transient, Message: action + ": " + words}

	if e, ok := errors.AsType[*forge.Error](cause); ok {
		failure.Kind = e.Kind
	} else if e, ok := errors.AsType[*StatusError](cause); ok {
		if failure.Kind = e.kind(); failure.Kind == forge.Limit {
			failure.Until = reset(e.Header, time.Now())
		}
	} else if lasting(cause) {
		failure.Kind = forge.Refused
	}
	return failure
}

// lasting reports whether a failure below HTTP would come again.
func lasting(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted || errors.Is(err, http.ErrSchemeMismatch) || errors.Is(err, errTooLarge)
}

func (e *StatusError) kind() forge.ErrorKind {
	limited := e.Header.Get("Retry-After") != "" || e.Header.Get("X-RateLimit-Remaining") == "0" ||
		strings.Contains(strings.ToLower(e.Reason), "rate limit")
	switch {
	case e.Status == http.StatusTooManyRequests, e.Status == http.StatusForbidden && limited:
		return forge.Limit
	case e.Status == http.StatusUnauthorized, e.Status == http.StatusForbidden:
		return forge.Auth
	case e.Status == http.StatusRequestTimeout, e.Status >= 500:
		return forge.Transient
	}
	return forge.Refused
}

// reset returns when a rate limit ends, by this machine's clock.
func reset(h http.Header, now time.Time) time.Time {
	if at := namedReset(h, now); at.Sub(now).Abs() < maxWait {
		return at
	}
	return now.Add(defaultWait)
}

// namedReset returns zero if the headers name no time.
func namedReset(h http.Header, now time.Time) time.Time {
	var skew time.Duration
	if date, err := http.ParseTime(h.Get("Date")); err == nil && now.Sub(date).Abs() > maxSkew {
		skew = now.Sub(date)
	}
	if seconds, err := strconv.ParseUint(h.Get("Retry-After"), 10, 31); err == nil {
		return now.Add(time.Duration(seconds) * time.Second)
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return at.Add(skew)
	}
	// Every reply names the primary limit's reset, even if another limit was hit.
	if at, err := strconv.ParseInt(h.Get("X-RateLimit-Reset"), 10, 64); err == nil && h.Get("X-RateLimit-Remaining") == "0" {
		return time.Unix(at, 0).Add(skew)
	}
	return time.Time{}
}
