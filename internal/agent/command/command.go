// Package command lets any program be an agent. The program reads one JSON
// object to the end of its input, and prints one as its last line.
package command

import (
	"context"
	"encoding/json"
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
	resp := agent.Response{Conversation: req.Conversation}
	in, err := json.Marshal(newInput(req))
	if err != nil {
		return resp, fmt.Errorf("encode request: %w", err)
	}
	var last lastLine
	exit, err := stream.Run(ctx, req, stream.Process{Args: slices.Concat(p, req.Args), Env: req.Env, Stdin: string(in) + "\n"}, &last)
	out := last.output
	if out != nil {
		resp.Usage = out.Usage.convert()
		if out.Conversation != "" {
			resp.Conversation.ID = out.Conversation
		}
	}
	switch {
	case err != nil:
		return resp, err
	case out != nil && out.Error != nil:
		return resp, out.Error.convert()
	case last.problem != nil:
		crash := exit.Crash()
		crash.Message += fmt.Sprintf(" (its last line %v)", last.problem)
		return resp, crash
	case exit.Code != 0 || out == nil:
		return resp, exit.Crash()
	}
	resp.Final = out.result()
	return resp, nil
}

func (program) Describe(line []byte) []string {
	out, err := parseOutput(line)
	switch {
	case err != nil || !out.final():
		return stream.Verbatim(line)
	case out.Error != nil:
		return []string{"error: " + out.Error.convert().Error()}
	}
	var result struct {
		Summary string `json:"summary"`
	}
	if json.Unmarshal(out.Result, &result) != nil || result.Summary == "" {
		result.Summary = stream.Brief(out.result())
	}
	return []string{"result: " + result.Summary}
}

// lastLine keeps what the latest line said: an output, or why it was none.
type lastLine struct {
	output  *output
	problem error
	reply   bool // it cannot be the program's own logging
}

func (l *lastLine) Line(line []byte) *agent.Failure {
	l.output, l.problem = parseOutput(line)
	l.reply = l.output != nil && l.output.final() && onlyProtocol(line)
	return nil
}

func (l *lastLine) Done() bool { return l.reply }
