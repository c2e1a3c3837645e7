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

func (v replanView) failed() (ids []string) {
	for _, f := range v.Failures {
		ids = append(ids, f.Task)
	}
	return ids
}

// replan returns the build that follows from feedback, failures and the user's edits.
func (b *build) replan(s *engine.Scope, in engine.Interruption[outcome]) *build {
	next := *b
	next.versions, next.byHand, next.undone = maps.Clone(b.versions), maps.Clone(b.byHand), maps.Clone(b.undone)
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
	desk := &steps.Desk{Workspace: s.Key(), Language: b.language, Decisions: slices.Clip(b.plan.Decisions)}
	for _, words := range view.Feedback {
		desk.Note("What should change?", words)
	}
	view.States = s.TaskStates()
	var result replanResult
	for {
		result = steps.Seat(desk, role.Role[replanResult](planner)).Consult(s, engine.Input[replanResult]{
			Prompt: prompts.Render("replan", view), Commit: s.Head(),
			Files: append(b.plan.Files(), engine.File{Name: "tasks.md", Text: prompts.Render("task-states", view)}),
			Accept: func(r replanResult) error {
				_, err := b.revise(planResult(r).tasks(), view.States, view.States)
				return err
			},
		}).Result
		if !b.Confirm {
			break
		}
		answer := s.Ask(engine.Question{About: planfile.Digest(planResult(result).tasks()), Question: steps.Approval(prompts.Render("approve-replan", result), true)})
		if answer.Option == engine.Reject {
			s.Release(desk.Workspace)
			b.renew(changedTasks(b.plan.Tasks, b.plan.Tasks, view.failed(), s.TaskStates()))
			return
		}
		desk.NoteComment("What should change in the plan?", answer)
		if answer.Option == engine.Approve {
			break
		}
	}
	s.Release(desk.Workspace)

	now := s.TaskStates() // tasks have gone on meanwhile
	tasks, _ := b.revise(planResult(result).tasks(), view.States, now)
	again := view.failed()
	for _, t := range result.Tasks {
		if view.States[t.ID] == journal.TaskSkipped {
			again = append(again, t.ID)
		}
	}
	changed := changedTasks(b.plan.Tasks, tasks, again, now)
	b.renew(changed)
	for _, t := range tasks {
		if _, byHand := b.byHand[t.ID]; !byHand && t.ID != b.plan.Mending && now[t.ID] != view.States[t.ID] && now[t.ID] == journal.TaskDone &&
			!slices.ContainsFunc(result.Tasks, func(kept plannedTask) bool { return kept.ID == t.ID }) {
			tooLate(s, t)
		}
	}
	b.plan.Document += "\n\n" + prompts.Render("revision", struct {
		replanView
		Result replanResult
		Tasks  []planfile.Task
	}{view, result, slices.DeleteFunc(slices.Clone(tasks), func(t planfile.Task) bool { return !slices.Contains(changed, t.ID) })})
	b.plan.Tasks, b.plan.Decisions = tasks, desk.Decisions
}

// renew has those of the tasks that have had a scope begin again in a new one.
func (b *build) renew(ids []string) {
	for _, id := range ids {
		if _, used := b.taskOf[b.scopeOf(id)]; used {
			b.versions[id]++
		}
	}
}
