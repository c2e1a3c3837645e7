package workspace

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// KeepIgnored makes Checkout spare the ignored paths that are there now, such as
// those that a set-up has just installed, until the set-up stamp is cleared.
func (w *Workspace) KeepIgnored(ctx context.Context) error {
	ignored, err := w.ignored(ctx)
	ignored = slices.DeleteFunc(ignored, func(name string) bool { return nestsWithAny(name, w.Copied()) })
	if err == nil {
		err = w.kept.remove()
	}
	if err == nil && len(ignored) > 0 {
		err = w.kept.add(ignored...)
	}
	if err != nil {
		return fmt.Errorf("note the ignored files of workspace %s: %w", w.Name, err)
	}
	return nil
}

// dropLeftovers removes all that commit does not have, ignored or not, so that an
// earlier build cannot make a check pass. It spares the paths of kept, and folders
// with a CACHEDIR.TAG, whose tools keep them current.
func (w *Workspace) dropLeftovers(ctx context.Context, commit string, kept []string) error {
	layout, err := w.repo.Layout(ctx, commit)
	if err != nil {
		return err
	}
	// Only a real folder is entered, so that no link leads out of the workspace.
	entered := map[string]bool{}
	for _, folder := range append([]string{"."}, layout.Folders...) {
		if folder != "." && !entered[path.Dir(folder)] || !unlock(filepath.Join(w.Dir, folder)) {
			continue
		}
		entered[folder] = true
		entries, err := os.ReadDir(filepath.Join(w.Dir, folder))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			if name == ".git" || layout.Has(name) || nestsWithAny(name, kept) || keepsItselfCurrent(filepath.Join(w.Dir, name)) {
				continue
			}
			if err := removeAll(filepath.Join(w.Dir, name)); err != nil {
				return err
			}
		}
	}

	submodules, err := w.submodules(ctx, commit)
	if err != nil {
		return err
	}
	for _, s := range submodules {
		if !entered[path.Dir(s.path)] {
			continue
		}
		var keptInside []string
		for _, name := range kept {
			if inside, ok := strings.CutPrefix(name, s.path+"/"); ok {
				keptInside = append(keptInside, inside)
			}
		}
		if err := s.dropLeftovers(ctx, s.commit, keptInside); err != nil {
			return err
		}
	}
	return nil
}

// keepsItselfCurrent reports whether a folder is a tool's cache. A virtualenv may say
// that it is one, but its installer does not notice when a copied package changes.
func keepsItselfCurrent(folder string) bool {
	return exists(filepath.Join(folder, "CACHEDIR.TAG")) && !exists(filepath.Join(folder, "pyvenv.cfg"))
}

// Written returns the paths that differ from the last Checkout, ignored ones
// included, other than those that Copy brought.
func (w *Workspace) Written(ctx context.Context) ([]string, error) {
	scan, err := w.index.Scan(ctx)
	if err != nil {
		return nil, fmt.Errorf("look through workspace %s: %w", w.Name, err)
	}
	ignored, err := w.ignored(ctx)
	if err != nil {
		return nil, fmt.Errorf("look through workspace %s: %w", w.Name, err)
	}
	copied := w.Copied()
	written := slices.Concat(scan.Changed, scan.Untracked, scan.Nested, ignored)
	return slices.DeleteFunc(written, func(name string) bool { return nestsWithAny(name, copied) }), nil
}

// nestsWithAny reports whether name is one of others, lies in one, or holds one.
func nestsWithAny(name string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool {
		return strings.HasPrefix(name+"/", other+"/") || strings.HasPrefix(other, name+"/")
	})
}

// ignored returns the untracked paths that git ignores, in submodules too.
func (w *Workspace) ignored(ctx context.Context) ([]string, error) {
	ignored, err := w.index.Ignored(ctx)
	if err != nil || len(w.filled.read()) == 0 {
		return ignored, err
	}
	submodules, err := w.submodules(ctx, w.held.first())
	if err != nil {
		return nil, err
	}
	for _, s := range submodules {
		if !w.direct(s.path) || !s.Holds(s.commit) {
			continue
		}
		inside, err := s.ignored(ctx)
		if err != nil {
			return nil, err
		}
		for _, name := range inside {
			ignored = append(ignored, path.Join(s.path, name))
		}
	}
	return ignored, nil
}
