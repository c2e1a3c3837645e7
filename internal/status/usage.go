package status

import (
	"fmt"
	"math"
	"strings"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

// Usage is what a run has consumed. A part that no turn reported is nil.
type Usage struct {
	Turns        int      `json:"turns"`
	InputTokens  *int64   `json:"input_tokens"` // not read from a cache
	CachedTokens *int64   `json:"cached_tokens"`
	OutputTokens *int64   `json:"output_tokens"`
	CostUSD      *float64 `json:"cost_usd"`
	// UnpricedTurns reported no cost, so CostUSD leaves them out.
	UnpricedTurns int `json:"unpriced_turns"`
	// APIEquivalentUSD is the part of CostUSD that was not billed, since a subscription paid for it.
	APIEquivalentUSD float64 `json:"api_equivalent_usd"`
}

func usageOf(t journal.Total) Usage {
	u := Usage{Turns: t.Turns, UnpricedTurns: t.Turns - t.Priced, APIEquivalentUSD: rounded(t.Equivalent)}
	if t.Counted > 0 || t.Turns == 0 {
		u.InputTokens, u.CachedTokens, u.OutputTokens = &t.Input, &t.Cached, &t.Output
	}
	if t.Priced > 0 || t.Turns == 0 {
		u.CostUSD = new(rounded(t.USD))
	}
	return u
}

// rounded takes away the noise of adding floats.
func rounded(usd float64) float64 { return math.Round(usd*1e6) / 1e6 }

// Cost says what was spent, and what the figure leaves out or was not billed.
func (u Usage) Cost() string {
	if u.CostUSD == nil {
		return "cost not reported"
	}
	cost := fmt.Sprintf("$%.2f", *u.CostUSD)
	if u.APIEquivalentUSD > 0 && u.APIEquivalentUSD == *u.CostUSD {
		cost += " API equivalent"
	} else if u.APIEquivalentUSD > 0 {
		cost += fmt.Sprintf(", of which $%.2f API equivalent", u.APIEquivalentUSD)
	}
	if u.UnpricedTurns > 0 {
		cost += ", without " + text.Count(u.UnpricedTurns, "turn") + " that reported no cost"
	}
	return cost
}

// AllTokens counts as a budget does. It is zero if none were reported.
func (u Usage) AllTokens() int64 {
	if u.InputTokens == nil {
		return 0
	}
	return journal.Total{Input: *u.InputTokens, Cached: *u.CachedTokens, Output: *u.OutputTokens}.Tokens()
}

// Tokens says how many were used, or nothing if that is unknown.
func (u Usage) Tokens() string {
	if u.InputTokens == nil {
		return ""
	}
	return fmt.Sprintf("%s tokens in (and %s cached), %s out", text.Rounded(*u.InputTokens), text.Rounded(*u.CachedTokens), text.Rounded(*u.OutputTokens))
}

func (u Usage) String() string {
	parts := []string{text.Count(u.Turns, "turn")}
	if u.Turns == 0 {
		return parts[0]
	}
	if tokens := u.Tokens(); tokens != "" {
		parts = append(parts, tokens)
	}
	return strings.Join(append(parts, u.Cost()), "; ")
}

// Breakdown is a run's usage three ways, each in the order of first use. Turns
// that are about no task are not among Tasks.
type Breakdown struct {
	Roles  []Share `json:"roles"`
	Tasks  []Share `json:"tasks"`
	Agents []Share `json:"agents"`
}

// Share is the usage of one role, task or agent.
type Share struct {
	Name string `json:"name"`
	Usage
}

// BreakDown sorts what a run has spent.
func BreakDown(spending []journal.Spend) *Breakdown {
	return &Breakdown{
		Roles:  shares(spending, func(s journal.Spend) string { return s.Role }),
		Tasks:  shares(spending, func(s journal.Spend) string { return s.Task }),
		Agents: shares(spending, func(s journal.Spend) string { return s.Agent }),
	}
}

func shares(spending []journal.Spend, nameOf func(journal.Spend) string) []Share {
	all, totals := []Share{}, map[string]*journal.Total{}
	for _, s := range spending {
		name := nameOf(s)
		if name == "" {
			continue
		}
		if totals[name] == nil {
			all, totals[name] = append(all, Share{Name: name}), &journal.Total{}
		}
		totals[name].Add(s)
	}
	for i, share := range all {
		all[i].Usage = usageOf(*totals[share.Name])
	}
	return all
}
