package run

import (
	"fmt"
	"path"
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/land"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// The bounds of a task, from its start or from the user's retry.
const (
	maxAttempts = 3 // times that checks or reviews may send it back
	maxMerges   = 3 // times that the merge queue may
)

// build takes the task to its end: landed, held or skipped.
func (t *task) build() outcome {
	t.s.Mark(t.ID, journal.TaskRunning)
	for {
		for attempts, merges := maxAttempts, maxMerges; attempts > 0 && merges > 0; {
			if !t.takeEdits() && !t.implement() {
				return t.skip()
			}
			ok := t.check()
			if ok {
				t.refactor()
				ok = t.review(t.codeReviewer) && (t.run.Quick || t.review(t.taskManager))
			}
			if !ok {
				attempts--
				continue
			}
			if t.edited() {
				continue
			}
			if t.red() && t.awaited {
				return t.hold()
			}
			if t.red() {
				t.strand()
				break
			}
			if landing := t.change.Land(t.s); landing.Done {
				return t.landed(landing.Head)
			}
			t.log("came back from the merge queue")
			merges--
		}
		if end, over := t.fail(); over {
			return end
		}
	}
}

// stranded is build for a held task that has no dependent left.
func (t *task) stranded() outcome {
	t.strand()
	if end, over := t.fail(); over {
		return end
	}
	return t.build()
}

// task is one task being built.
type task struct {
	planfile.Task
	run *build
	s   *engine.Scope
	// awaited says that other tasks wait for this one, so it can be held.
	awaited bool

	desk                      *steps.Desk
	implementer               *steps.Member[steps.Implementation]
	refactorer                *steps.Member[role.Account]
	codeReviewer, taskManager *steps.Judge

	change  *steps.Change
	below   []land.Change        // the held work of its blockers
	skipped []string             // the blockers that were left out
	claim   steps.Implementation // the implementer's last result
	checks  check.Report         // on the change as it is
	history []string

	edits  []journal.Message // the user's, not taken yet
	byHand bool              // the work was last changed by the user
}

func (b *build) task(s *engine.Scope, spec planfile.Task, change *steps.Change) *task {
	desk := &steps.Desk{
		Workspace: s.Key(), Folder: folderOf(spec.ID), Language: b.language,
		Task: &engine.Task{ID: spec.ID, Title: spec.Title}, Decisions: slices.Clone(b.plan.Decisions),
	}
	if spec.ID == b.plan.Mending {
		change.Evidence = append(change.Evidence, steps.CheckEvidence(b.plan.Failures, "before the run changed anything")...)
	}
	for i, edit := range b.undone[spec.ID] {
		name := fmt.Sprintf("user-edits-%d.diff", i+1)
		change.Evidence = append(change.Evidence, steps.Evidence{Gist: prompts.Render("undone", name), Files: []engine.File{{Name: name, Diff: &edit}}})
	}
	var edits []journal.Message
	if m, ok := b.byHand[spec.ID]; ok {
		edits = append(edits, m)
	}
	return &task{
		edits: edits, Task: spec, run: b, s: s, desk: desk, change: change,
		implementer: steps.Seat(desk, steps.Implementer), refactorer: steps.Seat(desk, refactorer),
		codeReviewer: steps.Appoint(desk, steps.CodeReviewer), taskManager: steps.Appoint(desk, taskManager),
	}
}

func (t *task) hold() outcome {
	t.end(journal.TaskHeld, journal.Info, "held: its tests fail until a later task makes them pass")
	return outcome{Held: t.change.Changes(), Declared: t.change.Declared}
}

func (t *task) landed(head string) outcome {
	inherited := t.inherited()
	for _, id := range inherited {
		t.s.Mark(id, journal.TaskDone)
	}
	line := "landed; the branch is at " + git.Short(head)
	if t.change.Commit == t.change.Stack.Base && len(inherited) == 0 {
		line = "done; it changed nothing"
	}
	if t.change.Empty(t.s) {
		t.s.Remark("task %s changed nothing. Its implementer says: %s", t.ID, text.Line(t.claim.Summary, 300))
	}
	t.end(journal.TaskDone, journal.Good, line)
	return outcome{Landed: append(inherited, t.ID)}
}

func (t *task) skip() outcome {
	line := "skipped"
	if t.change.Commit != t.change.Stack.Base {
		line += "; its work is kept at " + git.Short(t.change.Commit)
	}
	t.end(journal.TaskSkipped, journal.Warn, line)
	return outcome{Held: t.below, Skipped: t.ID}
}

func (t *task) end(state journal.TaskState, level journal.Level, line string) {
	if state != journal.TaskSkipped {
		t.codeReviewer.Remark(t.s, "task "+t.ID)
		t.taskManager.Remark(t.s, "task "+t.ID)
	}
	t.s.Mark(t.ID, state)
	t.s.Say(level, "%s", line)
	t.log(line)
	t.fileHistory()
	t.s.Release(t.desk.Workspace)
}

func (t *task) log(line string) {
	t.history = append(t.history, fmt.Sprintf("Attempt %d: %s", t.desk.Attempt, line))
}

type historyView struct {
	planfile.Task
	History []string
}

func (t *task) lifecycle() string { return prompts.Render("lifecycle", historyView{t.Task, t.history}) }

func (t *task) fileHistory() {
	t.s.Report(path.Join(t.desk.Folder, taskManager.Name, "lifecycle.md"), t.lifecycle())
}
