package run

import (
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// What each role and the checks do with a task.

// taskView is what the requests about a task are made from.
type taskView struct {
	planfile.Task
	Request  string
	Attempt  int
	Writes   []string
	Commands []string
	Evidence []steps.Evidence
	Held     []string // the tasks whose failing tests are in the checkout
	Skipped  []string
	Awaited  bool
	Claim    steps.Implementation
	Red      bool
}

func (t *task) view() taskView {
	return taskView{
		Task: t.Task, Request: t.run.Text, Attempt: t.desk.Attempt, Evidence: t.change.Evidence,
		Held: t.inherited(), Skipped: t.skipped, Awaited: t.awaited, Claim: t.claim, Red: t.red(),
	}
}

// inherited returns the held tasks that would land with this one.
func (t *task) inherited() []string {
	ids := carriedBy(t.change.Changes())
	for _, c := range t.change.Stack.Below {
		ids = append(ids, c.ID)
	}
	for i, id := range ids {
		ids[i] = t.run.taskOf[id]
	}
	return ids
}

// edited reports whether the user has changed the task's files by hand.
func (t *task) edited() bool {
	t.edits = append(t.edits, t.s.Edits()...)
	return len(t.edits) > 0
}

// takeEdits makes those edits an attempt, in place of the implementer's.
func (t *task) takeEdits() bool {
	if t.byHand = t.edited(); !t.byHand {
		return false
	}
	t.desk.Attempt++
	t.change.Take(t.change.Commit, nil)
	for _, m := range t.edits {
		from, to := m.Edited()
		t.change.Apply(t.s, engine.Range{From: from, To: to})
		t.s.Say(journal.Info, "taking your edits to %s", text.Some(t.s.Changed(from, to)))
	}
	t.edits, t.claim.ExpectRed, t.claim.Report = nil, false, prompts.Render("by-hand", nil)
	t.describe()
	t.log("edited by the user")
	return true
}

func (t *task) describe() {
	t.change.Message = steps.CommitMessage(t.s, t.Title, t.claim.Summary, "Tewake-Task: "+t.ID,
		steps.ImplementsTrailer(steps.Implemented(t.Task, t.run.plan.Implements)))
}

// implement reports false if the user gave the task up instead.
func (t *task) implement() bool {
	t.desk.Attempt++
	view := t.view()
	writes := t.change.Scope(t.Files)
	writes.Hints, writes.Approved = t.Hints, t.run.plan.Approved
	writes.Wording = t.Title + "\n" + t.Description
	if t.run.Quick { // the task is the whole request, and its title only the start of that
		writes.Wording = t.run.Text
	}
	view.Writes, view.Commands = writes.All(), t.s.Commands(t.change.Commit)
	reply := t.implementer.Turn(t.s, engine.Input[steps.Implementation]{
		Prompt: prompts.Render("implement", view),
		Files:  slices.Concat(steps.FilesOf(view.Evidence), t.run.plan.Files()),
		Commit: t.change.Commit,
		Writes: writes,
	})
	if reply.Skipped {
		return false
	}
	t.claim = reply.Result
	t.change.Take(reply.Commit, reply.Declared)
	t.change.NoteLosses(reply.Lost)
	t.describe()
	t.log("implementer: " + t.claim.Summary)
	return true
}

// check reports whether the change may go on to its reviews.
func (t *task) check() bool {
	if t.change.ThrownAway(t.s) {
		t.log("none of its work can land")
		return false
	}
	if !t.change.Resolved(t.s) {
		t.log("conflict markers were left")
		return false
	}
	t.checks = t.runChecks(t.change.Commit)
	if !t.checks.Green() {
		t.log("failed " + text.Some(t.checks.Failures().Names()))
	}
	if t.checks.Green() || t.red() {
		return true
	}
	t.change.Evidence = steps.CheckEvidence(t.checks, "on the task's work")
	t.change.Evidence = append(t.change.Evidence, t.change.LossEvidence(t.s, t.checks)...)
	return false
}

func (t *task) runChecks(commit string) check.Report {
	checks := engine.Checks{Commit: commit, Since: t.change.Stack.Head}
	if t.ID == t.run.plan.Mending {
		checks = engine.Checks{Commit: commit, Landing: true}
	}
	report := t.s.Check(checks)
	steps.FileChecks(t.s, t.desk.Folder, report)
	return report
}

// red reports whether the checks fail as the implementer said they would.
func (t *task) red() bool { return t.claim.ExpectRed && !t.checks.Green() }

// refactor keeps the refactorer's change if the checks still pass with it. With
// failing checks nothing could show that it keeps behaviour.
func (t *task) refactor() {
	view := t.view()
	if t.run.Quick || t.byHand {
		return
	}
	if view.Writes = t.s.Changed(t.change.Stack.Base, t.change.Commit); view.Red || len(view.Writes) == 0 {
		return
	}
	view.Commands = t.s.Commands(t.change.Commit)
	reply := t.refactorer.Turn(t.s, engine.Input[role.Account]{
		Prompt: prompts.Render("refactor", view), Files: append(t.run.plan.Files(), t.change.Diff()),
		Commit: t.change.Commit, Writes: engine.Writes{Also: view.Writes},
	})
	if reply.Commit == t.change.Commit {
		return
	}
	if report := t.runChecks(reply.Commit); report.Green() {
		t.change.Commit, t.checks = reply.Commit, report
		t.log("refactorer: " + reply.Result.Summary)
	} else {
		t.s.Say(journal.Warn, "the refactorer's change broke the checks, and was dropped")
		t.log("the refactorer's change was dropped")
	}
}

// review reports whether j lets the change go on.
func (t *task) review(j *steps.Judge) bool {
	review := t.change.Review(t.s, j, steps.Submission{
		Purpose: prompts.Render("judge-task", t.view()), Checks: t.checks,
		Files: append(t.run.plan.Files(), t.claim.File()),
	})
	if review.Skipped {
		return true
	}
	t.log(review.Judge + ": " + string(review.Verdict) + ": " + review.Summary)
	unconfirmed := t.red() && j == t.codeReviewer && review.Verdict != role.Approve
	if unconfirmed && !review.HoldsBack() {
		t.change.Evidence = append(t.change.Evidence, review.Evidence())
	}
	if t.red() && len(t.change.Evidence) > 0 {
		t.change.Evidence = append(t.change.Evidence, steps.CheckEvidence(t.checks, "on the task's work")...)
	}
	return len(t.change.Evidence) == 0
}
