package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/view/plain"
)

func (c *cli) openWorkspace() *cobra.Command {
	var chat, path bool
	cmd := &cobra.Command{
		Use:   "open RUN [TASK]",
		Short: "Work by hand in a task's workspace, or on the run's branch",
		Long: `Start a shell in the workspace of a task that has failed or was interrupted, or
else in one with the run's branch. On "tewake resume" your edits are checked and
reviewed like any others. There is no need to commit them.`,
		Example: `  tewake open 7 3
  tewake open 7 3 --chat
  code "$(tewake open 7 --path)"`,
		Args: expects(1, 2), ValidArgsFunction: completeRun,
		RunE: c.inRepo(func(ctx context.Context, a *app.App, args []string) error {
			a.Progress = c.printer(c.stderr).Event
			visit, err := a.Visit(ctx, args[0], append(args, "")[1], chat)
			if err != nil {
				return err
			}
			if path || c.json {
				return errors.Join(visit.Close(ctx, false), show(c.streams, visit, func(p plain.Printer, v *app.Visit) { p.Line("%s", v.Dir) }))
			}
			p := c.printer(c.stderr)
			p.Line("You are in %s. Exit when you are done.", visit.Dir)
			if err := errors.Join(c.work(visit), visit.Close(ctx, true)); err != nil {
				return err
			}
			if visit.Live {
				p.Line("The run takes up what you have changed.")
			} else {
				p.Line("`tewake resume %s` checks and reviews what you have changed.", args[0])
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&chat, "chat", false, "open the implementer's conversation in its agent's own interface")
	cmd.Flags().BoolVar(&path, "path", false, "only print the workspace's folder, for an editor")
	cmd.MarkFlagsMutuallyExclusive("chat", "path")
	return cmd
}

// work gives the terminal to a shell or an agent, whose exit code is its own affair.
func (c *cli) work(visit *app.Visit) error {
	args := visit.Chat
	if args == nil {
		args = []string{cmp.Or(os.Getenv("SHELL"), "sh")}
	}
	theirs := make(chan os.Signal, 1)
	signal.Notify(theirs, os.Interrupt)
	defer signal.Stop(theirs)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = visit.Dir, append(visit.Env, "PWD="+visit.Dir), c.stdin, c.stdout, c.stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		return err
	}
	return nil
}
