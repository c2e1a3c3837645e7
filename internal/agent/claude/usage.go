package claude

import "github.com/tewake/tewake/internal/agent"

// tokens is usage as the API spells it.
type tokens struct {
	Input      int64 `json:"input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

// modelUsage is one model's usage as Claude Code spells it.
type modelUsage struct {
	Input      int64   `json:"inputTokens"`
	CacheWrite int64   `json:"cacheCreationInputTokens"`
	CacheRead  int64   `json:"cacheReadInputTokens"`
	Output     int64   `json:"outputTokens"`
	Cost       float64 `json:"costUSD"`
}

// meter adds up what one process consumed.
type meter struct {
	tokens    *agent.Tokens
	cost      *float64
	totalCost *float64 // of the conversation, up to the last result

	// unsettled holds the requests since the last result, by message. They are
	// all that is known of a process that is stopped: their output is counted
	// before the model has finished, and they carry no cost.
	unsettled map[string]tokens
}

func (m *meter) request(id string, used tokens) {
	if m.unsettled == nil {
		m.unsettled = map[string]tokens{}
	}
	m.unsettled[id] = used
}

// settle replaces the estimates by a result's own account.
func (m *meter) settle(r *result) {
	m.unsettled = nil
	var cost float64
	if m.cost != nil {
		cost = *m.cost
	}
	for _, u := range r.ByModel { // covers subagents and compaction too
		m.tokens = plus(m.tokens, tokens{Input: u.Input, CacheWrite: u.CacheWrite, CacheRead: u.CacheRead, Output: u.Output})
		cost += u.Cost
	}
	if len(r.ByModel) == 0 {
		m.tokens = plus(m.tokens, r.Usage)
		if m.totalCost == nil {
			cost += r.TotalCost
		} else {
			cost += max(r.TotalCost-*m.totalCost, 0)
		}
	}
	m.cost, m.totalCost = &cost, new(r.TotalCost)
}

func (m *meter) usage() agent.Usage {
	sum := m.tokens
	for _, used := range m.unsettled {
		sum = plus(sum, used)
	}
	return agent.Usage{Tokens: sum, CostUSD: m.cost}
}

func plus(sum *agent.Tokens, t tokens) *agent.Tokens {
	if sum == nil {
		sum = &agent.Tokens{}
	}
	return &agent.Tokens{
		Input:  sum.Input + t.Input + t.CacheWrite,
		Cached: sum.Cached + t.CacheRead,
		Output: sum.Output + t.Output,
	}
}
