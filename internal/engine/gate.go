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
	paused map[account]suspension
}

// account is what a limit holds for: an agent, or a fallback's model of an agent
// that is itself at its limit.
type account struct{ agent, model string }

// performer is a player together with the account that it draws on.
type performer struct {
	Player
	account account
}

func (g *turnGate) pause(a account) (suspension, bool) {
	why, ok := g.paused[a]
	return why, ok && (why.until.IsZero() || time.Now().Before(why.until))
}

// choose returns who can play now, or else the pause that ends first. A login
// error is for the user to mend, so no fallback hides it.
func (g *turnGate) choose(p Player) (_ performer, why suspension, ok bool) {
	why, paused := g.pause(account{agent: p.Agent})
	if !paused {
		return performer{p, account{agent: p.Agent}}, suspension{}, true
	}
	if p.Fallback == nil || why.until.IsZero() {
		return performer{}, why, false
	}
	second := performer{*p.Fallback, account{agent: p.Fallback.Agent}}
	if second.Agent == p.Agent {
		second.account.model = second.Model
	}
	other, paused := g.pause(second.account)
	if !other.until.IsZero() && other.until.Before(why.until) {
		why = other
	}
	return second, why, !paused
}

// enterTurn takes a place for a turn of p or its fallback.
func (x *execution) enterTurn(p Player) (_ performer, why suspension, ok bool) {
	chosen, why, ok := x.turns.choose(p)
	if !ok {
		return chosen, why, false
	}
	if why := x.overBudget(); why != "" {
		return chosen, suspension{reason: journal.ForBudget, message: why}, false
	}
	if x.turns.flying >= x.jobs() || x.spokenFor() {
		return chosen, suspension{}, false
	}
	x.turns.flying++
	return chosen, suspension{}, true
}

// jobs returns how many turns may run at once. A fleet with no worker is given
// one, to say what it lacks.
func (x *execution) jobs() int {
	if x.Config.Jobs == 0 && x.Fleet != nil {
		return max(1, x.Fleet.Jobs())
	}
	return x.Config.Jobs
}

func (x *execution) leaveTurn(spend journal.Spend) {
	x.turns.flying--
	x.turns.spent.Add(spend)
}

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

// hold keeps back every turn that draws on an account, in all scopes. A pause
// that only the user can end does not give way to one that ends by itself.
func (g *turnGate) hold(a account, why suspension) {
	if g.paused == nil {
		g.paused = map[account]suspension{}
	}
	if old, ok := g.paused[a]; !ok || !old.until.IsZero() {
		g.paused[a] = why
	}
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
