package run

import (
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// What becomes of a task that cannot land.

// strand fails a task that leaves the checks red with nobody to make them pass.
func (t *task) strand() {
	t.change.Evidence = append(t.change.Evidence, steps.Evidence{Gist: prompts.Render("stranded", nil)})
	t.change.Evidence = append(t.change.Evidence, steps.CheckEvidence(t.checks, "on the task's work")...)
	t.log("its tests fail, and no later task is left to make them pass")
}

type failureView struct {
	taskView
	Cause, Folder, Diff string
}

// fail has the debugger report why the task failed, and asks the user how to go
// on. Unless that ends the task, it has new attempts.
func (t *task) fail() (end outcome, over bool) {
	s, change := t.s, t.change
	view := failureView{taskView: t.view(), Folder: s.Folder() + "/" + t.desk.Folder}
	if change.Commit != change.Stack.Base {
		view.Diff = git.Short(change.Stack.Base) + " " + git.Short(change.Commit)
	}
	diagnosis := steps.Seat(t.desk, steps.Diagnoser).Turn(s, engine.Input[role.Account]{
		Prompt: prompts.Render("diagnose", view),
		Files:  slices.Concat(steps.FilesOf(change.Evidence), []engine.File{change.Diff(), {Name: "lifecycle.md", Text: t.lifecycle()}}, t.run.plan.Files()),
		Commit: change.Commit,
	})
	view.Cause = diagnosis.Result.Summary
	t.log("failed")
	t.fileHistory()

	answer := s.Ask(engine.Question{About: change.Commit, Question: journal.Question{
		Kind: journal.TaskFailure, Task: t.ID, Options: []string{engine.Retry, engine.Skip, Replan}, Text: prompts.Render("task-failed", view),
	}})
	switch answer.Option {
	case engine.Skip:
		return t.skip(), true
	case Replan:
		return outcome{Replan: &failure{t.ID, view.Cause, answer.Text}}, true
	}
	t.desk.NoteComment("The task failed. How should it go on?", answer)
	if !diagnosis.Skipped {
		change.Evidence = append(change.Evidence, steps.Evidence{
			Gist:  prompts.Render("diagnosis-gist", view),
			Files: []engine.File{{Name: "debugger.md", Text: steps.Document(steps.Diagnoser.Name, diagnosis.Result)}},
		})
	}
	change.Rebase(s)
	return outcome{}, false
}
