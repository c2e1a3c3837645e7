//go:build e2e

package agents_test

import (
	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/agent"
)

// threeTurns plays alike turns in one conversation, and hands each to check with what the server charged for it.
func (h *harness) threeTurns(check func(used agent.Usage, charged agent.Tokens)) {
	var conversation agent.Conversation
	for _, prompt := range []string{"First request.", "Second request.", "Third request."} {
		req := h.request()
		req.Prompt, req.Conversation = prompt, conversation
		before := h.model.Usage()
		out := h.play(req, model.Shell("true"), model.Submit(result{prompt}))
		conversation = out.Conversation
		h.wantIn("the conversation", out.seen.User, "First request.")
		check(out.Usage, charged(before, h.model.Usage()))
	}
}

func tokens(h *harness) {
	h.threeTurns(func(used agent.Usage, charged agent.Tokens) {
		if used.Tokens == nil || *used.Tokens != charged {
			h.Errorf("a turn used %+v, but the server charged %+v", used.Tokens, charged)
		}
	})
}

func cost(h *harness) {
	var costs []float64
	h.threeTurns(func(used agent.Usage, _ agent.Tokens) {
		if used.CostUSD != nil {
			costs = append(costs, *used.CostUSD)
		}
	})
	// A running total would have trebled.
	if h.agent.Info().NoCost || len(costs) != 3 || costs[0] <= 0 || costs[2] > 2*costs[0] {
		h.Errorf("NoCost is %v, and the turns cost %v", h.agent.Info().NoCost, costs)
	}
}

func interruptedTokens(h *harness) {
	first, second := h.interruptAndGoOn()
	var got agent.Tokens
	for _, used := range []*agent.Tokens{first.Usage.Tokens, second.Usage.Tokens} {
		if used != nil {
			got = agent.Tokens{Input: got.Input + used.Input, Cached: got.Cached + used.Cached, Output: got.Output + used.Output}
		}
	}
	if want := charged(model.Usage{}, h.model.Usage()); got != want {
		h.Errorf("the two turns used %+v, but the server charged %+v", got, want)
	}
}

func subscription(h *harness) {
	if h.play(h.request()).Usage.Subscription {
		h.Error("a key was taken for a subscription")
	}
	h.rig.Subscribe()
	if !h.play(h.request()).Usage.Subscription {
		h.Error("the subscription went unnoticed")
	}
}

func charged(before, after model.Usage) agent.Tokens {
	return agent.Tokens{Input: after.Input - before.Input, Cached: after.Cached - before.Cached, Output: after.Output - before.Output}
}
