package engine

import (
	"fmt"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// namedResets is how many resets of one step are each given the whole of
// timeouts.limit. An agent that names one after another is not waited for without end.
const namedResets = 3

// trouble is what has gone wrong in the tries of one step.
type trouble struct {
	cfg      config.Config
	failures map[agent.FailureKind]int
	resets   int
	since    time.Time // from when timeouts.limit counts
}

// after takes the end of a try, and returns the pause that it calls for, if any.
func (t *trouble) after(player Player, res turn.Result) (_ suspension, pause bool) {
	if res.Failure == nil {
		return uncountable(player, t.cfg.Budget, res.Usage)
	}
	kind, now := res.Failure.Kind, time.Now()
	t.failures[kind]++
	if kind == agent.Auth {
		return loggedOut(player, res.Failure), true
	}
	if kind != agent.Limit && kind != agent.Offline {
		return suspension{}, false
	}
	if res.Failure.ResetsAt.After(now) && t.resets < namedResets {
		t.resets, t.since = t.resets+1, now
	} else if t.since.IsZero() {
		t.since = now
	}
	return limited(player, res.Failure, t.failures[kind], t.since.Add(time.Duration(t.cfg.Timeouts.Limit))), true
}

// uncountable is the pause of an agent whose turns a budget cannot count.
func uncountable(player Player, budget config.Budget, used agent.Usage) (_ suspension, pause bool) {
	why, unpriced := suspension{reason: journal.ForBudget}, budget.USD > 0 && used.CostUSD == nil
	switch {
	case used.Tokens == nil && (unpriced || budget.Tokens > 0):
		why.message = player.Agent + " reported no tokens, so the budget cannot be kept; " +
			"give its roles to another agent in tewake.yaml, or resume with --budget-tokens none --budget-usd none"
	case unpriced:
		why.message = fmt.Sprintf("%s reported no cost, so a budget in dollars cannot be kept; give agents.%[1]s.prices in tewake.yaml, or resume with --budget-usd none", player.Agent)
	}
	return why, why.message != ""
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
