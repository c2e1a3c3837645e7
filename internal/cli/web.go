package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/view/plain"
	"github.com/tewake/tewake/internal/view/web"
)

func (c *cli) ui() *cobra.Command {
	var port int
	cmd := &cobra.Command{
		Use:   "ui [RUN]",
		Short: "See and steer runs in a browser",
		Long: `Serve the web view on this machine's loopback address until Ctrl-C, and print its
address. The token in the address is all that it takes to answer for you, so keep
it to yourself. With RUN, the address is that run's page.`,
		Args: expects(0, 1), ValidArgsFunction: completeRun,
		RunE: c.inRepo(func(ctx context.Context, a *app.App, args []string) (err error) {
			var first status.Run
			if len(args) > 0 {
				if first, err = a.Status(args[0]); err != nil {
					return err
				}
			}
			server, err := web.Listen(a, port, resumeDetached)
			if err != nil {
				return err
			}
			type address struct {
				URL string `json:"url"`
			}
			if err := show(c.streams, address{server.URL(first.Number)}, func(p plain.Printer, at address) {
				p.Line("%s\nOpen it in a browser, and keep it to yourself. Ctrl-C ends the view, and no run.", at.URL)
			}); err != nil {
				return err
			}
			return server.Serve(ctx)
		}),
	}
	cmd.Flags().IntVar(&port, "port", 0, "listen on this `port` (default: a free one)")
	return cmd
}

func (c *cli) report() *cobra.Command {
	return &cobra.Command{
		Use:   "report RUN",
		Short: "Write a run as one HTML file, to pass around",
		Args:  expects(1, 1), ValidArgsFunction: completeRun,
		RunE: c.inRepo(func(ctx context.Context, a *app.App, args []string) error {
			path, err := web.Report(ctx, a, args[0])
			if err != nil {
				return err
			}
			type file struct {
				Path string `json:"path"`
			}
			return show(c.streams, file{path}, func(p plain.Printer, f file) { p.Line("%s", f.Path) })
		}),
	}
}
