package engine

import (
	"context"
	"encoding/json"
	"sync"
	"testing"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/turn"
)

// harness is a run with a real journal, whose turns are scripted and change nothing.
type harness struct {
	t   *testing.T
	env Env
	// script decides a turn's end. Where it gives no failure, the turn succeeds.
	script func(turn.Request) (turn.Result, error)

	mu    sync.Mutex
	taken []string // the step of each try
}

var worker = role.Role[role.Account]{Spec: role.Spec{Name: "worker", Access: role.Read}}

func newHarness(t *testing.T) *harness {
	t.Helper()
	dir := t.TempDir()
	j, err := journal.Create(dir)
	if err != nil {
		t.Fatal(err)
	}
	run, lock, err := j.Begin(journal.NewRun{Slug: "test", Pins: journal.Pins{Request: json.RawMessage("{}"), Settings: json.RawMessage("{}")}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		lock.Release()
		_ = j.Close()
	})
	cfg := config.Default()
	cfg.Setup, cfg.Checks, cfg.Format = new(config.Setup), new(config.Checks), new(config.Format)
	h := &harness{t: t, script: func(turn.Request) (turn.Result, error) { return turn.Result{}, nil }}
	h.env = Env{
		Run: run, Stage: journal.Stage{Seq: 1}, Repo: &git.Repo{Root: dir}, Executor: h, Config: cfg,
		Cast: func(role.Spec) Player { return Player{Agent: "scripted"} }, Progress: func(journal.Event) {},
	}
	return h
}

// execute runs workflow, which must end in that state, and returns the turns that it took.
func (h *harness) execute(want journal.State, workflow func(*Scope)) (journal.Standing, []string) {
	h.t.Helper()
	h.taken = nil
	end, _ := Execute(h.t.Context(), h.env, workflow)
	if end.State != want {
		h.t.Fatalf("ended as %+v, want %s", end, want)
	}
	return end, h.taken
}

// answer settles the first question.
func (h *harness) answer(option string) {
	h.t.Helper()
	if err := h.env.Run.Post(journal.Message{Kind: journal.Answer, Question: 1, Option: option, Channel: journal.ByCommand}); err != nil {
		h.t.Error(err)
	}
}

func (h *harness) Turn(_ context.Context, req turn.Request, save func(turn.Progress)) (turn.Result, error) {
	h.mu.Lock()
	h.taken = append(h.taken, req.Step)
	h.mu.Unlock()
	res, err := h.script(req)
	if res.Conversation.ID != "" {
		save(turn.Progress{Workspace: "scripted", Conversation: res.Conversation})
	}
	if res.Failure == nil {
		res.Value, res.Commit = json.RawMessage(`{"summary": "at `+req.Commit+`"}`), req.Commit
	}
	return res, err
}

func (h *harness) Check(context.Context, turn.CheckRequest) (turn.CheckResult, error) {
	h.t.Error("an unexpected check")
	return turn.CheckResult{}, nil
}

func (h *harness) Release(string) error { return nil }

func work(s *Scope, commit string) string {
	return Turn(s, worker, Input[role.Account]{Commit: commit}).Result.Summary
}

func approval(s *Scope, about string) {
	s.Ask(Question{About: about, Question: journal.Question{Kind: journal.Approval, Options: []string{Approve, Reject}}})
}
