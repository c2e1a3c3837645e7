package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/demo"
)

func (c *cli) demo() *cobra.Command {
	var opts app.Options
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch a run on a small sample project; needs no agent and no key",
		Long: `Make a small sample repository in a temporary folder, and run the real engine on
it. A scripted agent plays every role, so it needs only git and sh. With --agent
a real agent does the same job, at its usual cost.`,
		Args: expects(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			self, err := os.Executable()
			if err != nil {
				return err
			}
			project, err := demo.Create(ctx, []string{self, "demo", "scripted-agent"})
			if err != nil {
				return err
			}
			a, err := c.open(ctx, project)
			if err != nil {
				return err
			}
			defer a.Close() //nolint:errcheck // as in inRepo
			a.PoolDir = filepath.Join(filepath.Dir(project), "workspaces")

			intro := demo.RealIntro
			if opts.Agent = cmp.Or(opts.Agent, demo.Agent); opts.Agent == demo.Agent {
				intro = demo.ScriptedIntro
				// The script knows nothing of what the user's own tewake.yaml may ask.
				if err := os.Setenv("XDG_CONFIG_HOME", filepath.Dir(project)); err != nil {
					return err
				}
			}
			opts.Then = []string{"verify"}
			job, err := a.Run(ctx, app.RunRequest{Text: demo.Request}, opts)
			if err != nil {
				return errors.Join(err, os.RemoveAll(filepath.Dir(project)))
			}
			p := c.progress()
			p.Line("%s\n\nRequest: %s\n", intro, demo.Request)
			err = c.start(ctx, a, job)
			p.Line("\nThe sample project is kept for you to look around. After `go install ./cmd/tewake`,\nthose commands work there:\n  cd %s", project)
			return err
		},
	}
	cmd.Flags().StringVar(&opts.Agent, "agent", "", "have this real `agent` do the job: claude or codex")
	cmd.Flags().StringVar(&opts.Model, "model", "", "the `model` for every role")
	cmd.AddCommand(&cobra.Command{
		Use: "scripted-agent", Hidden: true, Args: expects(0, 0),
		RunE: func(*cobra.Command, []string) error { return demo.Play(c.stdin, c.stdout) },
	})
	return cmd
}
