package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/text"
)

// The release's branch, here and on the remote.

// name gives the release a branch that nobody has, unless it has one.
func (r *Release) name(s *engine.Scope, words Commits) {
	if r.Branch != "" {
		return
	}
	number, slug, _ := strings.Cut(s.RunID(), "-")
	name := words.kind() + "/" + slug
	r.Branch = engine.Reach(s, "name", "", func(ctx context.Context, far *remote.Remote) (string, error) {
		names := []string{name, name + "-" + number}
		for n := 2; n < 100; n++ {
			names = append(names, fmt.Sprintf("%s-%s-%d", words.kind(), slug, n))
		}
		return far.FreeBranch(ctx, names...)
	})
}

// localBranch holds the commits in this repository. It is never the user's own.
func (r *Release) localBranch(s *engine.Scope) string {
	if r.continues() {
		return "tewake/" + s.RunID() + "-commits"
	}
	return r.Branch
}

// keep makes tip the release's commit. The local branch follows, for as long as
// the user has neither moved it nor checked it out.
func (r *Release) keep(s *engine.Scope, tip, parent string) {
	type kept struct {
		Local   string
		Commits []git.Entry
	}
	branch := r.localBranch(s)
	k := engine.Git(s, "keep", tip, func(ctx context.Context, repo *git.Repo) (k kept, err error) {
		k.Local = r.Local
		if k.Commits, err = repo.Log(ctx, git.Span{Tip: tip, Not: []string{parent, r.BaseHead, r.BranchHead}}, 50); err != nil || r.continues() && r.Pushes() {
			return k, err
		}
		if worktree, err := repo.CheckedOut(ctx, branch); worktree != "" || err != nil {
			return k, err
		}
		if err := repo.MoveBranch(ctx, branch, r.Local, tip, "tewake: ship "+s.RunID()); err != nil && !errors.Is(err, git.ErrMoved) {
			return k, err
		}
		if now, err := repo.Resolve(ctx, "refs/heads/"+branch); now != tip {
			return k, err
		}
		k.Local = tip
		return k, nil
	})
	for _, c := range slices.Backward(k.Commits) {
		s.Say(journal.Info, "committed %s", c)
	}
	if k.Local != tip && !r.Pushes() {
		s.Remark("the branch %s is in your hands and was left alone; the commits end at %s", branch, git.Short(tip))
	}
	r.Commit, r.Local = tip, k.Local
	r.Record(s)
}

// push reports false if someone else has pushed first.
func (r *Release) push(s *engine.Scope) bool {
	from := r.Request.From.Commit
	for _, m := range r.Merged {
		if m.Local && m.Name == r.Request.From.Branch {
			from = m.Commit
		}
	}
	if r.Pushed == "" && from != "" && r.Route.Base != "" {
		along := engine.Git(s, "along", from, func(ctx context.Context, repo *git.Repo) ([]git.Entry, error) {
			return repo.Log(ctx, git.Span{Tip: from, Not: []string{r.BaseHead, r.BranchHead}}, 1000)
		})
		var names []string
		for _, c := range along {
			names = append(names, c.String())
		}
		if len(along) > 0 {
			s.Remark("%s of yours, not pushed before, went along: %s", text.Count(len(along), "commit"), text.Some(names))
		}
		if dirty := s.Changed(cmp.Or(r.Request.From.Commit, s.Base()), s.Base()); len(dirty) > 0 {
			s.Remark("the uncommitted files that the run began with went along: %s", text.Some(dirty))
		}
	}
	if !engine.Reach(s, "push", r.Commit, func(ctx context.Context, far *remote.Remote) (bool, error) { return far.Send(ctx, r.Branch, r.Commit) }) {
		s.Say(journal.Warn, "someone has pushed to %s meanwhile", r.Branch)
		return false
	}
	r.Pushed, r.BranchHead, r.CI = r.Commit, r.Commit, ""
	r.Record(s)
	s.Say(journal.Good, "pushed %s to %s/%s", git.Short(r.Commit), r.Remote, r.Branch)
	return true
}
