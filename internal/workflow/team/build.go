package team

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

// build has the implementer work until its change is on the run's branch, is
// held for its failing tests, or is given up.
func (w *work) build(s *engine.Scope) journal.TaskState {
	c := steps.Begin(s, s.NewID("change"), w.Held)
	c.Evidence, w.evidence, w.owed = append(c.Evidence, w.evidence...), nil, false
	for tries := 1; ; tries++ {
		if !w.implement(s, c, w.writes(c)) {
			return journal.TaskSkipped
		}
		switch checks, ok := w.check(s, c); {
		case !ok:
		case checks.Green():
			if landing := c.Land(s); landing.Done {
				w.Checks = w.Checks.With(landing.Report)
				w.releaseHeld(s, journal.TaskDone)
				return journal.TaskDone
			}
		case w.confirmRed(s, c, checks):
			w.Held = c.Changes()
			return journal.TaskHeld
		}
		if tries%maxRounds == 0 {
			view := struct {
				Title    string
				Evidence []steps.Evidence
			}{w.title, c.Evidence}
			if w.ask(s, journal.TaskFailure, c.Commit, prompts.Render("work-failed", view), engine.Retry, engine.Skip) == engine.Skip {
				return journal.TaskSkipped
			}
		}
	}
}

func (w *work) writes(c *steps.Change) engine.Writes {
	if w.step == nil {
		return c.Scope(nil)
	}
	writes := c.Scope(w.step.Files)
	writes.Hints, writes.Approved = w.step.Hints, w.plan.Approved
	writes.Wording = w.step.Title + "\n" + w.step.Description
	for _, f := range w.declared {
		writes.Also = text.Union(writes.Also, []string{f.Path})
	}
	return writes
}

// workView is what the requests about a piece of work are made from.
type workView struct {
	Request  string
	Step     *planfile.Task
	Points   []point
	Again    bool
	Awaited  bool
	Held     bool
	Red      bool
	Disputes []dispute
	Writes   []string
	Commands []string
	Evidence []steps.Evidence
}

func (w *work) view() workView {
	return workView{Request: w.req.Text, Step: w.step, Points: w.points, Again: w.edited, Awaited: w.awaited, Held: len(w.Held) > 0, Disputes: w.claim.Disputes}
}

// implement reports false if the user gave the work up instead.
func (w *work) implement(s *engine.Scope, c *steps.Change, writes engine.Writes) bool {
	for _, desk := range w.Desks {
		desk.Attempt++
	}
	view := w.view()
	view.Writes, view.Commands, view.Evidence = writes.All(), s.Commands(c.Commit), c.Evidence
	reply, ok := w.takeTurn(s, c, writes, "implement", view)
	if ok {
		w.claim = reply
		var implemented []string
		if w.step != nil {
			implemented = steps.Implemented(*w.step, w.req.Implements)
		}
		c.Message = steps.CommitMessage(s, w.title, reply.Summary, steps.ImplementsTrailer(implemented))
	}
	return ok
}

// mend is the steps.Mender for merges, and for what else lands beside the work.
func (w *work) mend(s *engine.Scope, c *steps.Change) {
	w.takeTurn(s, c, c.Scope(nil), "mend", workView{Request: w.req.Text, Commands: s.Commands(c.Commit), Evidence: c.Evidence})
}

func (w *work) takeTurn(s *engine.Scope, c *steps.Change, writes engine.Writes, request string, view workView) (implementation, bool) {
	reply := steps.Seat(w.Desks[implementer.Name], implementer).Turn(s, engine.Input[implementation]{
		Prompt: w.heading(implementer.Name) + prompts.Render(request, view),
		Files:  slices.Concat(steps.FilesOf(c.Evidence), w.plan.Files()), Commit: c.Commit, Writes: writes,
	})
	if w.confer(s); !reply.Skipped {
		c.Take(reply.Commit, reply.Declared)
		c.NoteLosses(reply.Lost)
		w.declared, w.edited = append(w.declared, reply.Declared...), true
	}
	return reply.Result, !reply.Skipped
}

// check reports whether the change is green, or red as a step may be.
func (w *work) check(s *engine.Scope, c *steps.Change) (check.Report, bool) {
	if c.ThrownAway(s) || !c.Resolved(s) {
		return nil, false
	}
	checks := s.Check(engine.Checks{Commit: c.Commit, Since: c.Stack.Head})
	steps.FileChecks(s, w.Desks[implementer.Name].Folder, checks)
	if checks.Green() || w.claim.ExpectRed && w.awaited {
		return checks, true
	}
	c.Evidence = append(steps.CheckEvidence(checks, "on your work"), c.LossEvidence(s, checks)...)
	if w.claim.ExpectRed {
		c.Evidence = append(c.Evidence, steps.Evidence{Gist: prompts.Render("stranded", nil)})
	}
	return checks, false
}

// confirmRed has the reviewer confirm that the change only adds failing tests.
func (w *work) confirmRed(s *engine.Scope, c *steps.Change, checks check.Report) bool {
	review := w.read(s, engine.Range{From: c.Stack.Base, To: c.Commit}, checks, true)
	if w.confer(s); review.Skipped || review.Verdict == role.Approve && !review.HoldsBack() {
		return true
	}
	c.Evidence = append(steps.CheckEvidence(checks, "on your work"), review.Evidence())
	return false
}
