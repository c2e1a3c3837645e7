package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/journal"
)

// releaseFlags adds the flags that say where work goes. pull adds those that
// leave the pull request out.
func releaseFlags(cmd *cobra.Command, opts *app.ReleaseOptions, pull bool) {
	f := cmd.Flags()
	f.StringVar(&opts.Branch, "branch", "", "ship on this `branch` (default: a new one), with your unpushed commits")
	f.StringVar(&opts.Base, "base", "",
		"the `branch` that the pull request is for (default: the one that the run began on, or else the remote's default)")
	if pull {
		f.BoolVar(&opts.NoPR, "no-pr", false, "push, and open no pull request")
		f.BoolVar(&opts.NoPush, "no-push", false, "only commit")
	}
}

func (c *cli) ship() *cobra.Command {
	var release app.ReleaseOptions
	cmd := &cobra.Command{
		Use:   "ship RUN",
		Short: "Commit what a run has landed, push it, and open a pull request",
		Long: `Merge in the base if it has moved, verify the result, and commit exactly those
files with your identity and hooks. Then push them and open or update the pull
request. Nothing is ever force-pushed or merged.`,
		Example: `  tewake ship last
  tewake ship 7 --base develop --then team`,
	}
	releaseFlags(cmd, &release, true)
	return c.continuing(cmd, func(a *app.App, ctx context.Context, ref string, opts app.Options) (*app.Job, error) {
		opts.Release = release
		return a.Ship(ctx, ref, opts)
	})
}

func (c *cli) team() *cobra.Command {
	var req app.RunRequest
	var release app.ReleaseOptions
	cmd := &cobra.Command{
		Use:   "team [FILE|RUN]",
		Short: "Have a standing team take a plan to a green pull request, and through its review",
		Long: `Have a standing team build a plan step by step, each reviewed and green in CI, and
then answer the pull request's review until you disband it. With no argument it
takes the one file in .claude_work/plans/, or else the one that "tewake plan"
wrote. Given a run that has built, it stands on that run's pull request.`,
		Example: `  tewake team plan.md --watch
  tewake feedback last "make the limit configurable"
  tewake disband last`,
		Args: expects(0, 1),
	}
	implementsFlags(cmd, &req.Implementing)
	releaseFlags(cmd, &release, false)
	cmd.Flags().StringVar(&req.OnRed, "on-red", "", "the `answer` if the checks fail before any change: fix, tolerate or abort")
	cmd.Flags().BoolVar(&req.Dirty, "dirty", false, "include your uncommitted files")
	return c.jobCommand(cmd, func(ctx context.Context, a *app.App, args []string, opts app.Options) (*app.Job, error) {
		if opts.Release = release; len(args) > 0 {
			req.Plan = args[0]
		}
		return a.Team(ctx, req, opts)
	})
}

func (c *cli) feedback() *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use:   "feedback RUN TEXT",
		Short: "Tell a run or its team what should change",
		Long: `Tell a run or its team what should change. A run's planner replans what is
unfinished and adds tasks; what has landed stays. A team hears it after the step
in hand. One that has stopped goes on at once on a terminal, and otherwise with
"tewake resume". TEXT may be "-" for standard input.`,
		Args: expects(1, -1), ValidArgsFunction: completeRun,
		RunE: c.inRepo(func(ctx context.Context, a *app.App, args []string) error {
			words, err := c.readText(args[1:], file)
			if err != nil {
				return err
			}
			s, err := a.Feedback(args[0], words, journal.ByCommand)
			if err != nil {
				return err
			}
			return c.recorded(ctx, a, s)
		}),
	}
	cmd.Flags().StringVar(&file, "file", "", "read the feedback from a `file`")
	return cmd
}

func (c *cli) disband() *cobra.Command {
	return c.continuing(&cobra.Command{
		Use:   "disband RUN",
		Short: "End a team, with a retrospective; its branch and pull request stay",
	}, (*app.App).Disband)
}
