package turn

import (
	"context"
	"fmt"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/proc"
)

// How Commit runs git. Unlike elsewhere, the user's configuration holds.

func (c *committing) gitArgs(args ...string) []string {
	all := []string{"git"}
	settings := []string{"core.fsync=committed,reference", "core.fsmonitor=false", "core.sparseCheckout=false", "gc.auto=0", "maintenance.auto=false", "submodule.recurse=false"}
	if c.hooks != "" {
		settings = append(settings, "core.hooksPath="+c.hooks)
	}
	for _, setting := range settings {
		all = append(all, "-c", setting)
	}
	return append(all, args...)
}

// git runs a command that is expected to work, and returns its output.
func (c *committing) git(ctx context.Context, stdin string, args ...string) (string, error) {
	command, err := c.confined(ctx, c.ws, "")
	if err != nil {
		return "", err
	}
	var stdout, stderr strings.Builder
	exit, err := c.Procs.Run(ctx, proc.Command{
		Args: c.gitArgs(args...), Dir: c.ws.Dir, Env: command.Env, Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr, Timeout: c.req.Timeout,
	})
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("git %s: %s", strings.Join(args, " "), strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(stdout.String()), err
}

// hooked runs a command that runs hooks, and reports it like a check.
func (c *committing) hooked(ctx context.Context, name, shown string, args []string, stdin string, more ...string) (check.Result, int, error) {
	command, err := c.confined(ctx, c.ws, "", more...)
	if err != nil {
		return check.Result{}, 0, err
	}
	return c.logged(ctx, c.req.Step+"."+name, check.Spec{Name: "hooks", Run: shown}, proc.Command{
		Args: args, Dir: c.ws.Dir, Env: command.Env, Stdin: strings.NewReader(stdin), Timeout: c.req.Timeout,
	}, nil)
}
