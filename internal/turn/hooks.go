package turn

import (
	"context"
	"fmt"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/proc"
)

// How Commit runs git in the workspace's own .git. Hooks can write there, so every
// such command is confined, whether or not it runs a hook.

func gitArgs(args ...string) []string {
	return append([]string{"git", "-c", "submodule.recurse=false"}, args...)
}

func (c *committing) command(ctx context.Context, args []string, stdin string, variables ...string) (proc.Command, error) {
	command, err := c.confined(ctx, c.ws, "", variables...)
	command.Args, command.Stdin, command.Timeout = args, strings.NewReader(stdin), c.req.Timeout
	if c.hooks != "" { // git would silently skip hooks that it cannot see
		command.Sandbox.Read = append(command.Sandbox.Read, c.hooks)
	}
	return command, err
}

// git runs a command that is expected to work, and returns its output.
func (c *committing) git(ctx context.Context, stdin string, args ...string) (string, error) {
	command, err := c.command(ctx, gitArgs(args...), stdin)
	if err != nil {
		return "", err
	}
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	exit, err := c.Procs.Run(ctx, command)
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("git %s: %s", strings.Join(args, " "), strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(stdout.String()), err
}

// hooked runs a command that runs hooks, and reports it like a check.
func (c *committing) hooked(ctx context.Context, name, shown string, args []string, stdin string, variables ...string) (check.Result, int, error) {
	command, err := c.command(ctx, args, stdin, variables...)
	if err != nil {
		return check.Result{}, 0, err
	}
	return c.logged(ctx, c.req.Step+"."+name, check.Spec{Name: "hooks", Run: shown}, command, nil)
}
