package team

import (
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// maxRounds bounds each way in which work can come back before the user is asked:
// from the checks, from the review, and from CI.
const maxRounds = 3

// complete takes the work to one commit that is both reviewed and green.
func (w *work) complete(s *engine.Scope) journal.TaskState {
	w.from = s.Head()
	for w.catchUp(s); ; w.catchUp(s) {
		if w.owed || len(w.evidence) > 0 {
			if state := w.build(s); state == journal.TaskSkipped {
				return w.giveUp(s)
			} else if state == journal.TaskHeld {
				return state
			}
			w.awaited = false // what is pushed cannot be held
			w.catchUp(s)
		}
		head := w.Release.LeaveOut(s, w.mend)
		w.from = w.Release.LessLeftOut(s, w.from, head)
		var review steps.Review
		var out released
		engine.All(s,
			engine.Branch{Name: "review", Run: func(s *engine.Scope) { review = w.review(s, head) }},
			engine.Branch{Name: "release", Run: func(s *engine.Scope) { out = w.release(s, head) }},
		)
		w.confer(s)
		reviewed, green := w.weighReview(s, review, head), w.weighRelease(s, out)
		if reviewed && green {
			w.Head = head
			w.judge.Remark(s, w.title)
			if w.step != nil && len(s.Changed(w.from, head)) == 0 {
				s.Remark("step %s changed nothing. Its implementer says: %s", w.step.ID, text.Line(w.claim.Summary, 300))
			}
			return journal.TaskDone
		}
	}
}

func (w *work) giveUp(s *engine.Scope) journal.TaskState {
	if w.Head = s.Head(); len(s.Changed(w.from, w.Head)) == 0 {
		s.Remark("skipped: %s", w.title)
		return journal.TaskSkipped
	}
	w.Unfinished = true
	s.Remark("skipped, with its unfinished commits still on the branch: %s", w.title)
	w.judge.Remark(s, w.title)
	return journal.TaskSkipped
}

// work is one thing that the team takes through its cycle: a step of the plan,
// points of feedback, or only what CI and the base ask for.
type work struct {
	*team
	title  string
	step   *planfile.Task
	points []point
	// owed says that the implementer has yet to begin, and awaited that a later
	// step could make failing tests pass.
	owed, awaited bool

	from     string // the commit before it, with all that others have pushed since
	evidence []steps.Evidence
	claim    implementation // the implementer's last result
	declared []role.ExtraFile
	edited   bool // by the implementer

	judge    *steps.Judge
	approved string // the commit that the review last let through
	withBase bool   // the pull request conflicts with its base
	// How often it has come back, since it began or the user was asked.
	reviews, failures, moves int
}

func (t *team) newWork(title string) *work {
	w := &work{team: t, title: title, judge: steps.Appoint(t.Desks[reviewer.Name], reviewer)}
	w.judge.Strict = true
	return w
}

// settle has the pull request made green and mergeable, with nothing else to do.
func (t *team) settle(s *engine.Scope, conflicts bool) {
	t.turnTo("release", nil)
	w := t.newWork("Make the pull request green")
	if w.withBase = conflicts; len(t.Held) > 0 {
		w.evidence = []steps.Evidence{{Gist: prompts.Render("stranded", nil)}}
	}
	if w.complete(s) == journal.TaskSkipped {
		t.releaseHeld(s, journal.TaskSkipped)
	}
}

func (w *work) catchUp(s *engine.Scope) {
	for _, in := range w.Release.CatchUp(s, w.withBase, w.mend) {
		w.from = in.Onto(s, w.from)
		w.judge.Rebased(s.Head())
	}
	w.withBase = false
}

// ask puts a question about the work, and tells the team any comment.
func (w *work) ask(s *engine.Scope, kind journal.QuestionKind, about, text string, options ...string) string {
	q := journal.Question{Kind: kind, Options: append(options, engine.Abort), Text: text}
	if w.step != nil {
		q.Task = w.step.ID
	}
	answer := s.Decide(engine.Question{Question: q, About: about}, "stopped at: "+w.title)
	if answer.Text != "" {
		w.decide(text, answer.Option+": "+answer.Text)
	}
	if answer.Option == engine.Retry {
		w.refresh(s)
	}
	return answer.Option
}

// refresh takes up the user's edits to the plan in the middle of the work.
func (w *work) refresh(s *engine.Scope) {
	if w.reread(s); w.step == nil {
		return
	}
	open := w.open()
	i := slices.IndexFunc(open, func(t planfile.Task) bool { return t.Title == w.step.Title })
	if i < 0 {
		i = slices.IndexFunc(open, func(t planfile.Task) bool { return t.ID == w.step.ID })
	}
	if i >= 0 {
		w.step = &open[i]
		s.Mark(w.step.ID, journal.TaskRunning)
	}
}
