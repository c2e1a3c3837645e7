package engine

import (
	"time"

	"github.com/tewake/tewake/internal/journal"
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
