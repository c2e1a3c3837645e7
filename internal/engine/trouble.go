package engine

import (
	"fmt"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/journal"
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
			"give its roles to another agent in tewake.yaml, or start a run that is bounded only by turns"
	case unpriced:
		why.message = fmt.Sprintf("%s reported no cost, so a budget in dollars cannot be kept; give agents.%[1]s.prices in tewake.yaml", player.Agent)
	}
	return why, why.message != ""
}
