// Package opencode runs turns on OpenCode, through the JSON stream and the log
// of opencode run.
package opencode

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

const program = "opencode"

// New returns the agent that runs the opencode on PATH.
func New() agent.Agent { return opencode{} }

type opencode struct{}

func (opencode) Info() agent.Info {
	return agent.Info{
		Program: program,
		Install: "npm install -g opencode-ai",
		Login:   "opencode auth login",
		Tested:  "1.19.5",
		Needs:   needs,
		Chat:    func(conversation string) []string { return []string{program, "--session=" + conversation} },
	}
}

func (opencode) Run(ctx context.Context, req agent.Request) (agent.Response, error) {
	started, before := time.Now(), survey(req.Dir)
	t := newTurn(req)
	env, err := shield(req)
	if err != nil {
		return t.response(), fmt.Errorf("prepare %s: %w", program, err)
	}
	req.Env = env
	err = run(ctx, req, t)
	if t.delegated {
		t.countSubagents(ctx, req, started)
	}
	if tidyErr := before.restore(); tidyErr != nil && err == nil {
		err = fmt.Errorf("remove %s's own files: %w", program, tidyErr)
	}
	return t.response(), err
}

func run(ctx context.Context, req agent.Request, t *turn) error {
	user, err := readUserConfig(ctx, req)
	if err != nil {
		return err
	}
	t.warnings = user.missingServers(req.Tools)
	process, err := launch(req, user)
	if err != nil {
		return fmt.Errorf("prepare %s: %w", program, err)
	}

	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	t.stop, process.OnStderr = stop, t.logLine
	exit, err := stream.Run(running, req, process, t)
	t.awake()
	failure, stopped := errors.AsType[*agent.Failure](context.Cause(running))
	switch {
	case stopped && ctx.Err() == nil && (err == nil || errors.Is(err, context.Canceled)):
		return failure
	case err != nil:
		return err
	}
	return t.outcome(exit)
}
