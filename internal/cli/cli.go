// Package cli is tewake's command line: commands, flags and exit codes. It
// decides nothing about a run.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
)

// cli is one invocation.
type cli struct {
	*streams
	// understood says that cobra accepted the command line, so that an error is
	// the command's own.
	understood bool
	args       []string
	// detached is set in the process that --detach starts.
	detached *os.File
}

// Main runs the command line and returns the exit code.
func Main(args []string, stdin, stdout, stderr *os.File) int {
	ctx, stop := interruptible()
	defer stop()
	c := &cli{streams: newStreams(stdin, stdout, stderr), args: args, detached: detachedPipe()}
	root := c.root()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if _, explained := errors.AsType[*fault.Input](err); err != nil && !c.understood {
		c.json = slices.Contains(args, "--json") // parsing may have stopped before it
		if !explained {
			err = fault.New("%v", err).Remedy("See `%s --help`.", cmd.CommandPath())
		}
	}
	return c.exit(ctx, err)
}

// Commands returns the tree of commands, to be described and not run.
func Commands() *cobra.Command {
	return (&cli{streams: newStreams(os.Stdin, os.Stdout, os.Stderr)}).root()
}

// interruptible returns a context that the first signal ends. A second one
// kills the process, which a run survives too.
func interruptible() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	// A closed pipe must not kill a run. Ignoring the signal instead would pass
	// that on to agents and checks.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return ctx, stop
}

func (c *cli) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "tewake",
		Short: "Run a team of coding agents on a git repository",
		Long: `tewake runs a team of coding agents on a git repository. It plans a request,
builds the tasks in parallel, and lands them on a branch once they have passed
the project's checks and a review. Your own checkout is left alone.

RUN is a run's id, its number, or "last".`,
		Example: `  tewake demo
  tewake run "add a --verbose flag"
  tewake verify last --then apply`,
		Version:          version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { c.understood = true },
		RunE:             c.overview,
	}
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print one JSON document; progress goes to standard error")
	root.PersistentFlags().BoolVar(&c.plain, "plain", false, "show a run as lines, in place of the terminal view")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	cobra.EnableCommandSorting = false
	group("Work", c.run(), c.plan(), c.design(), c.verify(), c.apply(), c.sync(), c.ship(), c.team())
	group("Look", c.status(), c.watch(), c.ui(), c.report(), c.logs(), c.diff(), c.tasks(), c.checkDocs(), c.roles())
	group("Steer", c.answer(), c.feedback(), c.openWorkspace(), c.resume(), c.cancel(), c.disband())
	root.AddCommand(c.demo(), c.initProject(), c.doctor(), c.clean(), c.worker(), c.version())
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Args = expects(0, 0) // which cobra applies only to a command that runs
		completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	return root
}

// inRepo returns a command's body that works in the current repository.
func (c *cli) inRepo(body func(ctx context.Context, a *app.App, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a, err := c.open(cmd.Context(), ".")
		if err != nil {
			return err
		}
		defer a.Close() //nolint:errcheck // all that matters was synced when it was written
		return body(cmd.Context(), a, args)
	}
}

func (c *cli) open(ctx context.Context, dir string) (*app.App, error) {
	a, err := app.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	a.Progress = c.progress().Event
	if c.detached != nil {
		a.Progress = func(journal.Event) {} // the journal has them
	} else if c.interactive() {
		a.Prompt = c.prompt
	}
	return a, nil
}
