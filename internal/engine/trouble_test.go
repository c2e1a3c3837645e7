package engine

import (
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/turn"
)

func threeAtOnce(s *Scope) {
	twice := func(s *Scope) { work(s, "a"); work(s, "a") }
	All(s, Branch{"a", twice}, Branch{"b", twice}, Branch{"c", twice})
}

func TestNoWaitingTurnSlipsPastAPause(t *testing.T) {
	counted := agent.Usage{Tokens: &agent.Tokens{Input: 1}}
	for says, tc := range map[string]struct {
		budget config.Budget
		res    turn.Result
	}{
		"is not logged in":                    {res: turn.Result{Failure: &agent.Failure{Kind: agent.Auth}}},
		"usage limit":                         {res: turn.Result{Failure: &agent.Failure{Kind: agent.Limit, ResetsAt: time.Now().AddDate(1, 0, 0)}}},
		"give agents.scripted.prices":         {config.Budget{USD: 1}, turn.Result{Usage: counted}},
		"reported no tokens":                  {budget: config.Budget{Tokens: 100}},
		"give its roles to another agent in ": {budget: config.Budget{USD: 1}}, // prices would not help
	} {
		t.Run(says, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				h := newHarness(t)
				h.env.Config.Jobs, h.env.Config.Budget = 1, tc.budget
				h.script = func(turn.Request) (turn.Result, error) {
					time.Sleep(time.Second) // the others queue up
					return tc.res, nil
				}
				if end, taken := h.execute(journal.Waiting, threeAtOnce); len(taken) != 1 || !strings.Contains(end.Message, says) {
					t.Errorf("after %q: %s", taken, end.Message)
				}
			})
		})
	}
}

func TestAnOutageDoesNotLiftTheStopOfAnUnpricedAgent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHarness(t)
		h.env.Config.Budget.USD = 1
		var tries atomic.Int32
		h.script = func(turn.Request) (res turn.Result, _ error) {
			n := tries.Add(1)
			if time.Sleep(time.Duration(n) * time.Second); n == 3 {
				res.Failure = &agent.Failure{Kind: agent.Offline}
			}
			return res, nil
		}
		if end, taken := h.execute(journal.Waiting, threeAtOnce); len(taken) != 3 || end.Reason != journal.ForBudget {
			t.Errorf("after %q: %s", taken, end.Message)
		}
	})
}

func TestEachNamedResetHasTheWholeTimeout(t *testing.T) {
	for limits, want := range map[int]journal.State{2: journal.Done, namedResets + 1: journal.Waiting} {
		synctest.Test(t, func(t *testing.T) {
			h := newHarness(t)
			h.env.Config.Timeouts.Limit /= 6 * 60 // one minute
			h.script = func(turn.Request) (res turn.Result, _ error) {
				if len(h.taken) <= limits {
					res.Failure = &agent.Failure{Kind: agent.Limit, ResetsAt: time.Now().Add(40 * time.Second)}
				}
				return res, nil
			}
			h.execute(want, func(s *Scope) { work(s, "a") })
		})
	}
}

func TestASkippedTurnKeepsItsConversationsRunningTotal(t *testing.T) {
	at := func(tokens int64) Conversation {
		return Conversation{Conversation: agent.Conversation{ID: "c", Total: agent.Usage{Tokens: &agent.Tokens{Input: tokens}}}}
	}
	h := newHarness(t)
	h.script = func(turn.Request) (turn.Result, error) {
		return turn.Result{Failure: &agent.Failure{Kind: agent.Timeout}, Conversation: at(500)}, nil
	}
	workflow := func(s *Scope) {
		reply := Turn(s, worker, Input[role.Account]{Commit: "a", Conversation: at(100)})
		if got := reply.Conversation.Total.Tokens.Input; !reply.Skipped || got != 500 {
			t.Errorf("the next turn would count from %d tokens", got)
		}
	}
	h.execute(journal.Failed, workflow)
	h.answer(Skip)
	h.execute(journal.Done, workflow)
}
