package acp

import (
	sdk "github.com/coder/acp-go-sdk"

	"github.com/tewake/tewake/internal/agent"
)

// tokens converts the usage of one prompt. Agents differ on whether the input
// includes the cache, which their total tells. It cannot tell whether the output
// includes the thoughts, so they are added: a budget had better end early than late.
func tokens(u *sdk.Usage) *agent.Tokens {
	if u == nil {
		return nil
	}
	read, written, thought := count(u.CachedReadTokens), count(u.CachedWriteTokens), count(u.ThoughtTokens)
	t := &agent.Tokens{Input: u.InputTokens, Cached: read, Output: u.OutputTokens + thought}
	rest := u.TotalTokens - u.InputTokens - u.OutputTokens
	if rest >= read+written && rest != thought || read > u.InputTokens {
		t.Input += written
	} else {
		t.Input -= read
	}
	return t
}

func count(n *int64) int64 {
	if n == nil {
		return 0
	}
	return *n
}

// costSince turns a session's running total into the cost of this turn. A total
// that has fallen was counted afresh by this process.
func costSince(before agent.Usage, total float64) float64 {
	if before.CostUSD == nil || total < *before.CostUSD {
		return total
	}
	return total - *before.CostUSD
}
