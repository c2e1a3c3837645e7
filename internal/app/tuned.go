package app

import (
	"context"
	"slices"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/config"
)

// tuned is an agent with the user's arguments, variables and prices.
type tuned struct {
	agent.Agent
	own config.Agent
}

func (t tuned) Run(ctx context.Context, req agent.Request) (agent.Response, error) {
	// A reference is looked up in what the agent gets anyway, which lacks forge tokens.
	req.Args, req.Env = t.own.Args, slices.Concat(req.Env, t.own.Env.Expand(req.Env))
	resp, err := t.Agent.Run(ctx, req)
	if price, ok := t.own.Prices.Of(req.Model); ok && resp.Usage.Tokens != nil {
		tokens := resp.Usage.Tokens
		resp.Usage.CostUSD = new(price.Cost(tokens.Input, tokens.Cached, tokens.Output))
	} else if ok && price.Cost(1, 1, 1) == 0 { // free, however much it used
		resp.Usage.CostUSD = new(0.0)
	}
	return resp, err
}
