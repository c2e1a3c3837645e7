package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/view/plain"
)

// jobCommand makes cmd one that runs agents: it adds the flags that all such
// commands have, and carries out or previews the job that plan returns.
func (c *cli) jobCommand(cmd *cobra.Command, plan func(context.Context, *app.App, []string, app.Options) (*app.Job, error)) *cobra.Command {
	var opts app.Options
	var dryRun, detached bool
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVar(&opts.Agent, "agent", "", "the `agent` for every role: claude, codex, copilot, gemini, opencode, or one that you defined")
	f.StringVar(&opts.Model, "model", "", "the `model` for every role")
	f.VarP(bound[int]{to: &opts.Jobs}, "jobs", "j", "run this `number` of turns at once (default 4, or all that a fleet can take)")
	f.Var(bound[float64]{to: &opts.Budget.USD, liftable: true}, "budget-usd", "stop once the run has cost this many `dollars` in all; none lifts it")
	f.Var(bound[int64]{to: &opts.Budget.Tokens, liftable: true}, "budget-tokens", "stop once the run has used this many `tokens` in all; none lifts it")
	f.Var(bound[int]{to: &opts.Budget.Turns}, "budget-turns", "stop once the run has taken this many `turns` in all (default 300)")
	f.StringSliceVar(&opts.Then, "then", nil, "the `commands` to go on to: run, verify, apply, ship, team")
	f.BoolVar(&opts.Watch, "watch", false, "stay while a team stands by, and poll its pull request")
	f.BoolVar(&opts.Local, "local", false, "work on this machine, although you have a fleet")
	f.BoolVar(&opts.NoWait, "no-wait", false, "exit 3 at a usage limit, in place of waiting for its reset")
	f.BoolVarP(&opts.Yes, "yes", "y", false, "take each question's default, where it has one")
	f.BoolVar(&detached, "detach", false, "return once the run has begun, and let it go on in the background")
	f.BoolVar(&dryRun, "dry-run", false, "show roles, agents, checks, waves and turns; start nothing")
	cmd.RunE = c.inRepo(func(ctx context.Context, a *app.App, args []string) error {
		if detached && !dryRun && c.detached == nil {
			return detach(ctx, c.args, c.stdin, c.stdout, c.stderr)
		}
		job, err := plan(ctx, a, args, opts)
		if err != nil {
			return err
		}
		if !dryRun {
			return c.start(ctx, a, job)
		}
		preview, err := job.Preview(ctx)
		if err != nil {
			return err
		}
		return show(c.streams, preview, plain.Printer.Preview)
	})
	return cmd
}

func (c *cli) start(ctx context.Context, a *app.App, job *app.Job) error {
	if c.detached != nil {
		job.Began = c.letGo
	}
	outcome, err := c.carry(ctx, a, job, "")
	if err != nil {
		return err
	}
	if outcome.Status.Buildable() && c.interactive() && c.agrees(ctx, "Build it now? [y/N] ") {
		if job, err = a.Resume(ctx, outcome.Status.ID, app.Options{Then: []string{"run"}}); err != nil {
			return err
		}
		return c.start(ctx, a, job)
	}
	return c.conclude(outcome)
}

// conclude shows how a job ended, and returns its exit code.
func (c *cli) conclude(outcome app.Outcome) error {
	c.progress().Line("")
	c.progress().Run(outcome.Status)
	if c.json {
		if err := c.printJSON(outcome.Status); err != nil {
			return err
		}
	}
	return exitFor(outcome.State)
}

