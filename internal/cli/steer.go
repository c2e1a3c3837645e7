package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/view/plain"
)

func (c *cli) answer() *cobra.Command {
	var question, file string
	cmd := &cobra.Command{
		Use:   "answer RUN TEXT",
		Short: "Answer a run's question",
		Long: `Answer a run's question. Begin with one of its options; the words after it are
your comment. A live run picks the answer up. A run that has stopped goes on at
once on a terminal, and otherwise with "tewake resume".`,
		Example: `  tewake answer 7 approve
  tewake answer 7 revise use Redis
  tewake answer 7 --question q2 -- retry drop the --force flag`,
		Args: expects(1, -1), ValidArgsFunction: completeRun,
		RunE: c.inRepo(func(ctx context.Context, a *app.App, args []string) error {
			reply, err := c.readText(args[1:], file)
			if err != nil {
				return err
			}
			s, err := a.Answer(args[0], question, app.Reply{Words: reply}, journal.ByCommand)
			if err != nil {
				return err
			}
			return c.recorded(ctx, a, s)
		}),
	}
	cmd.Flags().StringVar(&question, "question", "", "the question's `id`, where several are open")
	cmd.Flags().StringVar(&file, "file", "", "read the answer from a `file`")
	return cmd
}

// recorded follows a message to a run: on a terminal, one that has stopped goes on.
func (c *cli) recorded(ctx context.Context, a *app.App, s status.Run) error {
	if c.interactive() && !s.Live {
		job, err := a.Resume(ctx, s.ID, app.Options{})
		if err != nil {
			return fmt.Errorf("recorded, but the run could not go on: %w", err)
		}
		return c.start(ctx, a, job)
	}
	return show(c.streams, s, func(p plain.Printer, s status.Run) {
		if s.Live {
			p.Line("Recorded. The run picks it up.")
		} else {
			p.Line("Recorded. Go on with `tewake resume %d`.", s.Number)
		}
	})
}

func (c *cli) cancel() *cobra.Command {
	return &cobra.Command{
		Use:   "cancel RUN",
		Short: "End a run for good, and keep its branch; a team is only stopped",
		Args:  expects(1, 1), ValidArgsFunction: completeRun,
		RunE: c.inRepo(func(ctx context.Context, a *app.App, args []string) error {
			s, err := a.Cancel(ctx, args[0])
			if err != nil {
				return err
			}
			return show(c.streams, s, plain.Printer.Run)
		}),
	}
}

func (c *cli) clean() *cobra.Command {
	var yes, dryRun bool
	cmd := &cobra.Command{
		Use:   "clean",
		Short: "Free idle workspaces, and the refs and transcripts of ended runs",
		Long: `Free idle workspaces, and the refs and transcripts of runs that are done or
cancelled. It lists them first, and on a terminal it asks. It never touches a
branch, a run's reports, or work that has not landed.`,
		Args: expects(0, 0),
		RunE: c.inRepo(func(ctx context.Context, a *app.App, _ []string) error {
			litter, err := a.FindLitter(ctx)
			if err != nil {
				return err
			}
			p := c.progress()
			p.Litter(litter)
			switch {
			case litter.Empty():
				p.Line("Nothing to clean.")
			case dryRun || !yes && c.interactive() && !c.agrees(ctx, "Free these? [y/N] "):
				if p.Line("Nothing was freed."); ctx.Err() != nil {
					return exitInterrupted
				}
			default:
				if err := a.Clean(ctx, litter); err != nil {
					return err
				}
				p.Line("Freed.")
			}
			return show(c.streams, litter, func(plain.Printer, app.Litter) {})
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list them")
	return cmd
}

func (c *cli) agrees(ctx context.Context, label string) bool {
	reply, _ := c.readLine(ctx, label)
	return strings.EqualFold(reply, "y") || strings.EqualFold(reply, "yes")
}
