package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/demo"
	"github.com/tewake/tewake/internal/journal"
)

func (c *cli) demo() *cobra.Command {
	cmd := c.demoCommand(&cobra.Command{
		Use:   "demo",
		Short: "Watch a run on a small sample project; needs no agent and no key",
		Long: `Make a small sample repository in a temporary folder, and run the real engine on
it. A scripted agent plays every role, so it needs only git and sh. With --agent
a real agent does the same job, at its usual cost.`,
	}, demo.Run, c.demoRun)
	cmd.AddCommand(
		c.demoCommand(&cobra.Command{Use: "team", Short: "Watch a standing team build a plan, take feedback and disband"}, demo.Team, c.demoTeam),
		c.demoCommand(&cobra.Command{Use: "design", Short: "Watch a design being written, and its gate send two faults back"}, demo.Design, c.demoDesign),
		&cobra.Command{
			Use: "scripted-agent", Hidden: true, Args: expects(0, 0),
			RunE: func(*cobra.Command, []string) error { return demo.Play(c.stdin, c.stdout) },
		},
	)
	return cmd
}

// rehearsal returns the jobs of a demo, one after the other.
type rehearsal []func(context.Context, *app.App, app.Options) (*app.Job, error)

func (c *cli) demoRun() rehearsal {
	return rehearsal{func(ctx context.Context, a *app.App, opts app.Options) (*app.Job, error) {
		opts.Then = []string{"verify"}
		return a.Run(ctx, app.RunRequest{Text: demo.Request}, opts)
	}}
}

func (c *cli) demoTeam() rehearsal {
	return rehearsal{
		func(ctx context.Context, a *app.App, opts app.Options) (*app.Job, error) {
			return a.Team(ctx, app.RunRequest{Plan: demo.Plan}, opts)
		},
		func(ctx context.Context, a *app.App, opts app.Options) (*app.Job, error) {
			c.progress().Line("\n$ tewake feedback 1 %q", demo.Feedback)
			if _, err := a.Feedback("1", demo.Feedback, journal.ByCommand); err != nil {
				return nil, err
			}
			return a.Resume(ctx, "1", opts)
		},
		func(ctx context.Context, a *app.App, opts app.Options) (*app.Job, error) {
			c.progress().Line("\n$ tewake disband 1")
			return a.Disband(ctx, "1", opts)
		},
	}
}

func (c *cli) demoDesign() rehearsal {
	return rehearsal{func(ctx context.Context, a *app.App, opts app.Options) (*app.Job, error) {
		opts.Yes = true
		return a.Design(ctx, app.DesignRequest{Text: demo.Brief, Stack: demo.Stack}, opts)
	}}
}

// demoCommand makes cmd carry out jobs on a new sample project.
func (c *cli) demoCommand(cmd *cobra.Command, scene demo.Scene, jobs func() rehearsal) *cobra.Command {
	opts := app.Options{Local: true} // the sample has no remote
	cmd.Flags().StringVar(&opts.Agent, "agent", "", "have this real `agent` do the job: claude, codex, copilot, gemini or opencode")
	cmd.Flags().StringVar(&opts.Model, "model", "", "the `model` for every role")
	cmd.Args = expects(0, 0)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		self, err := os.Executable()
		if err != nil {
			return err
		}
		project, err := scene.Create(ctx, []string{self, "demo", "scripted-agent"})
		if err != nil {
			return err
		}
		parent, intro, note := filepath.Dir(project), demo.RealIntro, ""
		if opts.Agent = cmp.Or(opts.Agent, demo.Agent); opts.Agent == demo.Agent {
			intro, note = scene.Intro, demo.Label
			// The script knows nothing of what the user's own tewake.yaml may ask.
			err = os.Setenv("XDG_CONFIG_HOME", parent)
		}
		if err := cmp.Or(err, os.Chdir(project)); err != nil {
			return err
		}
		a, err := c.open(ctx, ".")
		if err != nil {
			return err
		}
		defer a.Close() //nolint:errcheck // as in inRepo
		a.PoolDir, a.Quiet = filepath.Join(parent, "workspaces"), true

		var outcome app.Outcome
		for i, next := range jobs() {
			job, err := next(ctx, a, opts)
			if err != nil && i == 0 {
				_ = os.RemoveAll(parent) // err says what matters
			}
			if err != nil {
				return err
			}
			if i == 0 {
				c.progress().Line("%s\n\n%s\n", intro, scene.Job)
			}
			if outcome, err = c.carry(ctx, a, job, note); err != nil {
				return err
			}
			if exitFor(outcome.State) != exitDone {
				break
			}
		}
		err = c.conclude(outcome)
		c.progress().Line("\nThe sample project is kept for you to look around. With tewake on your PATH,\nthose commands work there:\n  cd %s", project)
		if c.draws() {
			c.progress().Line("  tewake watch   # the view again, with each step's transcript, report and diff")
			c.progress().Line("  tewake ui      # the run in a browser, with its task graph and timeline")
		}
		return err
	}
	return cmd
}
