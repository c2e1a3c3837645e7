package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
)

func (c *cli) plan() *cobra.Command {
	var req app.PlanRequest
	var release app.ReleaseOptions
	var file string
	cmd := &cobra.Command{
		Use:   "plan TASK",
		Short: "Have five roles research, argue and write a plan for your approval",
		Long: `Have five roles research the code, argue until no objection is open, and write
a plan for your approval. No code changes. Build it with --then run, or later
with "tewake run --plan RUN". TASK may be "-" for standard input.`,
		Example: `  tewake plan "move sessions to Redis"
  tewake plan --file request.md --out docs/plan.md --then run,verify`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	f := cmd.Flags()
	f.StringVar(&file, "file", "", "read the request from a `file`")
	f.StringVar(&req.Out, "out", "", "write the plan to this `file` (default .claude/team-plan-output/plan.md)")
	f.BoolVar(&req.Full, "full", false, "call the whole team, however small the change")
	f.BoolVar(&req.Dirty, "dirty", false, "include your uncommitted files")
	f.StringVar(&req.OnRed, "on-red", "", "with --then run, the `answer` if the checks fail before any change")
	implementsFlags(cmd, &req.Implementing)
	releaseFlags(cmd, &release, true)
	return c.jobCommand(cmd, func(ctx context.Context, a *app.App, args []string, opts app.Options) (_ *app.Job, err error) {
		if req.Text, err = c.readText(args, file); err != nil {
			return nil, err
		}
		opts.Release = release
		return a.Plan(ctx, req, opts)
	})
}
