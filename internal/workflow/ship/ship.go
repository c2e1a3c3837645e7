// Package ship is the workflow that takes what a run has landed to a pull request,
// and the one that keeps a run up with its base.
package ship

import (
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/release"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// rounds bounds how often Ship tries to commit and push before it asks.
const rounds = 5

// Ship merges in what has moved, verifies the result, and commits and pushes
// exactly those files. Then it opens or updates the pull request.
func Ship(s *engine.Scope, req release.Request) {
	p, r := begin(s, req), release.Open(s, req)
	if len(req.Unbuilt) > 0 {
		s.Remark("shipped without the tasks that have not landed, and so as a draft: %s", text.Some(req.Unbuilt))
	}
	resolve, debug := p.mender(steps.Implementer.Spec), p.mender(steps.Debugger.Spec)
	var head string
	for round := 1; ; round++ {
		r.CatchUp(s, true, resolve)
		head = p.verify(s, r.LeaveOut(s, debug))
		sent := r.Send(s, head, func(d release.Draft) release.Commits { return p.wordCommits(s, head, d) })
		if sent.Done {
			break
		}
		if round%rounds == 0 {
			answer := steps.AskToRetry(s, head, prompts.Render("cannot-ship", sent), "the work could not be shipped")
			sent.Evidence = append(sent.Evidence, steps.Advice(answer)...)
		}
		if r.Adopt(s, sent, debug); len(sent.Evidence) > 0 {
			fix := steps.Begin(s, s.NewID("fix"), nil)
			fix.Message, fix.Evidence = steps.CommitMessage(s, "Mend what kept the work from shipping", ""), sent.Evidence
			fix.Settle(s, debug)
		}
	}
	if r.Proposes() && r.Begun(s) {
		var words release.Description
		if r.Pull.Head != r.Pushed {
			words = p.wordPull(s, head, r.Describe(s, head))
		}
		r.Propose(s, words, s.Check(engine.Checks{Commit: head, Landing: true}), len(req.Unbuilt) > 0)
	}
	r.Report(s)
	s.Release(p.desk.Workspace)
}

// Outline returns the roles of Ship, with the turns that each takes.
func Outline(opts release.Options) []steps.Share {
	shares := []steps.Share{{Role: release.Committer.Spec, Least: 1, Most: rounds}, {Role: steps.Implementer.Spec, Most: 3}}
	if !opts.NoPR && !opts.NoPush {
		shares = append(shares, steps.Share{Role: release.PRCreator.Spec, Most: 1})
	}
	for _, share := range steps.VerifyOutline() {
		share.Least = 0
		shares = append(shares, share)
	}
	return shares
}

type shipping struct {
	release.Request
	desk *steps.Desk
	plan steps.Plan
}

func begin(s *engine.Scope, req release.Request) *shipping {
	return &shipping{Request: req, desk: &steps.Desk{Workspace: s.Key(), Language: req.Language}, plan: steps.Plan{Document: req.Plan}}
}

// verify returns a commit of the run's branch that has passed: head, if it had.
func (p *shipping) verify(s *engine.Scope, head string) string {
	if s.Verified(head) {
		return head
	}
	return engine.Do(s, "verify", func(s *engine.Scope) string { return steps.Verify(s, p.Text, p.Plan, p.Language) })
}

func (p *shipping) wordCommits(s *engine.Scope, head string, d release.Draft) release.Commits {
	return steps.Seat(p.desk, release.Committer).Turn(s, engine.Input[release.CommitWords]{
		Prompt: d.Prompt + "\n\n" + prompts.Render("request", p.Text), Files: slices.Concat(d.Files, p.plan.Files()), Commit: head,
	}).Result.Or(p.Title)
}

func (p *shipping) wordPull(s *engine.Scope, head string, d release.Draft) release.Description {
	words := steps.Seat(p.desk, release.PRCreator).Turn(s, engine.Input[release.PullWords]{
		Prompt: d.Prompt + "\n\n" + prompts.Render("request", p.Text), Files: slices.Concat(d.Files, p.plan.Files()), Commit: head,
	}).Result
	return words.Filled(words.Account, p.Title)
}
