package workspace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/toolchain"
)

// ErrGone means that the workspace's folder was deleted, or wholly emptied,
// after its last Checkout. The next Checkout builds it again.
var ErrGone = errors.New("the workspace was deleted")

// largeIndex is the size in bytes, about 700 files, from which reading files
// again costs more than a process that spares it.
const largeIndex = 64 << 10

// Snapshot is the state of a workspace, as a commit.
type Snapshot struct {
	// Commit is a child of the checked-out commit, or that commit itself if
	// nothing changed.
	Commit  string
	Changes []git.Change
	// Dropped names the submodules in which something was written. It is in no
	// commit, and has been undone.
	Dropped []string
	// Private names the new files that are left out because they hold credentials.
	Private []string
}

// Snapshot commits the files as they are on disk, whatever was done with git
// meanwhile. It leaves out those that Copy brought, new private ones, and ignored ones
// that Include did not name. A nested repository loses its .git and counts as plain files. The
// commit is durable but not pinned. Until the next Checkout, further snapshots
// have the same parent.
func (w *Workspace) Snapshot(ctx context.Context, message string) (Snapshot, error) {
	if len(w.filled.read()) > 0 { // a snapshot resets the .git of each submodule
		if err := w.KeepGitWork(ctx); err != nil {
			return Snapshot{}, err
		}
	}
	snapshot, err := w.snapshot(ctx, message)
	if err != nil {
		w.forget()
		return Snapshot{}, fmt.Errorf("snapshot workspace %s: %w", w.Name, err)
	}
	w.clean = snapshot.Commit
	if len(snapshot.Private) > 0 { // the next Checkout must remove them
		w.Touch()
	}
	return snapshot, nil
}

func (w *Workspace) snapshot(ctx context.Context, message string) (Snapshot, error) {
	parent := w.held.first()
	if parent == "" || !unlock(w.Dir) {
		return Snapshot{}, ErrGone
	}
	layout, err := w.repo.Layout(ctx, parent)
	if err != nil {
		return Snapshot{}, err
	}
	if !layout.Empty() && !hasEntries(w.Dir) {
		return Snapshot{}, ErrGone
	}
	found, err := w.sweep(ctx, parent)
	if err != nil {
		return Snapshot{}, err
	}
	edited, gone, err := w.restore(ctx, found.submodules)
	if err != nil {
		return Snapshot{}, err
	}

	tree, private, err := w.stage(ctx, parent, layout)
	if mendable(ctx, err) {
		unlockAll(w.Dir)
		if err = removeAll(w.indexFile); err == nil {
			tree, private, err = w.stage(ctx, parent, layout)
		}
	}
	if err != nil {
		return Snapshot{}, err
	}
	// Those that were not removed on purpose have their folders back by now.
	emptied, _, err := w.restore(ctx, gone)
	if err != nil {
		return Snapshot{}, err
	}
	commit, err := w.repo.Extend(ctx, parent, tree, message)
	if err != nil {
		return Snapshot{}, err
	}
	if err := w.noteIndex(commit, w.indexed.settled && commit == parent); err != nil {
		return Snapshot{}, err
	}
	changes, err := w.repo.Changes(ctx, parent, commit)
	return Snapshot{Commit: commit, Changes: changes, Dropped: slices.Concat(found.emptied, edited, emptied), Private: private}, err
}

// stage returns the tree of the files on disk, and the private files that it lacks.
func (w *Workspace) stage(ctx context.Context, parent string, layout git.Layout) (tree string, private []string, err error) {
	if err := w.prepareIndex(ctx, parent); err != nil {
		return "", nil, err
	}
	scan, err := w.scan(ctx)
	if err != nil {
		return "", nil, err
	}
	copied := w.copied.read()
	copies := slices.DeleteFunc(slices.Clone(scan.Untracked), func(name string) bool { return !slices.Contains(copied, name) })
	private = slices.DeleteFunc(slices.Clone(scan.Untracked), func(name string) bool { return !w.isPrivate(name) || slices.Contains(copies, name) })
	leftOut := slices.Concat(copies, private)
	included := w.includedFiles()
	if len(scan.Changed) == 0 && len(scan.Untracked) == len(leftOut) && len(included) == 0 {
		tree, err = w.repo.Tree(ctx, parent)
		return tree, private, err
	}
	if err := w.index.Add(ctx, included); err != nil {
		return "", nil, err
	}
	if !slices.Contains(scan.Changed, ".gitmodules") {
		if err := w.keepSubmodules(layout); err != nil {
			return "", nil, err
		}
	}
	tree, err = w.index.Stage(ctx, leftOut)
	return tree, private, err
}

// isPrivate reports whether a new file is one for a developer's own credentials. A
// name such as test.key is not enough, since a project may need a made-up one.
func (w *Workspace) isPrivate(name string) bool {
	return toolchain.IsEnvFile(name) || toolchain.NamedPrivate(name) && w.masker.Finds(string(w.ReadStart(name)))
}

// prepareIndex leaves the private index at parent.
func (w *Workspace) prepareIndex(ctx context.Context, parent string) error {
	if err := w.unlockIndex(); err != nil {
		return err
	}
	if !w.indexHolds(parent) {
		w.indexed = indexState{}
		return w.index.Reset(ctx, parent)
	}
	if file := w.indexed.file; !w.indexed.settled && file.Size() >= largeIndex && time.Now().Unix() > file.ModTime().Unix() {
		w.indexed.settled = true
		return w.index.Refresh(ctx)
	}
	return nil
}

// scan compares the files with the index once no nested repository hides any.
func (w *Workspace) scan(ctx context.Context) (git.Scan, error) {
	for {
		scan, err := w.index.Scan(ctx)
		if err != nil {
			return scan, err
		}
		uncovered := false
		// A repository in the place of a tracked file shows only as a change.
		for _, name := range slices.Concat(scan.Nested, scan.Changed) {
			if nested := name + "/.git"; exists(filepath.Join(w.Dir, nested)) && w.direct(nested) {
				if err := removeAll(filepath.Join(w.Dir, nested)); err != nil {
					return scan, err
				}
				uncovered = true
			}
		}
		if !uncovered {
			return scan, nil
		}
	}
}
