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
	Tolerate = "tolerate" // hold no work to the tests that fail, or to the whole check if they cannot be told apart
)

// OnRedOptions lists the values of Request.OnRed.
func OnRedOptions() []string { return []string{Fix, Tolerate, engine.Abort} }

// baseline is how the base did in the checks, and what the user made of it. It
// is stored.
type baseline struct {
	Failures check.Report `json:"failures,omitempty"`
	Choice   string       `json:"choice,omitempty"`
}

type redBaseView struct {
	Failures check.Report
	// Differences holds what may make the checks fail only in a workspace.
	Differences []string
}

func checkBase(s *engine.Scope, ahead string) baseline {
	for {
		// Until the user has chosen, mending the configuration is a way out too.
		suite := s.SuiteDigest()
		report := s.Check(engine.Checks{Commit: s.Base(), Landing: true, Suite: suite})
		steps.FileChecks(s, "", report)
		s.MarkBranch(report)
		base := baseline{Failures: report.Failures()}
		if report.Green() {
			return base
		}
		view := redBaseView{Failures: base.Failures, Differences: s.Differences(base.Failures)}
		options := OnRedOptions()
		if len(view.Differences) > 0 {
			slices.Reverse(options) // views offer the first, and that must not be fix
		}
		base.Choice = s.Ask(engine.Question{Ahead: ahead, About: suite, Question: journal.Question{
			Kind: journal.RedBase, Options: options, Text: prompts.Render("red-base", view),
		}}).Option
		switch base.Choice {
		case Tolerate:
			s.MarkBranch(report.Tolerating(report.Tolerances()))
		case engine.Abort:
			// A resumed run checks again: the cause may have been a missing tool.
			s.Abort("the checks fail before the run has changed anything")
			ahead = ""
			continue
		}
		return base
	}
}

// mendFirst puts a task that makes the failed checks pass before all others.
func mendFirst(p *steps.Plan, failures check.Report) {
	id := "0"
	for slices.ContainsFunc(p.Tasks, func(t planfile.Task) bool { return t.ID == id }) {
		id += "0"
	}
	tasks := []planfile.Task{{
		ID: id, Title: "Make the failing checks pass",
		Description: prompts.Render("mend-base", failures), DoneWhen: "Every check passes, and none was weakened to get there.",
	}}
	for _, t := range p.Tasks {
		t.BlockedBy = append([]string{id}, t.BlockedBy...)
		tasks = append(tasks, t)
	}
	p.Tasks, p.Mending, p.Failures = tasks, id, failures
}
