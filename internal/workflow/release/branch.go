package release

import (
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

// chooseBranch settles the branch if the user has named one, or if the delivery has one
// that may be kept. inUse says that work has gone to that one, or that the user named it.
func (r *Release) chooseBranch(inUse bool) {
	named, began := r.Options.Branch, r.Request.From.Branch
	namesAnother := named != "" && named != r.Branch
	isTrunk := r.Branch != "" && slices.Contains(r.Route.Trunks, r.Branch)
	// An earlier version chose the branch that the run began on, and has pushed nothing to it.
	isUsersUnasked := r.OwnBranch && r.continues() && !inUse && named == ""

	beganOnTopic := r.Route.Base != "" && !slices.Contains(r.Route.Trunks, began) && !strings.HasPrefix(began, "tewake/")
	// The stored steps of shipping that an earlier version began are about that branch.
	storedForBegan := !r.OwnBranch && r.Branch == "" && beganOnTopic

	switch {
	case namesAnother, isTrunk, isUsersUnasked:
		r.changeBranch(named)
	case storedForBegan:
		r.Branch = began
	}
	if named != "" {
		r.Consent.Branch = named
	}
}

// changeBranch forgets what was pushed and proposed, and keeps the commits and the user's
// decisions. With an empty name, the release gets one when it commits.
func (r *Release) changeBranch(name string) {
	r.Delivery = journal.Delivery{
		Remote: r.Remote, Branch: name, Commit: r.Commit, Merged: r.Merged, Origin: r.Origin,
		LeftOut: r.LeftOut, LeftOutAt: r.LeftOutAt, Consent: r.Consent,
	}
}

// mayMove reports whether the user has named the branch, or agreed that it be moved.
func (r *Release) mayMove() bool { return r.Branch == r.Options.Branch || r.Branch == r.Consent.Branch }

// creates reports whether the next push is to make a branch that tewake has named.
func (r *Release) creates() bool {
	return r.Pushed == "" && !r.mayMove() && !r.continues()
}

// yieldName gives the release another branch if someone else has made one of its name
// on the remote, before its first push.
func (r *Release) yieldName(s *engine.Scope) {
	if r.BranchHead == "" || !r.creates() {
		return
	}
	pushedBeforeCrash := r.Begun(s) && engine.Git(s, "own-branch", r.BranchHead, func(ctx context.Context, repo *git.Repo) (bool, error) {
		return repo.IsAncestor(ctx, r.Commit, r.BranchHead)
	})
	if pushedBeforeCrash {
		return
	}
	taken := r.Branch
	kind, _, _ := strings.Cut(taken, "/")
	r.Branch, r.BranchHead, r.Local = "", "", ""
	r.name(s, Commits{Type: kind})
	s.Say(journal.Warn, "someone else has made %s/%s; shipping on %s", r.Remote, taken, r.Branch)
}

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
		k.Commits, err = s.MaskSubjects(repo.Log(ctx, git.Span{Tip: tip, Not: []string{parent, r.BaseHead, r.BranchHead}}, 50))
		if err != nil || r.continues() && r.Pushes() {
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
	commits, files := r.unpublished(s, r.usersTips()), r.uncommittedAlong(s)
	first := r.Pushed == ""
	sent := engine.Reach(s, "push", r.Commit, func(ctx context.Context, far *remote.Remote) (bool, error) {
		if r.creates() {
			return far.Create(ctx, r.Branch, r.Commit)
		}
		return far.Send(ctx, r.Branch, r.Commit)
	})
	if !sent {
		s.Say(journal.Warn, "someone has pushed to %s meanwhile", r.Branch)
		return false
	}
	r.Pushed, r.BranchHead, r.CI = r.Commit, r.Commit, ""
	r.Record(s)
	s.Say(journal.Good, "pushed %s to %s/%s", git.Short(r.Commit), r.Remote, r.Branch)
	if len(commits) > 0 {
		s.Remark("%s of yours, not pushed before, went along: %s", text.Count(len(commits), "commit"), text.Some(namesOf(commits)))
	}
	if first && len(files) > 0 {
		s.Remark("the uncommitted files that the run began with went along: %s", text.Some(files))
	}
	return true
}

// uncommittedAlong returns the user's uncommitted files that are part of the release.
func (r *Release) uncommittedAlong(s *engine.Scope) []string {
	return without(s.Changed(r.start(s), s.Base()), r.LeftOut)
}
