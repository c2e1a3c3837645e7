package cli

import (
	"sync"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
)

func (c *cli) worker() *cobra.Command {
	var opts app.WorkerOptions
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Take turns and run checks for a fleet",
		Long: `Take turns and run checks for runs on other machines, with this user's agents
and logins. Whoever can start activities on the Temporal namespace and push to
the remote can run commands here. SIGTERM or Ctrl-C lets it finish what it has.`,
		Example: `  tewake worker --temporal temporal.example.com:7233 --remote git@example.com:team/app.git --jobs 6`,
		Args:    expects(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("jobs") && opts.Jobs <= 0 {
				return fault.New("--jobs is %d", opts.Jobs).Remedy("Give a number above zero, or leave the flag out.")
			}
			var printing sync.Mutex
			p := c.progress()
			err := app.Serve(cmd.Context(), opts, func(e journal.Event) {
				printing.Lock()
				defer printing.Unlock()
				p.Event(e)
			})
			if err != nil || !c.json {
				return err
			}
			return c.printJSON(struct{}{})
		},
	}
	f := cmd.Flags()
	f.StringVar(&opts.Temporal, "temporal", "", "the Temporal server's `host:port` (default: fleet.temporal of your own tewake.yaml)")
	f.StringArrayVar(&opts.Remotes, "remote", nil, "the `URL` of a git remote to serve; repeat it for more")
	f.StringArrayVar(&opts.Agents, "agent", nil, "an `agent` to serve; repeat it for more (default: all that are installed)")
	f.IntVarP(&opts.Jobs, "jobs", "j", 0, "run this `number` of turns at once (default 4)")
	return cmd
}
