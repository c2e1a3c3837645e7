// Package run is the workflow that takes a request to checked, reviewed code on
// a branch, with independent tasks built at the same time.
package run

import (
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// Request is what a run is started with. It is pinned in the journal.
type Request struct {
	Text string `json:"text"`
	// Tasks, if there are any, replace planning. PlanText is the document that
	// they were read from; without tasks, the planner reads it.
	Tasks    []planfile.Task `json:"tasks,omitempty"`
	PlanText string          `json:"plan_text,omitempty"`
	// Approved says that the user approved the tasks, in `tewake plan`.
	Approved bool `json:"approved,omitempty"`
	// Implements holds the requirements of a design, each of which needs a task.
	Implements []string `json:"implements,omitempty"`
	// Parallelize has the planner work out the tasks' real blockers and files.
	Parallelize bool `json:"parallelize,omitempty"`
	// Quick leaves out the refactorer and the task-manager.
	Quick bool `json:"quick,omitempty"`
	// Confirm waits for the user to approve the plan.
	Confirm bool `json:"confirm,omitempty"`
	// OnRed is the user's answer, given ahead, should the base fail its checks.
	OnRed string `json:"on_red,omitempty"`
}

// Run prepares the request's plan, and builds every task.
func Run(s *engine.Scope, req Request, language string) {
	b := &build{
		Request: req, language: language, plan: Prepare(s, req, language),
		versions: map[string]int{}, taskOf: map[string]string{}, byHand: map[string]journal.Message{}, undone: map[string][]engine.Range{},
	}
	b.all(s)
}

// Prepare plans the request while the base is checked, and gives the run its tasks.
func Prepare(s *engine.Scope, req Request, language string) (p steps.Plan) {
	var base baseline
	checking := engine.Branch{Name: "base", Run: func(s *engine.Scope) {
		base = engine.Once(s, func(s *engine.Scope) baseline { return checkBase(s, req.OnRed) })
	}}
	planning := engine.Branch{Name: "plan", Run: func(s *engine.Scope) { p = makePlan(s, req, language) }}
	if s.LacksTests(s.Base()) {
		// Planning asks for the command with which the base is then checked.
		engine.All(s, planning)
		engine.All(s, checking)
	} else {
		engine.All(s, checking, planning)
	}
	switch base.Choice {
	case Fix:
		mendFirst(&p, base.Failures)
	case Tolerate:
		s.Tolerate(base.Failures)
	}
	s.SetTasks(p.Tasks)
	return p
}
