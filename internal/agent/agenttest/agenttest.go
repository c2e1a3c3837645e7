// Package agenttest holds what the fuzz tests of every adapter require.
package agenttest

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/tewake/tewake/internal/agent"
)

var kinds = []agent.FailureKind{agent.Auth, agent.Limit, agent.Transient, agent.Offline, agent.Overflow, agent.Lost, agent.Timeout, agent.Crash}

// Storable requires that the journal can store the end of a turn once it is
// bounded, that a failure is of a known kind, and that no usage is negative.
func Storable(t *testing.T, resp agent.Response, err error) {
	t.Helper()
	failure, ok := errors.AsType[*agent.Failure](err)
	if err != nil && (!ok || !slices.Contains(kinds, failure.Kind)) {
		t.Errorf("the turn ends with %#v", err)
	}
	if resp = resp.Bounded(); ok {
		failure = failure.Bounded()
	}
	if _, err := json.Marshal(struct {
		agent.Response
		Failure *agent.Failure
	}{resp, failure}); err != nil {
		t.Errorf("the turn cannot be stored: %v", err)
	}
	if n := resp.Usage.Tokens; n != nil && min(n.Input, n.Cached, n.Output, n.Input+n.Cached+n.Output) < 0 {
		t.Errorf("the turn used %+v", *n)
	}
	if cost := resp.Usage.CostUSD; cost != nil && *cost < 0 {
		t.Errorf("the turn cost %v", *cost)
	}
}

// Said returns what a model might say, as it arrives and as a JSON string.
func Said(words string) (text, quoted string) {
	text = string([]rune(words))
	data, _ := json.Marshal(text) // a string always encodes
	return text, string(data)
}

// Succeeded requires a turn that ended well with text: no words of a model's
// make a failure.
func Succeeded(t *testing.T, resp agent.Response, err error, text string) {
	t.Helper()
	if err != nil || resp.Final != text {
		t.Errorf("a turn that says %q ends with %q, %v", text, resp.Final, err)
	}
}
