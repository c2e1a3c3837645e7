package acp

import (
	"encoding/json"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tewake/tewake/internal/agent"
)

func TestTokensDoNotOverlap(t *testing.T) {
	for name, counts := range map[string]string{
		"cache within input":    `"inputTokens":100,"cachedWriteTokens":20,"outputTokens":7,"totalTokens":107`,
		"cache beside input":    `"inputTokens":50,"cachedWriteTokens":20,"outputTokens":7,"totalTokens":107`,
		"thoughts within total": `"inputTokens":100,"outputTokens":5,"thoughtTokens":2,"totalTokens":107`,
		"thoughts beside total": `"inputTokens":100,"outputTokens":5,"thoughtTokens":2,"totalTokens":105`,
		"all apart":             `"inputTokens":70,"outputTokens":5,"thoughtTokens":2,"totalTokens":107`,
	} {
		var usage sdk.Usage
		if err := json.Unmarshal([]byte(`{"cachedReadTokens":30,`+counts+`}`), &usage); err != nil {
			t.Fatal(err)
		}
		if got := tokens(&usage); *got != (agent.Tokens{Input: 70, Cached: 30, Output: 7}) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestCostThatStartsAfreshIsNotNegative(t *testing.T) {
	if got := costSince(agent.Usage{CostUSD: new(3.0)}, 0.5); got != 0.5 {
		t.Errorf("the turn cost %v", got)
	}
}
