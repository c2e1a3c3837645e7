package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/view/plain"
)

func (c *cli) design() *cobra.Command {
	var req app.DesignRequest
	var file string
	cmd := &cobra.Command{
		Use:   "design BRIEF",
		Short: "Write requirements and a full set of design documents that agree",
		Long: `Write requirements for your approval, and then architecture, data, API, screen,
test and operations documents, in your checkout. Code checks every ID, and a gate
sends faults back to their owners. BRIEF may be "-" for standard input.`,
		Example: `  tewake design "an app for booking meeting rooms"
  tewake design --file brief.md --stack backend=Go,database=PostgreSQL`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	f := cmd.Flags()
	f.StringVar(&file, "file", "", "read the brief from a `file`")
	f.StringVar(&req.Out, "out", "", "the documents' `folder` (default docs)")
	f.StringVar(&req.Stack, "stack", "", "your `choices`, such as backend=Go,database=auto, in place of the question")
	f.StringVar(&req.Mode, "mode", "", "the `mode`: greenfield or brownfield (default: brownfield if there is code or a design)")
	f.BoolVar(&req.Dirty, "dirty", false, "include your uncommitted code")
	return c.jobCommand(cmd, func(ctx context.Context, a *app.App, args []string, opts app.Options) (_ *app.Job, err error) {
		if req.Text, err = c.readText(args, file); err != nil {
			return nil, err
		}
		return a.Design(ctx, req, opts)
	})
}

func implementsFlags(cmd *cobra.Command, im *app.Implementing) {
	cmd.Flags().StringSliceVar(&im.Implements, "implements", nil, "the `requirements` of your design documents to build, such as FR-003,FR-004")
	cmd.Flags().StringVar(&im.Docs, "docs", "", "the `folder` of those documents (default docs)")
}

func (c *cli) checkDocs() *cobra.Command {
	var format, impact string
	var matrix bool
	cmd := &cobra.Command{
		Use:   "check-docs [DIR]",
		Short: "Check a set of design documents; needs no agent and no git",
		Long: `Check a set of design documents: that every ID is defined once, that every
requirement has a test, and that nothing is missing. DIR is docs by default. The
exit code is 1 unless the gate would pass.`,
		Example: `  tewake check-docs --format github
  tewake check-docs design --impact ENT-User`,
		Args: expects(0, 1),
	}
	cmd.Flags().StringVar(&format, "format", "text", "the `format`: text, or github for annotations in GitHub Actions")
	cmd.Flags().BoolVar(&matrix, "matrix", false, "print each requirement against its screens, APIs, entities and tests")
	cmd.Flags().StringVar(&impact, "impact", "", "list what a change to this `ID` reaches")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !slices.Contains([]string{"text", "github"}, format) {
			return fault.New("--format: there is no format %q", format).Remedy("Give text or github, or use --json.")
		}
		if impacts := cmd.Flags().Changed("impact"); matrix && impacts || format != "text" && (matrix || impacts || c.json) {
			return fault.New("these flags ask for different output").Remedy("Give one of --matrix, --impact and --format; --json goes with the first two.")
		}
		dir := append(args, "docs")[0]
		set, err := app.ReadDocuments(dir)
		switch {
		case err != nil:
			return err
		case matrix:
			type document struct {
				Requirements []designdoc.Trace `json:"requirements"`
			}
			return show(c.streams, document{set.Matrix()}, func(p plain.Printer, d document) { p.Matrix(d.Requirements) })
		case cmd.Flags().Changed("impact"):
			ids := designdoc.IDs(impact)
			if len(ids) != 1 || set.Lookup(ids[0]) == nil {
				return fault.New("--impact: %s defines no ID %q", dir, impact).Remedy("Give one such as FR-001 or ENT-User.")
			}
			return show(c.streams, set.Impact(ids[0]), func(p plain.Printer, im designdoc.Impact) { p.Impact(dir, im) })
		}
		report := set.Check(func(name string) bool {
			_, err := os.Stat(filepath.Join(dir, name))
			return err == nil
		})
		draw := plain.Printer.Findings
		if format == "github" {
			draw = plain.Printer.Annotations
		}
		if err := show(c.streams, report, func(p plain.Printer, r designdoc.Report) { draw(p, dir, r) }); err != nil || report.Gate == designdoc.Pass {
			return err
		}
		return exitFailed
	}
	return cmd
}
