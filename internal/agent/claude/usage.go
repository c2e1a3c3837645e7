package claude

import "github.com/tewake/tewake/internal/agent"

// tokens is usage as the API spells it.
type tokens struct {
	Input      int64 `json:"input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (t tokens) amount() amount {
	return amount{Tokens: agent.Tokens{Input: t.Input + t.CacheWrite, Cached: t.CacheRead, Output: t.Output}}
}

// byModel is usage as Claude Code spells it. It covers subagents and compaction too.
type byModel map[string]struct {
	Input      int64   `json:"inputTokens"`
	CacheWrite int64   `json:"cacheCreationInputTokens"`
	CacheRead  int64   `json:"cacheReadInputTokens"`
	Output     int64   `json:"outputTokens"`
	Cost       float64 `json:"costUSD"`
}

func (models byModel) amount() amount {
	var sum amount
	for _, m := range models {
		sum = sum.plus(amount{agent.Tokens{Input: m.Input + m.CacheWrite, Cached: m.CacheRead, Output: m.Output}, m.Cost})
	}
	return sum
}

// amount is tokens and their cost in dollars.
type amount struct {
	agent.Tokens
	cost float64
}

func (a amount) plus(b amount) amount {
	return amount{agent.Tokens{Input: a.Input + b.Input, Cached: a.Cached + b.Cached, Output: a.Output + b.Output}, a.cost + b.cost}
}

// raisedTo returns a, increased where that is needed for base plus a to reach total.
func (a amount) raisedTo(total, base amount) amount {
	return amount{agent.Tokens{
		Input:  max(a.Input, total.Input-base.Input),
		Cached: max(a.Cached, total.Cached-base.Cached),
		Output: max(a.Output, total.Output-base.Output),
	}, max(a.cost, total.cost-base.cost)}
}

// meter adds up what one process consumed.
//
// A process that is stopped prints no result. Its requests are then known only
// from their messages, which carry no cost and little of the output. The
// conversation's running total shows the rest, so the next result makes up for it.
type meter struct {
	before    amount // reported by earlier turns of the conversation
	settled   amount // by this process's results
	results   int
	unsettled map[string]tokens // the requests since the last result, by message
}

func newMeter(before agent.Usage) meter {
	m := meter{unsettled: map[string]tokens{}}
	if before.Tokens != nil {
		m.before.Tokens = *before.Tokens
	}
	if before.CostUSD != nil {
		m.before.cost = *before.CostUSD
	}
	return m
}

func (m *meter) request(id string, used tokens) { m.unsettled[id] = used }

// settle replaces the estimates by a result's own account.
func (m *meter) settle(r *result) {
	clear(m.unsettled)
	recent := r.Recent.amount()
	if len(r.Recent) == 0 {
		recent = r.Usage.amount()
	}
	m.settled = m.settled.plus(recent).raisedTo(r.Total.amount(), m.before)
	m.results++
}

func (m *meter) used() amount {
	sum := m.settled
	for _, t := range m.unsettled {
		sum = sum.plus(t.amount())
	}
	return sum
}

// usage is that of this turn.
func (m *meter) usage() agent.Usage {
	used := m.used()
	switch {
	case m.results > 0:
		return agent.Usage{Tokens: &used.Tokens, CostUSD: &used.cost}
	case len(m.unsettled) > 0:
		return agent.Usage{Tokens: &used.Tokens}
	}
	return agent.Usage{}
}

// total is what has been reported of the whole conversation, with this turn.
func (m *meter) total() agent.Usage {
	total := m.before.plus(m.used())
	if total == (amount{}) {
		return agent.Usage{}
	}
	return agent.Usage{Tokens: &total.Tokens, CostUSD: &total.cost}
}
