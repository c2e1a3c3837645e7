// Package acp runs turns on any program that speaks the Agent Client Protocol
// on its standard input and output.
package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// New returns the agent that runs argv, which must not be empty.
func New(argv []string) agent.Agent { return program(slices.Clone(argv)) }

type program []string

func (p program) Info() agent.Info { return agent.Info{Program: p[0]} }

func (p program) Run(ctx context.Context, req agent.Request) (agent.Response, error) {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	log := &transcript{to: req.Transcript}
	req.Transcript = log
	t := newTurn(req, log, stop)
	l := connect(t)
	s := session{link: l, turn: t, req: req, program: p[0]}

	var outcome error
	go func() {
		defer l.hangUp()
		outcome = s.take()
	}()
	exit, err := stream.Run(running, req, stream.Process{
		Args: slices.Concat(p, req.Args), Env: stream.DirectLoopback(req.Env), Replies: l.replies, OnStderr: t.stderr,
	}, l)
	l.close()
	resp := t.response()

	if failure, ok := errors.AsType[*agent.Failure](context.Cause(running)); ok && errors.Is(err, context.Canceled) && ctx.Err() == nil {
		err = failure
	}
	if errors.Is(outcome, errGone) {
		outcome = exit.Crash()
	}
	if err == nil && log.failed() != nil {
		err = fmt.Errorf("write transcript: %w", log.failed())
	}
	return resp, cmp.Or(err, outcome)
}
