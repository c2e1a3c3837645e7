package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/view/plain"
)

// overview is tewake with no command: the runs, or help outside a repository.
func (c *cli) overview(cmd *cobra.Command, _ []string) error {
	if _, err := git.Open(cmd.Context(), "."); !c.json && errors.As(err, new(*fault.Input)) {
		return cmd.Help()
	}
	return c.inRepo(func(_ context.Context, a *app.App, _ []string) error {
		return c.showRuns(a, false, plain.Printer.Overview)
	})(cmd, nil)
}

func (c *cli) status() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [RUN]",
		Short: "Show where a run stands, or list the runs",
		Args:  expects(0, 1), ValidArgsFunction: completeRun,
	}
	all := cmd.Flags().Bool("all", false, "list old runs that have ended too, as --json does")
	cmd.RunE = c.inRepo(func(_ context.Context, a *app.App, args []string) error {
		if len(args) == 0 {
			return c.showRuns(a, *all, plain.Printer.Runs)
		}
		s, err := a.Status(args[0])
		if err != nil {
			return err
		}
		return show(c.streams, s, plain.Printer.Run)
	})
	return cmd
}

func (c *cli) showRuns(a *app.App, all bool, draw func(p plain.Printer, runs []status.Run, others int)) (err error) {
	var runs []status.Run
	others := 0
	if all || c.json {
		runs, err = a.Statuses()
	} else {
		runs, others, err = a.Current()
	}
	if err != nil {
		return err
	}
	return show(c.streams, runs, func(p plain.Printer, runs []status.Run) {
		if len(runs) == 0 {
			p.Line("No runs yet. Start one with `tewake run \"what to do\"`, or see `tewake --help`.")
		} else {
			draw(p, runs, others)
		}
	})
}

func (c *cli) logs() *cobra.Command {
	var q app.LogQuery
	cmd := &cobra.Command{
		Use:   "logs RUN [STEP]",
		Short: "Show a run's progress, or the transcripts and check output of a step",
		Long: `Show a run's progress, or the transcripts and check output of a step. STEP is a
key from the second column of the progress, a part of one, or a task's ID.`,
		Example: `  tewake logs last -f
  tewake logs 7 task-2/implementer/1
  tewake logs 7 planner`,
		Args: expects(1, 2), ValidArgsFunction: completeRun,
		RunE: c.inRepo(func(ctx context.Context, a *app.App, args []string) error {
			if len(args) == 1 {
				return c.events(ctx, a, args[0], q.Follow)
			}
			q.Step = args[1]
			return c.transcripts(ctx, a, args[0], q)
		}),
	}
	cmd.Flags().BoolVarP(&q.Follow, "follow", "f", false, "keep printing while the run is live")
	cmd.Flags().BoolVar(&q.Raw, "raw", false, "show a transcript as the agent printed it")
	return cmd
}

func (c *cli) events(ctx context.Context, a *app.App, ref string, follow bool) error {
	if !c.json {
		return a.Events(ctx, ref, follow, c.printer(c.stdout).Event)
	}
	events := []journal.Event{}
	if err := a.Events(ctx, ref, follow, func(e journal.Event) { events = append(events, e) }); err != nil {
		return err
	}
	return c.printJSON(events)
}

func (c *cli) transcripts(ctx context.Context, a *app.App, ref string, q app.LogQuery) error {
	type transcript struct {
		Step  string   `json:"step"`
		Lines []string `json:"lines"`
	}
	all, p := []transcript{}, c.printer(c.stdout)
	err := a.Transcripts(ctx, ref, q, func(step, line string) {
		if len(all) == 0 || all[len(all)-1].Step != step {
			if all = append(all, transcript{Step: step}); !c.json {
				p.Heading("== " + step)
			}
		}
		if last := &all[len(all)-1]; c.json {
			last.Lines = append(last.Lines, line)
		} else {
			p.Line("%s", line)
		}
	})
	if err != nil || !c.json {
		return err
	}
	return c.printJSON(all)
}

func (c *cli) diff() *cobra.Command {
	var opt git.DiffOptions
	cmd := &cobra.Command{
		Use:   "diff RUN",
		Short: "Show what a run has landed",
		Args:  expects(1, 1), ValidArgsFunction: completeRun,
		RunE: c.inRepo(func(ctx context.Context, a *app.App, args []string) error {
			if !c.json && !isTerminal(c.stdout) { // byte for byte, for `git apply`
				_, err := a.Diff(ctx, c.stdout, args[0], opt)
				return err
			}
			var patch strings.Builder
			files, err := a.Diff(ctx, &patch, args[0], opt)
			if err != nil {
				return err
			}
			type diff struct {
				Files []git.Change `json:"files"`
				Patch string       `json:"patch"`
			}
			return show(c.streams, diff{files, patch.String()}, func(p plain.Printer, d diff) {
				for line := range strings.Lines(d.Patch) {
					p.Diff(strings.TrimSuffix(line, "\n"))
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&opt.Stat, "stat", false, "a line for each file, in place of the patch")
	return cmd
}

func (c *cli) tasks() *cobra.Command {
	return &cobra.Command{
		Use:   "tasks FILE",
		Short: "Show how a plan is read",
		Args:  expects(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			plan, err := app.ReadPlan(args[0])
			if err != nil {
				return err
			}
			type reading struct {
				Tasks []planfile.Task `json:"tasks"`
			}
			return show(c.streams, reading{plan.Tasks}, func(p plain.Printer, r reading) { p.Plan(r.Tasks) })
		},
	}
}
