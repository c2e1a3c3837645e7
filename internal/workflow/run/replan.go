package run

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// Replan is the answer to a failed task that has the planner look at it again.
const Replan = "replan"

// failure is a task that the user wants planned anew.
type failure struct {
	Task    string `json:"task"`
	Cause   string `json:"cause,omitempty"`
	Comment string `json:"comment,omitempty"`
}

// replanResult is the planner's result, which here may have no tasks.
type replanResult struct {
	role.Account
	Tasks []plannedTask `json:"tasks"`
}

type replanView struct {
	Request  string
	Feedback []string
	Failures []failure
	Tasks    []planfile.Task
	States   map[string]journal.TaskState
}

// replan returns the build that follows from feedback, failures and the user's edits.
func (b *build) replan(s *engine.Scope, in engine.Interruption[outcome]) *build {
	next := *b
	next.versions, next.byHand = maps.Clone(b.versions), maps.Clone(b.byHand)
	view := replanView{Request: b.Text, Tasks: b.plan.Tasks}
	for _, name := range slices.Sorted(maps.Keys(in.Halted)) {
		view.Failures = append(view.Failures, *in.Halted[name].Replan)
	}
	var edits []journal.Message
	for _, m := range in.Feedback {
		if m.IsEdit() {
			edits = append(edits, m)
			continue
		}
		s.Say(journal.Info, "feedback: %s", text.Line(m.Text, 200))
		view.Feedback = append(view.Feedback, m.Text)
		next.plan.Decisions = append(slices.Clip(next.plan.Decisions), steps.Decision{Question: "What should change?", Answer: m.Text})
	}
	if len(view.Feedback)+len(view.Failures) > 0 {
		type revised struct {
			Plan     steps.Plan
			Versions map[string]int
		}
		r := engine.Do(s, "replan", func(s *engine.Scope) revised {
			next.consult(s, view)
			return revised{next.plan, next.versions}
		})
		next.plan, next.versions = r.Plan, r.Versions
	}
	for _, m := range edits {
		id := fmt.Sprint("edit-", m.Seq)
		next.plan.Tasks = append(slices.Clip(next.plan.Tasks), planfile.Task{ID: id, Title: "Take in the user's edits", Description: prompts.Render("by-hand", nil)})
		next.byHand[id] = m
	}
	return &next
}

// consult has the planner revise the plan of b, which no task has yet.
func (b *build) consult(s *engine.Scope, view replanView) {
	desk := &steps.Desk{Workspace: s.Key(), Language: b.language, Decisions: b.plan.Decisions}
	view.States = s.TaskStates()
	var result replanResult
	for {
		result = steps.Seat(desk, role.Role[replanResult](planner)).Consult(s, engine.Input[replanResult]{
			Prompt: prompts.Render("replan", view), Commit: s.Head(),
			Files: append(b.plan.Files(), engine.File{Name: "tasks.md", Text: prompts.Render("task-states", view)}),
			Accept: func(r replanResult) error {
				_, err := revise(b.plan, planResult(r).tasks(), view.States, view.States)
				return err
			},
		}).Result
		if !b.Confirm {
			break
		}
		answer := s.Ask(engine.Question{About: planfile.Digest(planResult(result).tasks()), Question: journal.Question{
			Kind: journal.Approval, Options: []string{engine.Approve, engine.Revise, engine.Reject}, Default: engine.Approve, Text: prompts.Render("approve-replan", result),
		}})
		if answer.Option == engine.Reject {
			s.Cancel("the plan was rejected")
		}
		if answer.Text != "" {
			desk.Decisions = append(desk.Decisions, steps.Decision{Question: "What should change in the plan?", Answer: answer.Text})
		}
		if answer.Option == engine.Approve {
			break
		}
	}
	s.Release(desk.Workspace)

	now := s.TaskStates() // tasks have gone on meanwhile
	tasks, _ := revise(b.plan, planResult(result).tasks(), view.States, now)
	changed := changedTasks(b.plan.Tasks, tasks, view.Failures, now)
	for _, t := range tasks {
		if _, used := b.taskOf[b.scopeOf(t.ID)]; used && slices.Contains(changed, t.ID) {
			b.versions[t.ID]++
		}
	}
	b.plan.Document += "\n\n" + prompts.Render("revision", struct {
		replanView
		Result replanResult
		Tasks  []planfile.Task
	}{view, result, slices.DeleteFunc(slices.Clone(tasks), func(t planfile.Task) bool { return !slices.Contains(changed, t.ID) })})
	b.plan.Tasks, b.plan.Decisions = tasks, desk.Decisions
}

// giveWayTo clears up after the tasks that next changes or drops, which have been stopped.
func (b *build) giveWayTo(s *engine.Scope, next *build) *build {
	s.SetTasks(next.plan.Tasks)
	s.Report(PlanFile, next.plan.Document)
	for _, old := range b.plan.Tasks {
		stays := slices.ContainsFunc(next.plan.Tasks, func(t planfile.Task) bool { return t.ID == old.ID })
		if !stays {
			s.Say(journal.Info, "task %s is dropped: %s", old.ID, text.Line(old.Title, 0))
		}
		if !stays || b.versions[old.ID] != next.versions[old.ID] {
			s.Drop(b.scopeOf(old.ID))
		}
	}
	for _, t := range next.plan.Tasks {
		if _, known := b.taskOf[next.scopeOf(t.ID)]; !t.Done && (!known || !slices.ContainsFunc(b.plan.Tasks, func(old planfile.Task) bool { return old.ID == t.ID })) {
			s.Mark(t.ID, journal.TaskPending)
			s.Say(journal.Info, "now %s", prompts.Render("task-line", t))
		}
	}
	return next
}
