package team

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// PlanCopy is the plan in the run folder, once it has changed under the team.
const PlanCopy = "revised-plan.md"

// seen returns the plan's file as the team last knew it.
func (t *team) seen() engine.Imported {
	if t.BadFile != nil {
		return *t.BadFile
	}
	return engine.Imported{Text: t.plan.Document}
}

// takeComment finds the user's comment on approving the plan, which the approved
// text ends in and the file does not.
func (t *team) takeComment(s *engine.Scope) {
	if !t.plan.Approved || t.req.PlanFile == "" {
		return
	}
	file, plan := s.Import(t.req.PlanFile), *t.plan
	if comment, ok := strings.CutPrefix(plan.Document, file.Text); ok && file.Text != "" && comment != "" {
		t.decide("The plan is approved. Is there anything to add?", strings.TrimSpace(comment))
		plan.Document, t.plan = file.Text, &plan
	}
}

// reread takes up what the user has changed in the plan's file.
func (t *team) reread(s *engine.Scope) {
	for name := t.req.PlanFile; name != ""; {
		file := s.Import(name)
		if file == t.seen() {
			return
		}
		problem := file.Problem
		if problem == "" {
			problem = t.adopt(s, file.Text, nil)
		}
		if problem == "" {
			t.BadFile = nil
			return
		}
		if file.Missing {
			s.Say(journal.Warn, "%s is gone; the team keeps the plan as it last was", name)
		} else if s.Ask(engine.Question{About: text.Digest(file.Text, problem), Question: journal.Question{
			Kind: journal.Unreadable, Options: []string{engine.Retry, engine.Skip}, Text: prompts.Render("bad-plan", problem),
		}}).Option == engine.Retry {
			continue
		}
		t.BadFile = &file
		return
	}
}

// readable reports whether code can find the steps in the plan as it is now.
func (t *team) readable() bool {
	_, err := planfile.Read("plan.md", strings.NewReader(t.plan.Document))
	return err == nil
}

// stepsOf returns the steps of a new version of the plan, or why it cannot be used.
// A plan that code never could read keeps its steps, and gains those added.
func (t *team) stepsOf(s *engine.Scope, document string, added []addedStep) ([]planfile.Task, string) {
	type reading struct {
		Tasks   []planfile.Task
		Problem string
	}
	head := s.Head()
	r := engine.Do(s, "read-plan", func(s *engine.Scope) reading {
		read, err := planfile.Read(t.planPath(), strings.NewReader(document))
		if err == nil {
			if err := steps.Covers(read.Tasks, t.req.Implements); err != nil {
				return reading{Problem: err.Error()}
			}
			return reading{Tasks: planfile.Resolve(read.Tasks, s.Paths(head))}
		}
		if _, shapeless := errors.AsType[*planfile.Unreadable](err); !shapeless || t.readable() {
			return reading{Problem: fault.Explain(err)}
		}
		tasks := slices.Clone(t.plan.Tasks)
		for n := len(tasks) + 1; len(added) > 0; n++ {
			if id := strconv.Itoa(n); !slices.ContainsFunc(tasks, func(t planfile.Task) bool { return t.ID == id }) {
				tasks, added = append(tasks, planfile.Task{ID: id, Title: added[0].Title, Description: added[0].Description}), added[1:]
			}
		}
		return reading{Tasks: tasks}
	})
	return r.Tasks, r.Problem
}

// adopt makes a document the plan, or returns why it cannot be.
func (t *team) adopt(s *engine.Scope, document string, added []addedStep) (problem string) {
	if document == t.plan.Document && len(added) == 0 {
		return ""
	}
	plan := *t.plan
	if plan.Tasks, problem = t.stepsOf(s, document, added); problem != "" {
		return problem
	}
	plan.Document, plan.Mending = document, ""
	t.plan, t.Finished = &plan, reidentify(t.Finished, plan.Tasks)
	s.SetTasks(plan.Tasks)
	for _, task := range plan.Tasks {
		s.Mark(task.ID, t.stateOf(task))
	}
	s.Report(PlanCopy, document)
	s.Say(journal.Info, "the plan has changed: %s to build", text.Count(len(t.open()), "step"))
	for _, member := range members {
		t.tell(member, "The plan has changed. Read `plan.md` again before you go on.")
	}
	return ""
}
