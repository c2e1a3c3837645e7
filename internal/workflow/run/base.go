package run

import (
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// What to do about checks that fail before the run has changed anything.
const (
	Fix      = "fix"      // make them pass, first
	Tolerate = "tolerate" // hold no task to them; verify still does
)

// OnRedOptions lists the values of Request.OnRed.
func OnRedOptions() []string { return []string{Fix, Tolerate, engine.Abort} }

// baseline is how the base did in the checks, and what the user made of it.
type baseline struct {
	failures check.Report
	choice   string
}

func checkBase(s *engine.Scope, ahead string) baseline {
	for {
		report := s.Check(engine.Checks{Commit: s.Base()})
		steps.FileChecks(s, "", report)
		s.MarkBranch(report)
		base := baseline{failures: report.Failures()}
		if report.Green() {
			return base
		}
		base.choice = s.Ask(engine.Question{Ahead: ahead, Question: journal.Question{
			Kind: journal.RedBase, Options: OnRedOptions(), Text: prompts.Render("red-base", base.failures),
		}}).Option
		switch base.choice {
		case Tolerate:
			s.MarkBranch(tolerated(base.failures))
		case engine.Abort:
			// A resumed run checks again: the cause may have been a missing tool.
			s.Abort("the checks fail before the run has changed anything")
			ahead = ""
			continue
		}
		return base
	}
}

func tolerated(failures check.Report) check.Report {
	report := slices.Clone(failures)
	for i := range report {
		report[i].State = check.Tolerated
	}
	return report
}

// mendFirst puts a task that makes the failed checks pass before all others.
func (p *plan) mendFirst(failures check.Report) {
	id := "0"
	for slices.ContainsFunc(p.tasks, func(t planfile.Task) bool { return t.ID == id }) {
		id += "0"
	}
	tasks := []planfile.Task{{
		ID: id, Title: "Make the failing checks pass",
		Description: prompts.Render("mend-base", failures), DoneWhen: "Every check passes, and none was weakened to get there.",
	}}
	for _, t := range p.tasks {
		t.BlockedBy = append([]string{id}, t.BlockedBy...)
		tasks = append(tasks, t)
	}
	p.tasks = tasks
	p.evidence = map[string][]steps.Evidence{id: steps.CheckEvidence(failures, "before the run changed anything")}
}
