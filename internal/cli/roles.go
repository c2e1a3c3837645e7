package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/view/plain"
)

func (c *cli) roles() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "roles",
		Short: "List the roles with their agents, models, tools and write scopes",
		Long: `List the roles with their agents, models, tools and write scopes, as a new run
would have them.

.orchestrator/roles/NAME.md adds to a role's instructions, or replaces them if
its front matter says "replace: true". roles.NAME.file in tewake.yaml uses an
agent definition from .claude/agents or .github/agents in their place. No file
changes what a role may do.`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && slices.Contains(app.RoleNames(), args[0]) {
				return fault.New("roles does not take %q", args[0]).Remedy("Did you mean `tewake roles show %s`?", args[0])
			}
			return expects(0, 0)(cmd, args)
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: c.inRepo(func(_ context.Context, a *app.App, _ []string) error {
			roles, err := a.Roles()
			if err != nil {
				return err
			}
			return show(c.streams, roles, plain.Printer.Roles)
		}),
	}
	cmd.AddCommand(c.showRole())
	return cmd
}

func (c *cli) showRole() *cobra.Command {
	return &cobra.Command{
		Use:   "show NAME",
		Short: "Print a role's prompt as its agent gets it",
		Args:  expects(1, 1), ValidArgsFunction: completeRole,
		RunE: c.inRepo(func(_ context.Context, a *app.App, args []string) error {
			r, err := a.RolePrompt(args[0])
			if err != nil {
				return err
			}
			return show(c.streams, r, func(p plain.Printer, r app.RolePrompt) { p.Line("%s", strings.TrimSuffix(r.Prompt, "\n")) })
		}),
	}
}

func completeRole(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return app.RoleNames(), cobra.ShellCompDirectiveNoFileComp
}
