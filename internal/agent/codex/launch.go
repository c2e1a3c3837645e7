package codex

import (
	"slices"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
)

// tokenVar carries the submit token, which anyone could read on a command line.
const tokenVar = "TEWAKE_SUBMIT_TOKEN"

// sessionVars tie a process to the Codex session that started it, which may be
// the one in which the user started tewake.
var sessionVars = []string{"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_INTERNAL_ORIGINATOR_OVERRIDE"}

// launch returns the process for a turn. Codex forgets its sandbox when it
// resumes, so every turn passes everything.
func launch(req agent.Request) (stream.Process, error) {
	endpoint, err := req.Submit()
	if err != nil {
		return stream.Process{}, err
	}
	box, err := newSandbox(req)
	if err != nil {
		return stream.Process{}, err
	}
	// The workspace's .git is the agent's own, and it may have deleted it.
	args := append([]string{program, "exec", "--json", "--skip-git-repo-check"}, box.args...)
	for _, setting := range settings(req, readUserConfig(req), endpoint.URL) {
		args = append(args, "-c", setting)
	}
	args = append(args, req.Args...) // before resume, which knows only some of the flags
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	if req.Conversation.ID != "" {
		args = append(args, "resume", "--", req.Conversation.ID)
	}
	env := stream.DirectLoopback(proc.Without(req.Env, sessionVars...))
	return stream.Process{
		Args:  append(args, "-"),
		Env:   slices.Concat(env, box.env, []string{tokenVar + "=" + endpoint.Token}),
		Stdin: req.Prompt,
	}, nil
}
