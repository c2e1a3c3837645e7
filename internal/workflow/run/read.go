package run

import (
	"fmt"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/text"
)

// What the planner does with a plan that the user brought.

// read has the planner find the tasks in a document that code could not read.
func (p *planning) read() {
	result := p.planner.Consult(p.s, engine.Input[planResult]{Prompt: prompts.Render("read-plan", p.request), Files: p.Files(), Commit: p.s.Base(), Accept: p.covers}).Result
	p.adopt(result)
}

// parallelize has the planner work out the real blockers and files of the tasks.
// Nothing else of them changes, nor do files that the user has approved; and the
// planner cannot name a protected path on the user's behalf.
func (p *planning) parallelize() {
	open := slices.DeleteFunc(slices.Clone(p.Tasks), func(t planfile.Task) bool { return t.Done })
	if len(open) == 0 {
		return
	}
	result := p.planner.Consult(p.s, engine.Input[planResult]{
		Prompt: prompts.Render("parallelize", p.request), Commit: p.s.Base(),
		Files:  append(p.Files(), engine.File{Name: "tasks.md", Text: prompts.Render("task-list", open)}),
		Accept: func(r planResult) error { return sameTasks(open, r.tasks()) },
	}).Result
	worked := map[string]planfile.Task{}
	for _, t := range result.tasks() {
		worked[t.ID] = t
	}
	p.Tasks = slices.Clone(p.Tasks)
	for i, t := range p.Tasks {
		if t.Done {
			p.Tasks[i].BlockedBy = nil
			continue
		}
		p.Tasks[i].BlockedBy = worked[t.ID].BlockedBy
		if files := slices.DeleteFunc(worked[t.ID].Files, p.s.Protects); len(files) > 0 && !p.Approved {
			p.Tasks[i].Files = text.Union(files, slices.DeleteFunc(slices.Clone(t.Files), func(f string) bool { return !p.s.Protects(f) }))
		}
	}
}

func sameTasks(want, got []planfile.Task) error {
	left := map[string]bool{}
	for _, t := range want {
		left[t.ID] = true
	}
	for _, t := range got {
		if !left[t.ID] {
			return fmt.Errorf("tasks.md has no task %q: give its tasks, and no others", t.ID)
		}
		delete(left, t.ID)
	}
	for _, t := range want {
		if left[t.ID] {
			return fmt.Errorf("task %q of tasks.md is missing: give every one", t.ID)
		}
	}
	return nil
}
