// Package gemini runs turns on Gemini CLI, through its JSON stream.
package gemini

import (
	"context"
	"errors"
	"fmt"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/role"
)

const program = "gemini"

// New returns the agent that runs the gemini on PATH.
func New() agent.Agent { return gemini{} }

type gemini struct{}

func (gemini) Info() agent.Info {
	return agent.Info{
		Program: program,
		Install: "npm install -g @google/gemini-cli",
		Login:   program, // it asks when it starts
		Tested:  "0.72.0",
		// With no model named, it would ask a second one which to take.
		Models: map[role.Tier]string{role.Deep: "pro", role.Standard: "flash", role.Fast: "flash-lite"},
		NoCost: true,
		Needs:  needs,
		Chat:   func(conversation string) []string { return []string{program, "--resume=" + conversation} },
	}
}

func (gemini) Run(ctx context.Context, req agent.Request) (agent.Response, error) {
	// Stopped from here and not by the parser, the process is still heard when
	// it prints its usage on the way out.
	running, stop := context.WithCancel(ctx)
	defer stop()
	t := newTurn(req, stop)
	process, warnings, err := launch(req)
	t.warnings = warnings
	if err != nil {
		return t.response(), fmt.Errorf("prepare %s: %w", program, err)
	}
	process.OnStderr = t.logLine
	exit, err := stream.Run(running, req, process, t)
	if err != nil && t.answered {
		keepStoppedWork(homeOf(req), t.conversation.ID)
	}
	if ctx.Err() == nil && (err == nil || errors.Is(err, context.Canceled)) {
		err = t.outcome(exit)
	}
	return t.response(), err
}
