package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// Checkout leaves Dir with exactly the files of commit and those that it
// ignores, and with a new .git whose HEAD is commit. So it does with each
// submodule that the user has. What Copy brought is removed. Files that are
// right already keep their times, and a workspace that is beyond repair is
// built again. Beside Dir it leaves a copy of each of the project's Siblings. It
// starts no process if the workspace is known to be clean at commit.
//
// A workspace of the kind Check loses its ignored files too, except for caches
// and those of KeepIgnored.
func (w *Workspace) Checkout(ctx context.Context, commit string) error {
	if err := w.beforeReset(ctx); err != nil {
		return err
	}
	err := w.checkout(ctx, commit)
	if err == nil {
		err = errors.Join(w.placeSiblings(ctx, commit), w.emptyTemp())
	}
	if err != nil {
		w.forget()
		return fmt.Errorf("check out in workspace %s: %w", w.Name, err)
	}
	return nil
}

func (w *Workspace) checkout(ctx context.Context, commit string) error {
	// A wrong commit must not pass for a broken workspace, and cost a rebuild.
	if _, err := w.repo.Tree(ctx, commit); err != nil {
		return err
	}
	if err := w.included.remove(); err != nil {
		return err
	}
	if w.clean == commit && w.indexHolds(commit) && w.Holds(commit) {
		return errors.Join(w.removeCopies(), w.resetGit(ctx, commit))
	}
	if err := os.MkdirAll(w.home, 0o700); err != nil {
		return err
	}
	if err := errors.Join(w.held.remove(), w.left.remove()); err != nil {
		return err
	}
	if err := w.place(ctx, commit); err != nil {
		return err
	}
	if err := w.resetGit(ctx, commit); err != nil {
		return err
	}
	w.clean = commit
	return w.held.add(commit)
}

// place brings the files and the submodules to commit.
func (w *Workspace) place(ctx context.Context, commit string) error {
	if hasEntries(w.Dir) {
		if err := w.removeCopies(); err != nil || w.clean == commit && w.indexHolds(commit) {
			return err
		}
	}
	submodules, err := w.submodules(ctx, commit)
	if err != nil {
		return err
	}
	if err := w.placeFiles(ctx, commit); err != nil {
		return err
	}
	return w.fill(ctx, submodules)
}

// placeFiles tries ever more costly ways to bring the files to commit.
func (w *Workspace) placeFiles(ctx context.Context, commit string) error {
	if !hasEntries(w.Dir) {
		return w.rebuild(ctx, commit)
	}
	err := w.update(ctx, commit)
	if mendable(ctx, err) {
		unlockAll(w.Dir)
		if err = removeAll(w.indexFile); err == nil {
			err = w.update(ctx, commit)
		}
	}
	if mendable(ctx, err) {
		err = w.rebuild(ctx, commit)
	}
	return err
}

// mendable reports whether err may come from the state of the workspace.
func mendable(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() == nil && !errors.Is(err, syscall.ENOSPC)
}

func (w *Workspace) update(ctx context.Context, commit string) error {
	found, err := w.sweep(ctx, commit)
	if err != nil {
		return err
	}
	// Seen through a link, a folder that was moved away would look unchanged.
	for _, name := range found.replaced {
		if err := os.Remove(filepath.Join(w.Dir, name)); err != nil {
			return err
		}
	}
	if err := w.unfill(found.submodules); err != nil {
		return err
	}
	if w.kind == Check {
		if err := w.dropLeftovers(ctx, commit, w.kept.read()); err != nil {
			return err
		}
		return w.writeFiles(ctx, commit)
	}
	if err := w.writeFiles(ctx, commit); err != nil {
		return err
	}
	return w.index.Clean(ctx)
}

func (w *Workspace) rebuild(ctx context.Context, commit string) error {
	if err := w.discard(); err != nil {
		return err
	}
	if err := os.Mkdir(w.Dir, 0o755); err != nil {
		return err
	}
	return w.writeFiles(ctx, commit)
}

func (w *Workspace) writeFiles(ctx context.Context, commit string) error {
	if err := w.unlockIndex(); err != nil {
		return err
	}
	if err := w.index.Checkout(ctx, commit); err != nil {
		return err
	}
	return w.noteIndex(commit, false)
}

// unlockIndex removes the lock of a git that was killed. No other can be live,
// since a workspace has one holder.
func (w *Workspace) unlockIndex() error { return removeAll(w.indexFile + ".lock") }
