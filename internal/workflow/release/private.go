package release

import (
	"context"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// What must not leave this machine.

var runFoldersAndPlans = []string{".orchestrator/[0-9][0-9][0-9][0-9]-*", ".claude_work", ".claude/team-plan-output", ".claude/plans"}

// private returns the paths that differ between two commits and are never committed.
func (r *Release) private(s *engine.Scope, from, to string) []string {
	return engine.Do(s, "private", func(*engine.Scope) []string {
		patterns := slices.Concat(runFoldersAndPlans, s.Private())
		return slices.DeleteFunc(s.Changed(from, to), func(path string) bool {
			return !glob.Match(patterns, path) && !toolchain.IsEnvFile(path) && path != r.Request.PlanFile
		})
	})
}

// LeaveOut takes run folders, plans, copied files and .env off the run's branch,
// so that what is checked there is what will be shipped. It returns the head.
func (r *Release) LeaveOut(s *engine.Scope, mend steps.Mender) string {
	head := s.Head()
	public := r.line(s, head).Tip
	paths := r.private(s, public, head)
	if len(paths) == 0 {
		return head
	}
	s.Remark("left out, as files that are never committed: %s", text.Some(paths))
	c := steps.Begin(s, s.NewID("leave-out"), nil)
	c.Message = steps.CommitMessage(s, "Leave out private files", "")
	c.Commit = engine.Git(s, "restore", c.Commit, func(ctx context.Context, repo *git.Repo) (string, error) {
		return s.Pin(repo.Restore(ctx, c.Commit, public, paths))
	})
	return c.Settle(s, mend).Head
}

// screen asks about each likely secret that a push of head would publish. It
// returns evidence if the user wants them taken out.
func (r *Release) screen(s *engine.Scope, l line, head string) []steps.Evidence {
	public := []string{r.BaseHead, r.BranchHead, r.Pushed}
	coming := s.Secrets(git.Span{Tip: l.Tip, Not: append(public, r.Commit)}, head)
	var committed []toolchain.Secret
	if r.Pushes() {
		committed = s.Secrets(git.Span{Tip: r.Commit, Not: public}, "")
	}
	return r.askAboutSecrets(s, head, committed, coming)
}

// screenMessages asks about the likely secrets that hooks have put in the messages of
// the release's commits, after screen.
func (r *Release) screenMessages(s *engine.Scope) {
	found := s.SecretsInMessages(git.Span{Tip: r.Commit, Not: []string{r.BaseHead, r.BranchHead, r.Pushed}})
	r.askAboutSecrets(s, r.Commit, found, nil)
}

// askAboutSecrets asks about those that the user has not allowed yet. Only the ones that
// are still to be committed can be taken out.
func (r *Release) askAboutSecrets(s *engine.Scope, head string, committed, coming []toolchain.Secret) []steps.Evidence {
	allowed := func(secret toolchain.Secret) bool { return slices.Contains(r.Allowed, secret.Digest) }
	view := struct{ Committed, Coming []toolchain.Secret }{slices.DeleteFunc(committed, allowed), slices.DeleteFunc(coming, allowed)}
	if len(view.Committed)+len(view.Coming) == 0 {
		return nil
	}
	q := journal.Question{Kind: journal.Secret, Options: []string{engine.Revise, engine.Approve, engine.Abort}, Text: prompts.Render("secrets", view)}
	if len(view.Coming) == 0 {
		q.Options = []string{engine.Abort, engine.Approve}
	}
	answer := s.Decide(engine.Question{Question: q, About: head}, "the push was stopped over a likely secret")
	if answer.Option == engine.Revise {
		return append([]steps.Evidence{{Gist: prompts.Render("secrets-gist", view.Coming)}}, steps.Advice(answer)...)
	}
	for _, secret := range slices.Concat(view.Committed, view.Coming) {
		r.Allowed = append(r.Allowed, secret.Digest)
	}
	return nil
}
