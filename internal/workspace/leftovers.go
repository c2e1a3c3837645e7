package workspace

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// KeepIgnored makes DropLeftovers spare the ignored paths that are there now,
// such as those that a set-up has just installed, until the set-up stamp is cleared.
func (w *Workspace) KeepIgnored(ctx context.Context) error {
	ignored, err := w.ignored(ctx)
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

// DropLeftovers removes the ignored paths that earlier commands left, so that
// stale build output cannot make a check pass. It spares what KeepIgnored and
// Copy know of, and folders with a CACHEDIR.TAG, whose tools keep them current.
func (w *Workspace) DropLeftovers(ctx context.Context) error {
	ignored, err := w.ignored(ctx)
	if err != nil {
		return fmt.Errorf("clear workspace %s: %w", w.Name, err)
	}
	spared := slices.Concat(w.kept.read(), w.Copied())
	for _, name := range ignored {
		if exists(filepath.Join(w.Dir, name, "CACHEDIR.TAG")) {
			spared = append(spared, name)
		}
	}
	for _, name := range ignored {
		if nestsWithAny(name, spared) {
			continue
		}
		if err := removeAll(filepath.Join(w.Dir, name)); err != nil {
			return fmt.Errorf("clear workspace %s: %w", w.Name, err)
		}
	}
	return nil
}

// Written returns the paths that the next Checkout would put right, and those
// that DropLeftovers could remove.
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
