package run

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/text"
)

// revise returns the tasks of a plan as the planner has given them anew. then is
// the states that it was shown. What has landed by now stays, whatever it says;
// but a task that it changed before that could be known is built again, on top.
// Nor can it drop the user's own edits, or the task that mends the base.
func (b *build) revise(given []planfile.Task, then, now map[string]journal.TaskState) (tasks []planfile.Task, err error) {
	plan, given := b.plan, slices.Clone(given)
	for i, t := range given {
		known := slices.ContainsFunc(plan.Tasks, func(old planfile.Task) bool { return old.ID == t.ID })
		if plan.Mending != "" && t.ID != plan.Mending && (!known || t.BlockedBy != nil) {
			given[i].BlockedBy = text.Union([]string{plan.Mending}, t.BlockedBy)
		}
	}
	for _, old := range plan.Tasks {
		i := slices.IndexFunc(given, func(t planfile.Task) bool { return t.ID == old.ID })
		if i < 0 {
			if _, byHand := b.byHand[old.ID]; byHand || now[old.ID] == journal.TaskDone || old.ID == plan.Mending {
				tasks = append(tasks, old)
			}
			continue
		}
		t := restated(old, given[i], then)
		if given = slices.Delete(given, i, i+1); then[old.ID] == journal.TaskDone {
			if t.Title != old.Title || t.Description != old.Description {
				return nil, fmt.Errorf("task %s has landed and cannot change: leave it out, and give the further work a task with a new ID", old.ID)
			}
			t = old
		}
		tasks = append(tasks, t)
	}
	if tasks = append(tasks, given...); len(tasks) == 0 {
		return nil, nil
	}
	for i, t := range tasks {
		if now[t.ID] == journal.TaskDone { // it may have waited for one that was skipped
			tasks[i].BlockedBy = slices.DeleteFunc(slices.Clone(t.BlockedBy), func(id string) bool {
				return !slices.ContainsFunc(tasks, func(other planfile.Task) bool { return other.ID == id })
			})
		}
	}
	return tasks, planfile.Validate(tasks)
}

// restated returns old itself unless t asks for something else. What t leaves out
// is as it was, and so are blockers that have landed.
func restated(old, t planfile.Task, states map[string]journal.TaskState) planfile.Task {
	open := func(ids []string) []string {
		return slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return states[id] == journal.TaskDone })))
	}
	next := old
	next.Title, next.Description, next.DoneWhen = cmp.Or(t.Title, old.Title), cmp.Or(t.Description, old.Description), cmp.Or(t.DoneWhen, old.DoneWhen)
	if len(t.Files) > 0 && !slices.Equal(slices.Sorted(slices.Values(t.Files)), slices.Sorted(slices.Values(old.Files))) {
		next.Files, next.New, next.Landmarks = t.Files, nil, nil
	}
	if t.BlockedBy != nil && !slices.Equal(open(t.BlockedBy), open(old.BlockedBy)) {
		next.BlockedBy = t.BlockedBy
	}
	return next
}

// changedTasks returns the IDs of the tasks that must start anew: those that are
// new, differ or are to be built again, and the unfinished ones that build on any of them.
func changedTasks(before, after []planfile.Task, again []string, states map[string]journal.TaskState) (ids []string) {
	old := map[string]planfile.Task{}
	for _, t := range before {
		old[t.ID] = t
	}
	for _, t := range slices.Concat(planfile.Waves(after)...) {
		was, landed := old[t.ID], states[t.ID] == journal.TaskDone
		if landed {
			was.BlockedBy = t.BlockedBy
		}
		if planfile.Digest([]planfile.Task{t}) != planfile.Digest([]planfile.Task{was}) ||
			slices.Contains(again, t.ID) ||
			!landed && slices.ContainsFunc(t.BlockedBy, func(id string) bool { return slices.Contains(ids, id) }) {
			ids = append(ids, t.ID)
		}
	}
	return ids
}

// giveWayTo clears up after the tasks that next changes or drops, which have been stopped.
func (b *build) giveWayTo(s *engine.Scope, next *build) *build {
	for _, old := range b.plan.Tasks {
		scope := b.scopeOf(old.ID)
		stays := slices.ContainsFunc(next.plan.Tasks, func(t planfile.Task) bool { return t.ID == old.ID })
		if stays && scope == next.scopeOf(old.ID) {
			continue
		}
		s.Drop(scope)
		if landed := len(s.Landed([]string{scope})) > 0; !landed {
			for _, m := range s.EditsOf(scope) {
				from, to := m.Edited()
				s.Remark("task %s has given way to the new plan, and your edits with it; `git diff %s %s` shows them", old.ID, git.Short(from), git.Short(to))
				next.undone[old.ID] = append(slices.Clip(next.undone[old.ID]), engine.Range{From: from, To: to})
			}
		} else if !stays {
			tooLate(s, old)
			old.Done, old.BlockedBy, stays = true, nil, true
			next.plan.Tasks = append(slices.Clip(next.plan.Tasks), old)
		}
		if !stays {
			s.Say(journal.Info, "task %s is dropped: %s", old.ID, text.Line(old.Title, 0))
		}
	}
	s.SetTasks(next.plan.Tasks)
	s.Report(PlanFile, next.plan.Document)
	for _, t := range next.plan.Tasks {
		if _, known := b.taskOf[next.scopeOf(t.ID)]; !t.Done && (!known || !slices.ContainsFunc(b.plan.Tasks, func(old planfile.Task) bool { return old.ID == t.ID })) {
			s.Mark(t.ID, journal.TaskPending)
			s.Say(journal.Info, "now %s", prompts.Render("task-line", t))
		}
	}
	return next
}

func tooLate(s *engine.Scope, t planfile.Task) {
	s.Remark("task %s landed before the new plan could drop it: %s; give feedback to have it taken out", t.ID, text.Line(t.Title, 0))
}
