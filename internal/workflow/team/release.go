package team

import (
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/workflow/release"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// released is how far a commit came on its way to green CI.
type released struct {
	release.Sent
	ci remote.CI // zero if there was none to wait for
}

// release commits and pushes head, keeps the draft pull request current, and waits
// for CI on exactly what was pushed. Of the members only the release-manager works.
func (w *work) release(s *engine.Scope, head string) (out released) {
	r, before := w.Release, w.Release.Pushed
	out.Sent = r.Send(s, head, func(d release.Draft) release.Commits { return w.word(s, head, d) })
	if !out.Done || !r.Begun(s) || r.CI.Settled() {
		return out
	}
	if !r.Proposes() {
		r.CI = journal.CINone
		r.Record(s)
		return out
	}
	if r.Pushed != before || r.Pull.Number == 0 {
		r.Propose(s, w.Words, w.Checks, true)
		w.Words = release.Description{}
	}
	if out.ci = w.awaitCI(s); len(out.ci.Failed) > 0 {
		out.Evidence = w.readFailures(s, head, out.ci.Failed)
	}
	return out
}

func (w *work) word(s *engine.Scope, head string, commits release.Draft) release.Commits {
	pull := release.Draft{Prompt: "There is no pull request to word."}
	if w.Release.Proposes() {
		pull = w.Release.Describe(s, head)
	}
	files := append(slices.Concat(commits.Files, pull.Files), w.claim.File())
	words := w.manage(s, head, pull.Prompt+"\n\n"+commits.Prompt+"\n\n"+prompts.Render("purpose", w.view()), files)
	if w.Words = words.Description; w.Release.Pull.Number == 0 {
		w.Words = words.Filled(words.Account, w.req.Title)
	}
	return words.Or(w.title)
}

// manage has the release-manager take a turn. Its messages are routed at once,
// since whom it may write to depends on how CI stands now.
func (t *team) manage(s *engine.Scope, head, request string, files []engine.File) release.Words {
	reply := steps.Seat(t.Desks[releaseManager.Name], releaseManager).Turn(s, engine.Input[release.Words]{
		Prompt: t.heading(releaseManager.Name) + request, Files: slices.Concat(files, t.plan.Files()), Commit: head,
	})
	t.route(s, releaseManager.Name, t.ciFails())
	return reply.Result
}

// weighRelease reports whether the commit is pushed and CI holds nothing back.
func (w *work) weighRelease(s *engine.Scope, out released) bool {
	r := w.Release
	r.Adopt(s, out.Sent, w.mend)
	switch {
	case len(out.Evidence) > 0:
		options := []string{engine.Retry}
		if out.Done {
			options = append(options, engine.Skip)
		}
		if w.failures++; w.failures%maxRounds == 0 && w.ask(s, journal.GateFailure, r.Commit, prompts.Render("release-failed", out.Sent), options...) == engine.Skip {
			return w.letGo(s)
		}
		w.evidence = append(w.evidence, out.Evidence...)
	case out.ci.End == remote.TimedOut:
		if w.ask(s, journal.SlowCI, r.Pushed, prompts.Render("ci-slow", out.ci), engine.Retry, engine.Skip) == engine.Skip {
			return w.letGo(s)
		}
	case !out.Done || out.ci.End == remote.Conflict || out.ci.End == remote.Superseded:
		if w.withBase = out.ci.End == remote.Conflict; w.withBase {
			s.Say(journal.Warn, "the pull request conflicts with %s", r.Route.Base)
		}
		if w.moves++; w.moves%(2*maxRounds) == 0 {
			w.ask(s, journal.GateFailure, r.Commit, prompts.Render("keeps-moving", nil), engine.Retry)
		}
	default:
		return true
	}
	return false
}

func (w *work) letGo(s *engine.Scope) bool {
	w.Release.CI = journal.CITolerated
	w.Release.Record(s)
	s.Remark("%s: went on without green CI on %s, at your word", w.title, git.Short(w.Release.Pushed))
	return true
}
