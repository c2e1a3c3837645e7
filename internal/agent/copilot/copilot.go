// Package copilot runs turns on GitHub Copilot CLI, through its JSON stream.
package copilot

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

const program = "copilot"

// New returns the agent that runs the copilot on PATH.
func New() agent.Agent { return copilot{} }

type copilot struct{}

// Info names no models: which ones a user may choose depends on their plan,
// their organisation's policy or their own provider.
func (copilot) Info() agent.Info {
	return agent.Info{
		Program: program, Install: "npm install -g @github/copilot", Login: "copilot login", NoCost: true,
		Tested: "1.0.102",
		Needs:  needs,
		Chat:   func(conversation string) []string { return []string{program, "--resume=" + conversation} },
	}
}

func (copilot) Run(ctx context.Context, req agent.Request) (agent.Response, error) {
	// Copilot tells a conversation's ID only as it ends, so tewake chooses one.
	id := cmp.Or(req.Conversation.ID, uuid.NewString())
	t, own := newTurn(req, id), scratch(req.Scratch)
	if err := own.prepare(req); err != nil {
		return t.response(nil), fmt.Errorf("prepare %s: %w", program, err)
	}
	exit, err := stream.Run(ctx, req, launch(req, id, readSetup(req), own), t)
	if err == nil {
		err = t.outcome(exit, own.lastRefusal())
	}
	return t.response(own.total()), err
}
