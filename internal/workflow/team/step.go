package team

import (
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/slug"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// finished is a step that is not to be built again.
type finished struct {
	ID    string            `json:"id"` // empty while the plan no longer has it
	Title string            `json:"title"`
	State journal.TaskState `json:"state"`
}

func (t *team) stateOf(task planfile.Task) journal.TaskState {
	if i := slices.IndexFunc(t.Finished, func(f finished) bool { return f.ID == task.ID }); i >= 0 {
		return t.Finished[i].State
	} else if task.Done {
		return journal.TaskDone
	}
	return journal.TaskPending
}

func (t *team) open() []planfile.Task {
	return slices.DeleteFunc(slices.Clone(t.plan.Tasks), func(task planfile.Task) bool { return t.stateOf(task) != journal.TaskPending })
}

// next returns the first open step that waits for no other, or nil.
func (t *team) next() *planfile.Task {
	open := t.open()
	for _, task := range open {
		if !slices.ContainsFunc(open, func(other planfile.Task) bool { return slices.Contains(task.BlockedBy, other.ID) }) {
			return &task
		}
	}
	return nil
}

// buildNext completes the next step, and reports false if there is none.
func (t *team) buildNext(s *engine.Scope) bool {
	step := t.next()
	if step == nil {
		return false
	}
	name := "step-" + slug.Segment(step.ID)
	t.round(s, name, func(s *engine.Scope) {
		s.Mark(step.ID, journal.TaskRunning)
		s.Say(journal.Info, "step %s: %s", step.ID, text.Line(step.Title, 0))
		t.turnTo(name, &engine.Task{ID: step.ID, Title: step.Title})
		w := t.newWork(step.Title)
		w.step, w.owed, w.awaited = step, true, len(t.open()) > 1
		if step.ID == t.plan.Mending {
			w.evidence = steps.CheckEvidence(t.plan.Failures, "before the team changed anything")
		}
		state := w.complete(s)
		step = w.step // the user may have reworded it
		t.Finished = append(t.Finished, finished{step.ID, step.Title, state})
		s.Mark(step.ID, state)
		switch state {
		case journal.TaskHeld:
			s.Say(journal.Info, "step %s is held at %s: its tests fail, and it is released with the next green step", step.ID, git.Short(t.Held[len(t.Held)-1].Commit))
		case journal.TaskDone:
			s.Say(journal.Good, "step %s is complete", step.ID)
		}
	})
	return true
}

// releaseHeld gives the held steps the state in which they have ended.
func (t *team) releaseHeld(s *engine.Scope, state journal.TaskState) {
	t.Held = nil
	for i, f := range t.Finished {
		if f.State == journal.TaskHeld {
			t.Finished[i].State = state
			s.Mark(f.ID, state)
		}
	}
}

// reidentify finds the finished steps in a plan that may have been renumbered, by
// their titles. An ID alone is not enough: a new step may have taken it.
func reidentify(steps []finished, tasks []planfile.Task) []finished {
	steps, tasks = slices.Clone(steps), slices.Clone(tasks)
	sameTitle := func(f finished, t planfile.Task) bool {
		return strings.EqualFold(text.Line(f.Title, 0), text.Line(t.Title, 0))
	}
	found := make([]bool, len(steps))
	for _, same := range []func(finished, planfile.Task) bool{
		func(f finished, t planfile.Task) bool { return f.ID == t.ID && sameTitle(f, t) },
		sameTitle,
	} {
		for i, f := range steps {
			if j := slices.IndexFunc(tasks, func(t planfile.Task) bool { return same(f, t) }); j >= 0 && !found[i] {
				steps[i].ID, steps[i].Title, found[i] = tasks[j].ID, tasks[j].Title, true
				tasks = slices.Delete(tasks, j, j+1)
			}
		}
	}
	for i := range steps {
		if !found[i] {
			steps[i].ID = ""
		}
	}
	return steps
}
