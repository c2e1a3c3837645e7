package design

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

// maxCycles bounds the reviews in a row before the user decides.
const maxCycles = 3

// GateFile is the last verdict with its findings, in the run folder.
const GateFile = "gate.json"

// gate is what the reviews so far have left.
type gate struct {
	cycle, unasked int
	checked        []designdoc.Finding // by code, for the review in hand
	remarks        []reviewFinding     // the reviewer's
	sentBack       []designdoc.Finding // in the last cycle
}

// review has the reviewer add to what code finds, and computes the verdict.
func (d *design) review() designdoc.Report {
	s := d.s
	d.cycle, d.unasked, d.remarks = d.cycle+1, d.unasked+1, nil
	d.aggregate(nil)
	d.checked = d.check()
	d.skipped = slices.DeleteFunc(d.skipped, func(name string) bool { return name == designdoc.ByDesignReviewer })
	d.owe(designdoc.ByDesignReviewer, debt{Text: prompts.Render("review", d.shownAll(d.sentBack))})
	d.carryOut(reviewer)

	findings := d.check() // the user may have edited meanwhile
	for _, r := range d.remarks {
		f := designdoc.Finding{Severity: r.Severity, Rule: designdoc.Review, ID: text.Line(r.ID, 40), File: r.document(), Line: max(r.Line, 0), Text: text.Line(r.Text, 0)}
		f.Owner = designdoc.OwnerOf(f.File)
		repeats := func(g designdoc.Finding) bool {
			return g.Rule != designdoc.Review && f.ID != "" && g.ID == f.ID && g.Severity == f.Severity && (g.Owner == f.Owner || g.File == f.File)
		}
		if !slices.ContainsFunc(findings, repeats) {
			findings = append(findings, f)
		}
	}
	report := designdoc.Judge(findings)
	d.publish(report)
	for _, f := range report.Of(designdoc.P0, designdoc.P1) {
		s.Say(journal.Bad, "%s %s: %s (%s)", f.Severity, d.place(f), f.Text, f.Owner)
	}
	level := journal.Bad
	if report.Gate == designdoc.Pass {
		level = journal.Good
	}
	s.Say(level, "gate, cycle %d: %s", d.cycle, report.Summary())
	return report
}

func (d *design) check() []designdoc.Finding {
	return engine.Do(d.s, "check", func(s *engine.Scope) []designdoc.Finding {
		findings := d.set.Check(func(name string) bool { return s.Present(path.Join(d.Out, name)) }).Findings
		for _, name := range d.skipped {
			own := designdoc.OwnedBy(name)[0]
			if !own.Commentary() && !slices.ContainsFunc(findings, func(f designdoc.Finding) bool { return f.Owner == name && f.Severity != designdoc.P2 }) {
				findings = append(findings, designdoc.Finding{
					Severity: designdoc.P1, Rule: designdoc.SkippedStep, Owner: name, File: own.Path, Text: "the " + name + " was skipped, so its documents may be out of date",
				})
			}
		}
		return findings
	})
}

func (d *design) publish(report designdoc.Report) {
	part := prompts.Render("verdict-"+d.headings, report) + "\n\n" + prompts.Render("findings-"+d.headings, report.Findings)
	d.exchange(designdoc.Files{designdoc.ConsistencyCheck: designdoc.WithGenerated(d.set.Files[designdoc.ConsistencyCheck], part)})
	d.s.Report("gate/cycle-N.md", part)
	data, _ := json.MarshalIndent(report, "", "  ") // strings and numbers
	d.s.Report(GateFile, string(data))
}

func (d *design) conclude(report designdoc.Report) {
	where := path.Join(d.Out, designdoc.ConsistencyCheck)
	if report.Gate != designdoc.Pass {
		d.s.Remark("taken at your word without passing the gate: %s; see %s", report.Summary(), where)
	} else if len(report.Findings) > 0 {
		d.s.Remark("passed with %s left; see %s", text.Count(len(report.Findings), "finding"), where)
	}
	if len(d.skipped) > 0 {
		d.s.Remark("the design lacks the work of these skipped roles: %s", strings.Join(d.skipped, ", "))
	}
	if len(d.owed) > 0 {
		d.s.Remark("your last edits have not reached the documents of: %s", strings.Join(slices.Sorted(maps.Keys(d.owed)), ", "))
	}
	elsewhere := ""
	if d.Out != DefaultOut {
		elsewhere = " --docs " + git.Quote(d.Out)
	}
	d.s.Remark("the documents are in %s/, uncommitted; build from them with `tewake run --implements FR-001%s`", d.Out, elsewhere)
}

// shown returns a finding with its file's path from the project's root.
func (d *design) shown(f designdoc.Finding) designdoc.Finding {
	f.File = path.Join(d.Out, f.File)
	return f
}

func (d *design) place(f designdoc.Finding) string { return d.shown(f).Place() }

func (d *design) shownAll(findings []designdoc.Finding) (all []designdoc.Finding) {
	for _, f := range findings {
		all = append(all, d.shown(f))
	}
	return all
}
