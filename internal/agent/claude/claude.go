// Package claude runs turns on Claude Code, through its JSON stream.
package claude

import (
	"context"
	"fmt"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/role"
)

const program = "claude"

// New returns the agent that runs the claude on PATH.
func New() agent.Agent { return claude{} }

type claude struct{}

func (claude) Info() agent.Info {
	return agent.Info{
		Program: program,
		Install: "npm install -g @anthropic-ai/claude-code",
		Login:   "claude auth login",
		Tested:  "2.1.358",
		Models:  map[role.Tier]string{role.Deep: "opus", role.Standard: "sonnet", role.Fast: "haiku"},
		Needs:   needs,
		Chat:    func(conversation string) []string { return []string{program, "--resume=" + conversation} },
	}
}

func (claude) Run(ctx context.Context, req agent.Request) (agent.Response, error) {
	t := newTurn(req)
	user := readSetup(req)
	servers := user.serversFor(req.Tools)
	t.warnings = append(servers.warnings, user.sandboxWarnings(req)...)
	files, err := writeFiles(req, servers)
	if err != nil {
		return t.response(), fmt.Errorf("prepare %s: %w", program, err)
	}
	process := stream.Process{Args: arguments(req, user, servers, files), Env: environ(req.Env), Stdin: promptLine(req.Prompt)}
	if takesQuestions(req) {
		process.Replies = t.replies.reader
		t.approves = func(q question) bool { return user.approvesCall(req, q) }
	}
	exit, err := stream.Run(ctx, req, process, t)
	t.replies.end()
	if err == nil {
		err = t.outcome(exit)
	}
	return t.response(), err
}
