package engine

import (
	"fmt"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/turn"
)

// overBudget says which budget allows no further turn. Turns in flight count
// as turns; their tokens and dollars are known only once they end.
func (x *execution) overBudget() string {
	budget, spent := x.Config.Budget, x.turns.spent
	switch tokens := spent.Tokens(); {
	case budget.Turns > 0 && spent.Turns+x.turns.flying >= budget.Turns:
		return fmt.Sprintf("the budget of %d turns is spent; give a larger total with --budget-turns", budget.Turns)
	case budget.Tokens > 0 && tokens >= budget.Tokens:
		return fmt.Sprintf("the budget of %d tokens is spent (%d used); give a larger total with --budget-tokens", budget.Tokens, tokens)
	case budget.USD > 0 && spent.USD >= budget.USD:
		return fmt.Sprintf("the budget of $%.2f is spent ($%.2f used); give a larger total with --budget-usd", budget.USD, spent.USD)
	}
	return ""
}

// spokenFor reports whether the turns in flight will use up a budget if each
// costs the average so far. Near its end, turns therefore go one at a time.
func (x *execution) spokenFor() bool {
	budget, spent := x.Config.Budget, x.turns.spent
	reaches := func(bound, used float64, turns int) bool {
		return bound > 0 && turns > 0 && used+used/float64(turns)*float64(x.turns.flying) >= bound
	}
	return reaches(budget.USD, spent.USD, spent.Priced) || reaches(float64(budget.Tokens), float64(spent.Tokens()), spent.Counted)
}

// spendOf returns what one agent process consumed. One that an outage or a
// signal cut short is no turn, though its tokens count.
func spendOf(step journal.Step, res turn.Result, err error) journal.Spend {
	spend := journal.Spend{Step: step.Key, Role: step.Role, Agent: step.Agent, Task: step.Task, USD: res.Usage.CostUSD, Subscription: res.Usage.Subscription}
	if err == nil && (res.Failure == nil || res.Failure.Kind == agent.Crash || res.Failure.Kind == agent.Timeout) {
		spend.Turns = 1
	}
	if t := res.Usage.Tokens; t != nil {
		spend.Input, spend.Cached, spend.Output = &t.Input, &t.Cached, &t.Output
	}
	return spend
}
