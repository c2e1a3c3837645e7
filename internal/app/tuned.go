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
	resp.Usage = priced(resp.Usage, t.own.Prices, req.Model)
	return resp, err
}

// priced returns usage with the cost that prices give it, if they do.
func priced(usage agent.Usage, prices config.Prices, model string) agent.Usage {
	if price, ok := prices.Of(model); ok && usage.Tokens != nil {
		usage.CostUSD = new(price.Cost(usage.Tokens.Input, usage.Tokens.Cached, usage.Tokens.Output))
	} else if ok && price.Cost(1, 1, 1) == 0 { // free, however much it used
		usage.CostUSD = new(0.0)
	}
	return usage
}
