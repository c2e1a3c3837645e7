package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/git"
)

// Link makes the workspace the checkout of a worktree of the user's, until
// Unlink or the next Checkout. Only one of the kind Commit may be linked.
func (w *Workspace) Link(tree git.Worktree) error {
	w.Touch()
	if err := w.Unlink(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.Dir, ".git"), tree.GitFile, 0o644)
}

// Unlink leaves the workspace with no .git.
func (w *Workspace) Unlink() error { return removeAll(filepath.Join(w.Dir, ".git")) }

// NoteHooks remembers the folder of hooks that a set-up has just installed, as
// husky does, since the next Checkout resets the configuration that names it.
func (w *Workspace) NoteHooks(ctx context.Context) error {
	folder, err := w.repo.HooksPathIn(ctx, filepath.Join(w.Dir, ".git", "config"))
	if err == nil {
		err = w.hooks.remove()
	}
	switch installed := filepath.Join(w.Dir, ".git", "hooks"); {
	case err != nil:
		return err
	case folder != "":
		return w.hooks.add(folder)
	case hasHooks(installed): // as pre-commit and lefthook do it
		return w.keepHooks(installed)
	}
	return nil
}

func (w *Workspace) keepHooks(installed string) error {
	if err := removeAll(w.keptHooks()); err != nil {
		return err
	}
	if err := os.Rename(installed, w.keptHooks()); err != nil {
		return err
	}
	return w.hooks.add(w.keptHooks())
}

func (w *Workspace) keptHooks() string { return w.Scratch + "-hooks" }

func hasHooks(folder string) bool {
	entries, _ := os.ReadDir(folder) // there may be no such folder
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !strings.HasSuffix(e.Name(), ".sample") })
}

// Hooks returns the folder of hooks for commits made here, or "" where the
// user's configuration finds it. A folder that only their checkout has is used
// from there, so that no hook is skipped for being ignored by git.
func (w *Workspace) Hooks(ctx context.Context) (string, error) {
	own, err := w.repo.HooksPath(ctx)
	switch {
	case err != nil || filepath.IsAbs(own) || strings.HasPrefix(own, "~"):
		return "", err
	case own != "" && !exists(filepath.Join(w.Dir, own)):
		return filepath.Join(w.repo.Root, own), nil
	case own == "" && w.SetupStamp() != "" && (w.hooks.first() != w.keptHooks() || !hasHooks(filepath.Join(w.repo.CommonDir, "hooks"))):
		return w.hooks.first(), nil
	}
	return "", nil
}