func (c *cli) run() *cobra.Command {
	var req app.RunRequest
	var release app.ReleaseOptions
	var file string
	cmd := &cobra.Command{
		Use:   "run TASK",
		Short: "Plan a request, build its tasks in parallel, and land them on a branch",
		Long: `Plan a request, build its tasks in parallel, and land them on a new branch.
Every task passes the project's checks and a review first. Nothing is pushed,
and your checkout is not changed. TASK may be "-" for standard input.`,
		Example: `  tewake run "add a --verbose flag"
  tewake run --quick --issue 42 --then ship
  tewake run --plan tasks.md --jobs 8 --then verify,apply`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	f := cmd.Flags()
	f.StringVar(&file, "file", "", "read the request from a `file`")
	f.BoolVar(&req.Quick, "quick", false, "a small fix: one task, with no planning")
	f.StringVar(&req.Issue, "issue", "", "resolve the issue with this `number` or address")
	f.StringVar(&req.Plan, "plan", "", "build the plan in this `file`, or that of an earlier run")
	f.BoolVar(&req.Parallelize, "parallelize", false, "have the planner work out the real blockers and files of that plan")
	f.BoolVar(&req.Confirm, "confirm", false, "wait for your approval of the plan")
	f.StringVar(&req.OnRed, "on-red", "", "the `answer` if the checks fail before any change: fix, tolerate or abort")
	f.BoolVar(&req.Dirty, "dirty", false, "include your uncommitted files")
	implementsFlags(cmd, &req.Implementing)
	releaseFlags(cmd, &release, true)
	return c.jobCommand(cmd, func(ctx context.Context, a *app.App, args []string, opts app.Options) (_ *app.Job, err error) {
		if req.Text, err = c.readText(args, file); err != nil {
			return nil, err
		}
		opts.Release = release
		return a.Run(ctx, req, opts)
	})
}

func (c *cli) verify() *cobra.Command {
	return c.continuing(&cobra.Command{
		Use:   "verify RUN",
		Short: "Run every check and a security scan on a run's branch, and mend what fails",
	}, (*app.App).Verify)
}

func (c *cli) sync() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync RUN",
		Short: "Merge the base's new commits into a run's branch",
		Long: `Merge the base's new commits into a run's branch, and check the result. An
implementer resolves conflicts, and lock files are generated again. Nothing is
fetched.`,
	}
	base := cmd.Flags().String("base", "", "the `branch` to merge (default: the one that the run began on)")
	return c.continuing(cmd, func(a *app.App, ctx context.Context, ref string, opts app.Options) (*app.Job, error) {
		return a.Sync(ctx, ref, *base, opts)
	})
}

func (c *cli) resume() *cobra.Command {
	return c.continuing(&cobra.Command{
		Use:   "resume RUN",
		Short: "Go on with a run that waits, failed or was interrupted",
		Long: `Go on with a run that waits, failed or was interrupted. No finished turn is
repeated. The run keeps the configuration and the flags that it had, except
those that you give now.`,
	}, (*app.App).Resume)
}

func (c *cli) continuing(cmd *cobra.Command, plan func(*app.App, context.Context, string, app.Options) (*app.Job, error)) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = expects(1, 1), completeRun
	reload := cmd.Flags().Bool("reload", false, "read tewake.yaml again")
	return c.jobCommand(cmd, func(ctx context.Context, a *app.App, args []string, opts app.Options) (*app.Job, error) {
		opts.Reload = *reload
		return plan(a, ctx, args[0], opts)
	})
}

func (c *cli) apply() *cobra.Command {
	return &cobra.Command{
		Use:   "apply RUN",
		Short: "Bring what a run has landed into this checkout, as uncommitted changes",
		Long: `Bring what a run has landed into this checkout, as uncommitted changes. The
checkout may have moved on. If anything would conflict, nothing is changed.`,
		Args: expects(1, 1), ValidArgsFunction: completeRun,
		RunE: c.inRepo(func(ctx context.Context, a *app.App, args []string) error {
			applied, err := a.Apply(ctx, args[0])
			if err != nil {
				return err
			}
			err = show(c.streams, applied, func(p plain.Printer, applied app.Applied) {
				for _, change := range applied.Changed {
					p.Line("  %s %s", change.Status, change.Path)
				}
				if len(applied.Conflicts) == 0 {
					p.Line("%s", applied.Summary())
				}
				if applied.Warning != "" {
					p.Line("warning: %s", applied.Warning)
				}
			})
			if err == nil && len(applied.Conflicts) > 0 {
				c.printer(c.stderr).Error(applied.Summary(), "")
				return exitFailed
			}
			return err
		}),
	}
}
