//go:build e2e

package agents_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/agent"
)

func TestRefusedKeyStopsWithoutLongRetries(t *testing.T) {
	eachAgent(t, func(h *harness) {
		failure := h.fail(h.request(), model.Fail(http.StatusUnauthorized), agent.Auth)
		h.wantIn("the failure", failure.Message, "401")
		if n := h.model.Usage().Requests; n > 3 {
			h.Errorf("%d requests were made", n)
		}
	})
}

func TestUsageLimitTellsWhenItResets(t *testing.T) {
	eachAgent(t, func(h *harness) {
		h.rig.Subscribe()
		resets := time.Now().Add(3 * time.Hour).Truncate(time.Second)
		if failure := h.fail(h.request(), model.Limit(resets), agent.Limit); !failure.ResetsAt.Equal(resets) {
			h.Errorf("the limit resets at %v, want %v", failure.ResetsAt, resets)
		}
	})
}

func TestServerErrorsAreTransient(t *testing.T) {
	eachAgent(t, func(h *harness) {
		_ = h.fail(h.request(), model.Fail(http.StatusInternalServerError), agent.Transient)
		if n := h.model.Usage().Requests; n > 6 {
			h.Errorf("%d requests were made", n)
		}
	})
}

func TestRateLimitIsTransient(t *testing.T) {
	eachAgent(t, func(h *harness) {
		h.wantIn("the failure", h.fail(h.request(), model.Fail(http.StatusTooManyRequests), agent.Transient).Message, "429")
	})
}

func TestOverflow(t *testing.T) {
	eachAgent(t, func(h *harness) { _ = h.fail(h.request(), model.Overflow(), agent.Overflow) })
}

func TestBadRequestIsACrash(t *testing.T) {
	eachAgent(t, func(h *harness) {
		h.wantIn("the failure", h.fail(h.request(), model.Fail(http.StatusBadRequest), agent.Crash).Message, "scripted failure")
	})
}

func TestUnknownConversationIsLost(t *testing.T) {
	eachAgent(t, func(h *harness) {
		req := h.request()
		req.Conversation.ID = "22222222-2222-4222-8222-222222222222"
		_ = h.fail(req, model.Say("unreachable"), agent.Lost)
	})
}

func TestStallIsTransient(t *testing.T) {
	eachAgent(t, func(h *harness) {
		req := h.request()
		req.Idle = 3 * time.Second
		h.wantIn("the failure", h.fail(req, model.Stall(), agent.Transient).Message, "printed nothing")
	})
}

func TestEndlessWorkTimesOut(t *testing.T) {
	eachAgent(t, func(h *harness) {
		req := h.request()
		req.Timeout = 2 * time.Second
		_ = h.fail(req, model.Shell("sleep 0.2"), agent.Timeout)
	})
}

func TestUnusableSubmitToolIsNoSuccess(t *testing.T) {
	eachAgent(t, func(h *harness) {
		req := h.request()
		expired, err := h.submit.Open(req.Schema)
		h.must(err)
		endpoint, err := expired.Endpoint()
		h.must(err)
		expired.Close()
		req.Submit = func() (agent.Endpoint, error) { return endpoint, nil }
		h.wantIn("the failure", h.fail(req, model.Say("I am done."), agent.Crash).Message, "submit tool")
	})
}

// Codex's sandbox ends a command's processes by itself.
func TestServerLeftByClaudeIsEnded(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "claude")
	h.play(h.request(), model.Shell("nohup sleep 600 >/dev/null 2>&1 & echo $! > pid"))
	data, err := os.ReadFile(filepath.Join(h.dir, "pid"))
	h.must(err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(data)))
	h.must(err)
	if syscall.Kill(pid, 0) == nil {
		t.Errorf("process %d is still there", pid)
	}
}
