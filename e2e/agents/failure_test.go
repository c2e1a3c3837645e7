//go:build e2e

package agents_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/agent"
)

func refusedKey(h *harness) {
	failure := h.fail(h.request(), model.Fail(http.StatusUnauthorized), agent.Auth)
	h.wantIn("the failure", failure.Message, "401")
	h.wantRequests(3)
}

func usageLimit(h *harness) {
	h.rig.Subscribe()
	_ = h.fail(h.request(), model.Limit(time.Now().Add(3*time.Hour)), agent.Limit)
	h.wantRequests(3)
}

func limitResets(h *harness) {
	h.rig.Subscribe()
	resets := time.Now().Add(3 * time.Hour).Truncate(time.Second)
	if failure := h.fail(h.request(), model.Limit(resets), agent.Limit); failure.ResetsAt.Sub(resets).Abs() > 2*time.Second {
		h.Errorf("the limit resets at %v, want %v", failure.ResetsAt, resets)
	}
}

func serverError(h *harness) {
	_ = h.fail(h.request(), model.Fail(http.StatusInternalServerError), agent.Transient)
	h.wantRequests(6)
}

func rateLimit(h *harness) {
	h.wantIn("the failure", h.fail(h.request(), model.Fail(http.StatusTooManyRequests), agent.Transient).Message, "429")
	h.wantRequests(6)
}

func overflow(h *harness) {
	_ = h.fail(h.request(), model.Overflow(), agent.Overflow)
	h.wantRequests(6)
}

func badRequest(h *harness) {
	h.wantIn("the failure", h.fail(h.request(), model.Fail(http.StatusBadRequest), agent.Crash).Message, "scripted failure")
}

func lostConversation(h *harness) {
	req := h.request()
	req.Conversation.ID = "22222222-2222-4222-8222-222222222222"
	_ = h.fail(req, model.Say("unreachable"), agent.Lost)
}

func stall(h *harness) {
	req := h.request()
	// A CLI that was stopped while it was starting has shown nothing.
	for req.Idle = 3 * time.Second; h.model.Usage().Requests == 0; req.Idle *= 2 {
		req.Scratch = h.TempDir()
		h.wantIn("the failure", h.fail(req, model.Stall(), agent.Transient).Message, "printed nothing")
	}
}

func offline(h *harness) {
	h.install(model.Refusing(h))
	_ = h.fail(h.request(), model.Say("unreachable"), agent.Offline)
}

func endlessWork(h *harness) {
	req := h.request()
	req.Timeout = 2 * time.Second
	_ = h.fail(req, model.Shell("sleep 0.2"), agent.Timeout)
}

func unusableSubmit(h *harness) {
	req := h.request()
	expired, err := h.submit.Open(req.Schema)
	h.must(err)
	endpoint, err := expired.Endpoint()
	h.must(err)
	expired.Close()
	req.Submit = func() (agent.Endpoint, error) { return endpoint, nil }
	h.wantIn("the failure", h.fail(req, model.Say("I am done."), agent.Crash).Message, "submit tool")
}

// wantRequests checks that the provider was asked, but not without end.
func (h *harness) wantRequests(most int) {
	h.Helper()
	n := h.model.Usage().Requests
	h.Logf("%d requests were made", n)
	if n == 0 || n > most {
		h.Errorf("want 1 to %d requests", most)
	}
}

func TestClaudeIsOfflineWithoutRetriesToo(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "claude")
	h.install(model.Refusing(t))
	h.rig.Env = append(h.rig.Env, "CLAUDE_CODE_MAX_RETRIES=0")
	_ = h.fail(h.request(), model.Say("unreachable"), agent.Offline)
}
