package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/view/terminal"
)

func (c *cli) watch() *cobra.Command {
	return &cobra.Command{
		Use:   "watch [RUN]",
		Short: "Follow a run in the terminal view, and answer it there",
		Long: `Follow a run, by default the last, in the terminal view. Leaving does not stop
it, and a run that has stopped goes on in the background once you answer it.
Without a terminal, or with --plain, it prints lines until the run stops.`,
		Args: expects(0, 1), ValidArgsFunction: completeRun,
		RunE: c.inRepo(func(ctx context.Context, a *app.App, args []string) error {
			w, err := a.Watch(append(args, "last")[0])
			if err != nil {
				return err
			}
			if run := w.ID(); c.draws() {
				_, err = c.showView(ctx, a, run, terminal.View{Resume: func() error { return resumeDetached(run) }})
			} else {
				err = a.Events(ctx, run, true, c.progress().Event)
			}
			if err != nil {
				return err
			}
			s, err := a.Status(w.ID())
			if err != nil {
				return err
			}
			state := s.State
			if ctx.Err() != nil {
				state = journal.Interrupted
			} else if state == journal.Running { // the user left, and nothing has gone wrong
				state = journal.Done
			}
			return c.conclude(app.Outcome{State: state, Status: s})
		}),
	}
}

// draws reports whether a run is shown in the terminal view, and not as lines.
func (s *streams) draws() bool {
	kind := os.Getenv("TERM")
	return s.interactive() && !s.json && !s.plain && kind != "" && kind != "dumb" && inForeground(s.stdin)
}

// showView completes v and shows it.
func (c *cli) showView(ctx context.Context, a *app.App, run string, v terminal.View) (ctrlC bool, err error) {
	w, err := a.Watch(run)
	if err != nil {
		return false, err
	}
	v.Project, v.Next, v.In, v.Out, v.Color = a, w.Next, c.stdin, c.stdout, c.printer(c.stdout).Color
	return v.Show(ctx)
}
