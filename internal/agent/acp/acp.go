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
	log := &transcript{to: req.Transcript}
	req.Transcript = log
	t := newTurn(req, log)
	l := connect(t)
	s := session{link: l, turn: t, req: req, program: p[0]}

	var outcome error
	go func() {
		defer l.hangUp()
		outcome = s.take()
	}()
	exit, err := stream.Run(ctx, req, stream.Process{
		Args: slices.Concat(p, req.Args), Env: stream.DirectLoopback(req.Env), Replies: l.replies,
	}, l)
	l.close()
	resp := t.response()

	if errors.Is(outcome, errGone) {
		outcome = exit.Crash()
	}
	if err == nil && log.failed() != nil {
		err = fmt.Errorf("write transcript: %w", log.failed())
	}
	return resp, cmp.Or(err, outcome)
}
