package workspace

import (
	"context"
	"path"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
)

// A workspace's .git is made anew at each Checkout. Once a person has been let in, it may
// hold the only copy of their stash, branch, tag or commit, so those are saved first.

// MarkVisited records that a person may work here for as long as holder has the workspace.
// Every Checkout calls KeepGitWork until one by another holder has, and so does Pool.Remove.
func (w *Workspace) MarkVisited(run, holder string) error {
	if !exists(w.home) {
		return nil
	}
	return w.visited.set(run, holder)
}

// KeepGitWork saves what only the .git of a visited workspace has in the user's
// repository, and what only that of a submodule has in their clone of the submodule. It
// reports each thing to the pool's OnKept.
func (w *Workspace) KeepGitWork(ctx context.Context) error {
	run := w.visited.first()
	if run == "" {
		return nil
	}
	err := w.keepGitWork(ctx, run, w.onKept)
	if err != nil && ctx.Err() == nil {
		return fault.New("what you did with git in the folder of `tewake open` cannot be saved: %v", err).
			Remedy("Copy what you need from %s, delete that folder, and try again.", w.Dir)
	}
	return err
}

func (w *Workspace) keepGitWork(ctx context.Context, run string, report func(git.Kept)) error {
	base := w.held.first()
	if base == "" { // a Checkout saved it all, and was cut short
		return nil
	}
	kept, err := w.repo.KeepWork(ctx, w.GitDir(), run, base)
	for _, thing := range kept {
		report(thing)
	}
	if err != nil || len(w.filled.read()) == 0 || !exists(w.Dir) {
		return err
	}
	submodules, err := w.submodules(ctx, base)
	if err != nil {
		return err
	}
	for _, s := range submodules {
		if !w.direct(s.path) || !unlock(s.Dir) {
			continue
		}
		err := s.keepGitWork(ctx, run, func(thing git.Kept) {
			thing.Submodule = path.Join(s.path, thing.Submodule)
			report(thing)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// beforeReset is KeepGitWork for a Checkout.
func (w *Workspace) beforeReset(ctx context.Context) error {
	visit := w.visited.read()
	if len(visit) != 2 {
		return nil
	}
	if err := w.KeepGitWork(ctx); err != nil {
		return err
	}
	if w.lease == (lease{visit[0], visit[1]}) { // an editor may still have the folder open
		return nil
	}
	return w.visited.remove()
}
