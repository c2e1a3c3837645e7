package release

import (
	"cmp"
	"context"
	"maps"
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

// isPrivate reports whether a path is never committed. That depends on the
// configuration, so it is for use inside a step.
func (r *Release) isPrivate(s *engine.Scope, path string) bool {
	return glob.Match(slices.Concat(runFoldersAndPlans, s.Private()), path) || toolchain.IsEnvFile(path) || path == r.Request.PlanFile
}

// private returns the paths that differ between two commits and must not be committed:
// those that never are, and the files that the user withholds with any copies of them that
// the user has not agreed to.
func (r *Release) private(s *engine.Scope, from, to string) []string {
	paths := engine.Do(s, "private", func(*engine.Scope) []string {
		return slices.DeleteFunc(s.Changed(from, to), func(path string) bool { return !r.isPrivate(s, path) })
	})
	withheld := r.Consent.Withheld
	if len(withheld) == 0 {
		return paths
	}
	copies := engine.Git(s, "copies", from+to, func(ctx context.Context, repo *git.Repo) ([]string, error) {
		return repo.Copies(ctx, from, to, s.Base(), withheld)
	})
	return text.Union(paths, among(s.Changed(from, to), withheld), without(copies, r.Consent.Files))
}

// LeaveOut asks about all that is shipped only with the user's consent. It then takes
// off the run's branch what they refuse, with run folders, plans, copied files and
// .env, so that what is checked there is what will be shipped. It returns the head.
func (r *Release) LeaveOut(s *engine.Scope, mend steps.Mender) string {
	head := s.Head()
	unasked := r.pushedUnasked(s)
	r.askToPush(s, head, unasked)
	refused := r.askAboutProtected(s, head, cmp.Or(unasked.Commit, r.Pushed))
	public := r.line(s, head).Tip
	private := r.private(s, public, head)
	paths := text.Union(private, refused)
	if len(paths) == 0 {
		return head
	}
	if len(private) > 0 {
		s.Remark("left out, as private files: %s", text.Some(private))
	}
	r.noteLeftOut(s, public, head, private, refused)
	c := steps.Begin(s, s.NewID("leave-out"), nil)
	c.Message = steps.CommitMessage(s, "Leave out private files", "")
	c.Commit = engine.Git(s, "restore", c.Commit, func(ctx context.Context, repo *git.Repo) (string, error) {
		return s.Pin(repo.Restore(ctx, c.Commit, public, paths))
	})
	return c.Settle(s, mend).Head
}

// noteLeftOut records which of the files that are taken off head the run began with
// uncommitted. Their removal is none of the run's work: no diff may show their content,
// and apply must lose neither them nor the agents' edits to those that are only private.
func (r *Release) noteLeftOut(s *engine.Scope, public, head string, private, refused []string) {
	own := among(s.Changed(r.start(s), s.Base()), slices.Concat(private, refused))
	if len(own) == 0 {
		return
	}
	leftOutAt := map[string]string{}
	maps.Copy(leftOutAt, r.LeftOutAt)
	// A file that is left out again was written anew, by an agent that did not see the user's.
	for _, path := range without(own, slices.Concat(refused, r.LeftOut)) {
		leftOutAt[path] = head
	}
	r.LeftOutAt = leftOutAt
	r.LeftOut = text.Union(r.LeftOut, own)
	r.Origin = r.LessLeftOut(s, cmp.Or(r.Origin, s.Base()), public)
	r.Record(s)
}

// LessLeftOut returns commit with the user's files that were left out as they are in
// shipped, so that a diff between the two does not show them.
func (r *Release) LessLeftOut(s *engine.Scope, commit, shipped string) string {
	if len(r.LeftOut) == 0 {
		return commit
	}
	return engine.Git(s, "less-left-out", commit+shipped, func(ctx context.Context, repo *git.Repo) (string, error) {
		return s.Pin(repo.Restore(ctx, commit, shipped, r.LeftOut))
	})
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
