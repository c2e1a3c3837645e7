package engine

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/turn"
)

func wantTurns(t *testing.T, got []string, want ...string) {
	t.Helper()
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("took %q, want %q", got, want)
	}
}

func TestAStepAddedLaterLeavesTheOthersTheirKeys(t *testing.T) {
	h := newHarness(t)
	h.execute(journal.Done, func(s *Scope) { work(s, "a"); work(s, "b") })

	added := role.Role[role.Account]{Spec: role.Spec{Name: "added"}}
	_, taken := h.execute(journal.Done, func(s *Scope) {
		Turn(s, added, Input[role.Account]{Commit: "a"})
		if got := work(s, "a") + ", " + work(s, "b"); got != "at a, at b" {
			t.Errorf("replayed %q", got)
		}
	})
	wantTurns(t, taken, "added/1")
}

func TestAnOutcomeHoldsOnlyForItsCommit(t *testing.T) {
	h := newHarness(t)
	on := func(commit string) func(*Scope) {
		return func(s *Scope) { work(s, commit); approval(s, commit) }
	}
	h.execute(journal.Waiting, on("a"))
	h.answer(Approve)
	h.execute(journal.Done, on("a"))

	_, taken := h.execute(journal.Waiting, on("b"))
	wantTurns(t, taken, "worker/1")
}

func TestAFinishedDoIsNotEntered(t *testing.T) {
	h := newHarness(t)
	entered := 0
	for range 2 {
		h.execute(journal.Done, func(s *Scope) {
			for _, commit := range []string{"a", "b"} {
				if got := Do(s, "round", func(s *Scope) string { entered++; return work(s, commit) }); got != "at "+commit {
					t.Errorf("got %q for %s", got, commit)
				}
			}
		})
	}
	if entered != 2 {
		t.Errorf("entered %d times, want once for each round", entered)
	}
}

func TestOtherScopesGoOnWhileOneWaits(t *testing.T) {
	h := newHarness(t)
	workflow := func(s *Scope) {
		All(s,
			Branch{"asks", func(s *Scope) { approval(s, ""); work(s, "a") }},
			Branch{"works", func(s *Scope) { work(s, "a"); work(s, "a") }},
		)
		work(s, "a")
	}
	end, taken := h.execute(journal.Waiting, workflow)
	wantTurns(t, taken, "works/worker/1", "works/worker/2")
	if end.Reason != journal.ForQuestion {
		t.Errorf("waits for %q", end.Reason)
	}
	h.answer(Approve)
	_, taken = h.execute(journal.Done, workflow)
	wantTurns(t, taken, "asks/worker/1", "worker/1")
}

func TestAQuestionThatIsNoLongerAskedIsClosed(t *testing.T) {
	h := newHarness(t)
	h.execute(journal.Waiting, func(s *Scope) { approval(s, "a") })
	h.execute(journal.Waiting, func(s *Scope) { approval(s, "b") })
	if open, err := h.env.Run.OpenQuestions(); err != nil || len(open) != 1 || open[0].ID() != "q2" {
		t.Errorf("open: %v, %v; want only q2", open, err)
	}
}

func TestAFullDiskSuspends(t *testing.T) {
	h := newHarness(t)
	succeed := h.script
	h.script = func(turn.Request) (turn.Result, error) {
		return turn.Result{}, fmt.Errorf("write: %w", syscall.ENOSPC)
	}
	workflow := func(s *Scope) { work(s, "a") }
	if end, _ := h.execute(journal.Waiting, workflow); end.Reason != journal.ForDisk {
		t.Errorf("waits for %q", end.Reason)
	}
	h.script = succeed
	h.execute(journal.Done, workflow)
}

func TestABugInAWorkflowEndsTheRunInOrder(t *testing.T) {
	end, _ := newHarness(t).execute(journal.Failed, func(s *Scope) {
		All(s, Branch{"asks", func(s *Scope) { approval(s, "") }}, Branch{"bug", func(*Scope) { panic("oops") }})
	})
	if !strings.Contains(end.Message, "internal error: oops") {
		t.Errorf("the message is %q", end.Message)
	}
}

func TestAUsageLimitPausesEveryTurnOfTheAgentUntilItsReset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHarness(t)
		reset := time.Now().Add(2 * time.Minute)
		h.script = func(turn.Request) (res turn.Result, _ error) {
			if time.Now().Before(reset) {
				res.Failure = &agent.Failure{Kind: agent.Limit, ResetsAt: reset}
			}
			return res, nil
		}
		var waited []journal.Standing
		h.env.Waiting = func(s journal.Standing) { waited = append(waited, s) }
		_, taken := h.execute(journal.Done, func(s *Scope) {
			All(s, Branch{"first", func(s *Scope) { work(s, "a") }}, Branch{"later", func(s *Scope) { s.sleep(time.Second); work(s, "a") }})
		})
		wantTurns(t, taken, "first/worker/1", "first/worker/1", "later/worker/1")
		if late := time.Since(reset); late > time.Second {
			t.Errorf("went on %s after the reset", late)
		}
		if len(waited) != 1 || waited[0].Reason != journal.ForLimit || !waited[0].Until.Equal(reset) {
			t.Errorf("announced %+v", waited)
		}
	})
}

func TestOutagesAreBounded(t *testing.T) {
	for kind, want := range map[agent.FailureKind]struct {
		state journal.State
		tries int
	}{
		agent.Transient: {journal.Failed, 7},
		agent.Crash:     {journal.Failed, 3},
		agent.Overflow:  {journal.Failed, 2},
		agent.Timeout:   {journal.Failed, 1},
		agent.Auth:      {journal.Waiting, 1},
		agent.Limit:     {journal.Waiting, 3}, // with no reset: at once, after 1 minute, after 3
	} {
		t.Run(string(kind), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				h := newHarness(t)
				h.env.Config.Timeouts.Limit /= 6 * 12 // five minutes
				h.script = func(turn.Request) (turn.Result, error) { return turn.Result{Failure: &agent.Failure{Kind: kind}}, nil }
				if _, taken := h.execute(want.state, func(s *Scope) { work(s, "a") }); len(taken) != want.tries {
					t.Errorf("tried %d times, want %d", len(taken), want.tries)
				}
			})
		})
	}
}
