package design

import (
	"slices"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
)

// rollBack hands the findings to those who must mend them. It reports false if
// the user takes the documents as they are.
func (d *design) rollBack(report designdoc.Report) bool {
	findings := report.Of(designdoc.P0, designdoc.P1)
	mendable := slices.ContainsFunc(findings, func(f designdoc.Finding) bool { return !slices.Contains(d.skipped, f.Owner) })
	if report.Gate == designdoc.RollbackP0 || d.unasked == maxCycles || !mendable {
		if !d.askToRollBack(report) {
			return false
		}
		still := d.check() // they may have mended some themselves
		findings = slices.DeleteFunc(findings, func(f designdoc.Finding) bool {
			return f.Rule != designdoc.Review && f.Rule != designdoc.SkippedStep && !slices.ContainsFunc(still, f.Same)
		})
	}

	for i, f := range findings {
		// An ID that the user has deleted, or its home has declined to define, is for whoever wrote it.
		if writer := designdoc.OwnerOf(f.File); f.Rule == designdoc.UndefinedID && writer != "" && (slices.Contains(d.dropped, f.ID) ||
			slices.ContainsFunc(d.sentBack, func(g designdoc.Finding) bool { return g.Same(f) && g.Owner == f.Owner })) {
			findings[i].Owner = writer
		}
		d.owe(findings[i].Owner, debt{fileToMend(findings[i]), prompts.Render("finding", d.shown(f))})
	}
	d.sentBack = findings
	if report.Gate == designdoc.RollbackP0 {
		why := prompts.Render("from-the-top", d.shownAll(report.Of(designdoc.P0)))
		d.owe(designdoc.ByRequirements, debt{Text: why})
		d.oweAll(requirements, why)
	}
	if len(d.owed[designdoc.ByRequirements]) > 0 {
		d.reviseRequirements()
	}
	return true
}

func fileToMend(f designdoc.Finding) string {
	switch {
	case f.Rule == designdoc.MissingDetail:
		return designdoc.DetailOf(f.ID)
	case designdoc.OwnerOf(f.File) == f.Owner:
		return f.File
	case f.Rule == designdoc.UndefinedID:
		return designdoc.KindOf(f.ID).Home()
	}
	return ""
}

func (d *design) askToRollBack(report designdoc.Report) bool {
	q := journal.Question{Kind: journal.GateFailure, Options: []string{engine.Retry, engine.Skip, engine.Abort}}
	if report.Gate == designdoc.RollbackP0 {
		q.Kind, q.Options[0] = journal.Rollback, engine.Approve
	}
	q.Text = prompts.Render(string(q.Kind), struct {
		Cycle    int
		Findings []designdoc.Finding
		Skipped  []string
	}{d.cycle, d.shownAll(report.Of(designdoc.P0, designdoc.P1)), d.skipped})
	answer := d.s.Decide(engine.Question{Question: q}, "the documents have not passed the gate")
	d.exchange(nil)
	d.comment("The documents did not pass the gate. How should it go on?", answer)
	d.aggregate(nil)
	d.unasked, d.skipped = 0, nil
	return answer.Option != engine.Skip
}
