package team

import (
	"fmt"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

// listen takes in what has come from outside. If wait, it stands by until
// there is something.
func (t *team) listen(s *engine.Scope, wait bool) {
	var news engine.News
	for !news.CallsForWork() {
		news = s.Receive(engine.Listening{
			Pull: t.Release.Pull.Number, Commit: t.Release.Pushed, Heard: t.Heard, Ignored: t.Ignored,
			File: t.req.PlanFile, Seen: t.seen(), Head: t.Head, Wait: wait,
		})
		var strangers []string
		for _, c := range news.Ignored {
			t.Ignored, strangers = append(t.Ignored, c.ID), text.Union(strangers, []string{c.Author})
		}
		if len(strangers) > 0 {
			s.Say(journal.Warn, "not heard: %s by %s, not known to have write access; reviews.bots names others to hear",
				text.Count(len(news.Ignored), "comment"), text.Some(strangers))
		}
		if !wait {
			break
		}
	}
	if news.FileChanged {
		t.reread(s)
	}
	if news.Conflicts {
		s.Say(journal.Warn, "the pull request conflicts with its base")
		pushed := t.Release.Pushed
		if t.settle(s, true); t.Release.Pushed == pushed {
			t.newWork("the conflict").ask(s, journal.GateFailure, pushed, prompts.Render("still-conflicts", t.Release.Route.Base), engine.Retry)
		}
	}
	if sources := t.take(news); len(sources) > 0 {
		t.handle(s, sources, wait)
	}
}

// handle has each point of the sources dealt with, and then replies to each source.
// If idle, the steps that a change of plan adds are built first.
func (t *team) handle(s *engine.Scope, sources []source, idle bool) {
	t.Feedback++
	folder := fmt.Sprintf("feedback-%d", t.Feedback)
	t.turnTo(folder, nil)
	points := t.sort(s, sources)
	answers := map[string]string{} // by point
	answerAll := func(points []point, answer string) {
		for _, p := range points {
			answers[p.ID] = answer
		}
	}

	if some := ofKind(points, changePlan); len(some) > 0 {
		t.reread(s)
		before := t.plan
		if answer := t.updatePlan(s, some); answer != "" {
			answerAll(some, answer+t.caveat(some, "no-plan", t.plan == before))
		}
		for idle && t.buildNext(s) {
			t.turnTo(folder, nil)
		}
	}
	if some := t.assess(s, ofKind(points, changeCode)); len(some) > 0 {
		w := t.newWork("Address feedback: " + text.Line(some[0].Text, 50))
		if w.points, w.owed = some, true; w.complete(s) == journal.TaskDone {
			answerAll(some, w.claim.Summary+t.caveat(some, "no-file", len(s.Changed(w.from, s.Head())) == 0))
		}
	}
	if some := ofKind(points, aboutRelease); len(some) > 0 {
		answerAll(some, t.reconsiderRelease(s, some))
		t.turnTo(folder, nil)
	}
	if some := ofKind(points, question); len(some) > 0 {
		result := t.consult(s, "answer", some)
		for _, p := range some {
			answers[p.ID] = result.on(p.ID).Text
		}
	}
	for _, from := range sources {
		t.reply(s, folder, from, points, answers)
	}
}

// caveat is what code adds to a member's answer if nothing was changed, whatever that says.
func (t *team) caveat(points []point, name string, unchanged bool) string {
	if !unchanged {
		return ""
	}
	return "\n\n" + prompts.Render(name+"-"+text.Language(points[0].Source.Body, t.req.Language), nil)
}

// reconsiderRelease has the release-manager answer points, and looks at CI afresh.
func (t *team) reconsiderRelease(s *engine.Scope, points []point) string {
	r, head := t.Release, s.Head()
	pull := r.Describe(s, head)
	words := t.manage(s, head, prompts.Render("release-points", struct {
		Points   []point
		Standing string
	}{points, prompts.Render("standing-by", r)}), pull.Files)
	if t.confer(s); r.Pull.Number != 0 {
		r.Propose(s, words.Description, t.Checks, true)
		r.CI = ""
		t.settle(s, false)
	}
	return words.Summary
}
