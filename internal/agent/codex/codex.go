// Package codex runs turns on Codex, through the JSON stream of codex exec.
package codex

import (
	"context"
	"fmt"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

const program = "codex"

// maxSystem keeps a role's instructions, which are one argument, within the
// 128 KiB that Linux allows one. The rest is for escapes and the user's own.
const maxSystem = 96 << 10

// New returns the agent that runs the codex on PATH.
func New() agent.Agent { return codex{} }

type codex struct{}

func (codex) Info() agent.Info {
	return agent.Info{
		Program: program, Install: "npm install -g @openai/codex", Login: "codex login", NoCost: true, MaxSystem: maxSystem,
		Tested: "0.177.3",
		Needs:  needs,
		Chat:   func(conversation string) []string { return []string{program, "resume", "--", conversation} },
	}
}

func (codex) Run(ctx context.Context, req agent.Request) (agent.Response, error) {
	t := newTurn(req)
	process, err := launch(req)
	if err != nil {
		return t.response(), fmt.Errorf("prepare %s: %w", program, err)
	}
	process.OnStderr = t.logLine
	exit, err := stream.Run(ctx, withReadOnlyWorkspace(req), process, t)
	var rec record
	if t.thread != "" && !t.completed {
		// Only a completed turn prints its usage, and errors print as prose.
		rec = readRecord(home(req.Env), t.thread)
		t.count(rec.total)
	}
	if err == nil {
		err = t.outcome(exit, rec)
	}
	return t.response(), err
}
