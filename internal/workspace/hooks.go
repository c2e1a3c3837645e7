package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// NoteHooks remembers the folder of hooks that a set-up has just installed, as
// husky does, since the next Checkout resets the configuration that names it.
func (w *Workspace) NoteHooks(ctx context.Context) error {
	if !unlock(w.GitDir()) { // a link there may lead to the user's own hooks
		return w.hooks.remove()
	}
	folder, err := w.repo.HooksPathIn(ctx, filepath.Join(w.GitDir(), "config"))
	if err == nil {
		err = w.hooks.remove()
	}
	switch installed := filepath.Join(w.GitDir(), "hooks"); {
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

// PrepareCommits gives the workspace a new .git in which `git commit` does what it does
// in the user's checkout, short of signing. Its HEAD is parent, and the files stay as they
// are. It returns the folder of hooks if that is outside the workspace, and otherwise "".
func (w *Workspace) PrepareCommits(ctx context.Context, parent string) (outside string, err error) {
	w.Touch()
	hooksPath, err := w.hooksPath(ctx)
	if err != nil {
		return "", err
	}
	files, err := w.repo.CommitterFiles(ctx, parent, hooksPath)
	if err != nil {
		return "", err
	}
	if err := w.writeGit(files); err != nil {
		return "", err
	}

	inGit, users := filepath.Join(w.GitDir(), "hooks"), filepath.Join(w.repo.CommonDir, "hooks")
	if w.installedHooks() == w.keptHooks() && !hasHooks(users) {
		// They go back to where they were installed, since they may be relative links.
		err = errors.Join(w.hooks.remove(), os.Rename(w.keptHooks(), inGit))
	} else {
		err = os.Symlink(users, inGit)
	}
	// What a set-up has named is not the user's word, and must not widen the sandbox.
	if filepath.IsAbs(hooksPath) && hooksPath != w.installedHooks() {
		outside = hooksPath
	}
	return outside, err
}

// installedHooks returns the folder of hooks that the set-up installed, or "".
func (w *Workspace) installedHooks() string {
	if w.SetupStamp() == "" {
		return ""
	}
	return w.hooks.first()
}

// hooksPath returns the core.hooksPath for commits made here, or "". A folder that only
// the user's checkout has is used from there, so that no hook is skipped for being
// ignored by git.
func (w *Workspace) hooksPath(ctx context.Context) (string, error) {
	own, err := w.repo.HooksPath(ctx)
	switch {
	case err != nil:
		return "", err
	case own == "" && w.installedHooks() == w.keptHooks():
		return "", nil
	case own == "":
		return w.installedHooks(), nil
	case filepath.IsAbs(own) || strings.HasPrefix(own, "~") || exists(filepath.Join(w.Dir, own)):
		return own, nil
	}
	return filepath.Join(w.repo.Root, own), nil
}

// BeginMerge makes the next commit in the workspace's .git a merge with commit.
func (w *Workspace) BeginMerge(commit string) error {
	root, err := os.OpenRoot(w.Dir) // so that no link of a hook's leads elsewhere
	if err != nil {
		return err
	}
	const name = ".git/MERGE_HEAD"
	return errors.Join(root.RemoveAll(name), root.WriteFile(name, []byte(commit+"\n"), 0o644), root.Close())
}
