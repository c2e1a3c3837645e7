package status

import (
	"math"

	"github.com/tewake/tewake/internal/journal"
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
}

func usageOf(t journal.Total) Usage {
	u := Usage{Turns: t.Turns, UnpricedTurns: t.Turns - t.Priced}
	if t.Counted > 0 || t.Turns == 0 {
		u.InputTokens, u.CachedTokens, u.OutputTokens = &t.Input, &t.Cached, &t.Output
	}
	if t.Priced > 0 || t.Turns == 0 {
		u.CostUSD = new(math.Round(t.USD*1e6) / 1e6) // without the noise of adding floats
	}
	return u
}
