// Package plan is the workflow in which five roles study the code and argue
// until they agree on a plan, which a person then approves. It changes no code.
package plan

import (
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
)

// Options is what a plan is started with, besides its request. It is pinned.
type Options struct {
	// Out is the plan's file: absolute, or relative to the project's root.
	Out string `json:"out"`
	// Full has the whole team work, however small the change.
	Full bool `json:"full,omitempty"`
	// Implements holds the requirements of a design, each of which needs a step.
	Implements []string `json:"implements,omitempty"`
}

// DefaultOut is Options.Out unless the user gives another.
const DefaultOut = ".claude/team-plan-output/plan.md"

// Published is what the plan's file is published as.
const Published = "plan"

// ApprovedFile is the copy of the approved plan in the run folder.
const ApprovedFile = "plan.md"

// Plan returns once the user has approved a plan. Its steps are the run's tasks.
func Plan(s *engine.Scope, request string, opts Options, language string) {
	t := newTeam(s, request, opts.Out, language)
	if t.implements = opts.Implements; opts.Full || !t.isSmall() {
		t.research()
		t.discuss()
	}
	for t.write(); !t.approved(); t.write() {
		if !t.convened {
			t.research()
		}
		t.discuss()
	}
	s.SetTasks(t.tasks)
	s.Report(ApprovedFile, t.document)
	s.Say(journal.Good, "approved: %s", t.published)
	t.releaseWorkspaces()
}
