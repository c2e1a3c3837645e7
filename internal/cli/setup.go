package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/view/plain"
)

func (c *cli) initProject() *cobra.Command {
	var skills bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a commented tewake.yaml from what is detected",
		Args:  expects(0, 0),
		RunE: c.inRepo(func(ctx context.Context, a *app.App, _ []string) (err error) {
			type result struct {
				Written []string `json:"written"`
			}
			written := make([]string, 1)
			if skills {
				written, err = a.InitSkills()
			} else {
				written[0], err = a.Init(ctx)
			}
			if err != nil {
				return err
			}
			return show(c.streams, result{written}, func(p plain.Printer, r result) {
				for _, path := range r.Written {
					p.Line("Wrote %s", path)
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&skills, "skills", false, "in its place, write the skill by which Claude Code, Codex and Copilot start tewake")
	return cmd
}

func (c *cli) doctor() *cobra.Command {
	var exam app.Examination
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Look at git, the agents, the checks and the forge",
		Long: `Look at git, the configuration, the agents, the checks and the forge, and say
what keeps a run from working. No check is run, and without --probe no token is
spent.`,
		Args: expects(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			type result struct {
				Findings []app.Finding `json:"findings"`
			}
			found := app.Doctor(cmd.Context(), ".", exam)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			err := show(c.streams, result{found}, func(p plain.Printer, r result) { p.Health(r.Findings) })
			if err == nil && slices.ContainsFunc(found, func(f app.Finding) bool { return f.State == app.Problem }) {
				return exitFailed
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&exam.Probe, "probe", false, "spend one tiny turn on each agent in use, to prove its login and submit")
	cmd.Flags().StringVar(&exam.Agent, "agent", "", "take this `agent` as the one in use")
	return cmd
}
