package engine

import (
	"fmt"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// turnGate is what decides whether a turn may start. It is used under
// execution.mu.
type turnGate struct {
	flying int
	spent  journal.Total
	paused map[string]suspension // by agent
}

// enterTurn takes a place for a turn of that agent.
func (x *execution) enterTurn(agentName string) (bool, suspension) {
	g := &x.turns
	if why, ok := g.paused[agentName]; ok && (why.until.IsZero() || time.Now().Before(why.until)) {
		return false, why
	}
	if why := x.overBudget(); why != "" {
		return false, suspension{reason: journal.ForBudget, message: why}
	}
	if g.flying >= x.Config.Jobs {
		return false, suspension{}
	}
	g.flying++
	return true, suspension{}
}

func (x *execution) leaveTurn(spend journal.Spend) {
	x.turns.flying--
	x.turns.spent.Add(spend)
}

// overBudget says which budget allows no further turn. Turns in flight count
// as turns; their tokens and dollars are known only once they end.
func (x *execution) overBudget() string {
	budget, spent := x.Config.Budget, x.turns.spent
	switch tokens := spent.Input + spent.Cached + spent.Output; {
	case budget.Turns > 0 && spent.Turns+x.turns.flying >= budget.Turns:
		return fmt.Sprintf("the budget of %d turns is spent; give a larger total with --budget-turns", budget.Turns)
	case budget.Tokens > 0 && tokens >= budget.Tokens:
		return fmt.Sprintf("the budget of %d tokens is spent (%d used); give a larger total with --budget-tokens", budget.Tokens, tokens)
	case budget.USD > 0 && spent.USD >= budget.USD:
		return fmt.Sprintf("the budget of $%.2f is spent ($%.2f used); give a larger total with --budget-usd", budget.USD, spent.USD)
	}
	return ""
}

// spendOf returns what one agent process consumed. One that an outage or a
// signal cut short is no turn, though its tokens count.
func spendOf(step journal.Step, res turn.Result, err error) journal.Spend {
	spend := journal.Spend{Step: step.Key, Role: step.Role, Agent: step.Agent, Task: step.Task, USD: res.Usage.CostUSD}
	if err == nil && (res.Failure == nil || res.Failure.Kind == agent.Crash || res.Failure.Kind == agent.Timeout) {
		spend.Turns = 1
	}
	if t := res.Usage.Tokens; t != nil {
		spend.Input, spend.Cached, spend.Output = &t.Input, &t.Cached, &t.Output
	}
	return spend
}

// pauseAgent holds back every turn of an agent, in all scopes.
func (s *Scope) pauseAgent(key, agentName string, why suspension) {
	s.x.show(key, journal.Warn, why.message)
	s.x.change(func() {
		if s.x.turns.paused == nil {
			s.x.turns.paused = map[string]suspension{}
		}
		s.x.turns.paused[agentName] = why
	})
}

func loggedOut(player Player, failure *agent.Failure) suspension {
	remedy := "log it in"
	if player.Login != "" {
		remedy = "log in with `" + player.Login + "`"
	}
	return suspension{reason: journal.ForAuth, message: fmt.Sprintf("%s is not logged in (%s); %s", player.Agent, text.Line(failure.Message, 200), remedy)}
}

// limited returns the wait after the nth usage limit or lost connection in a row. Where the agent
// names no reset in the future, it is asked again after ever longer pauses. The
// process stays for a wait that ends before deadline.
func limited(player Player, failure *agent.Failure, n int, deadline time.Time) suspension {
	until := failure.ResetsAt
	if failure.Kind == agent.Offline {
		until = time.Now().Add(min(time.Second<<min(n, 6), time.Minute))
		why := suspension{reason: journal.ForNetwork, until: until, passes: until.Before(deadline)}
		why.message = fmt.Sprintf("%s cannot reach its provider (%s); waiting for the network", player.Agent, text.Line(failure.Message, 200))
		return why
	}
	if now := time.Now(); until.IsZero() {
		until = now.Add(time.Minute << min(n-1, 4))
	} else if until.Before(now) {
		until = now.Add(time.Second << min(n-1, 10))
	}
	why := suspension{reason: journal.ForLimit, until: until, passes: until.Before(deadline)}
	then := "resume after"
	if why.passes {
		then = "waiting until"
	}
	why.message = fmt.Sprintf("%s has reached a usage limit (%s); %s %s", player.Agent, text.Line(failure.Message, 200), then, until.Local().Format(time.DateTime+" MST"))
	return why
}
