package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// submodule is a workspace within a workspace. It stands to the user's clone
// of a submodule as the outer one does to their repository, but never takes a
// snapshot, so nothing is written to that clone.
type submodule struct {
	*Workspace
	path   string // from the outer Dir
	commit string
}

// submodules returns those of commit that can be filled.
func (w *Workspace) submodules(ctx context.Context, commit string) ([]submodule, error) {
	all, err := w.repo.Submodules(ctx, commit)
	var fillable []submodule
	for _, s := range all {
		if s.Repo == nil {
			continue
		}
		if known := w.inner[s.Path]; known == nil || known.repo != s.Repo {
			w.inner[s.Path] = newWorkspace(s.Repo, w.Name, w.innerHome(s.Path), filepath.Join(w.Dir, s.Path))
		}
		fillable = append(fillable, submodule{w.inner[s.Path], s.Path, s.Commit})
	}
	return fillable, err
}

func (w *Workspace) innerHome(path string) string {
	sum := sha256.Sum256([]byte(path))
	return filepath.Join(w.innerHomes, fmt.Sprintf("%x", sum[:8]))
}

func hasPath(submodules []submodule, path string) bool {
	return slices.ContainsFunc(submodules, func(s submodule) bool { return s.path == path })
}

// fill checks out submodules, whose folders must be there.
func (w *Workspace) fill(ctx context.Context, submodules []submodule) error {
	filled := w.filled.read()
	for _, s := range submodules {
		if slices.Contains(filled, s.path) {
			continue
		}
		if err := w.filled.add(s.path); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range submodules {
		group.Go(func() error {
			s.Touch()
			if err := s.checkout(ctx, s.commit); err != nil {
				return fmt.Errorf("fill submodule %s from %s: %w", s.path, s.repo.CommonDir, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// unfill removes the submodules that were filled and are not among wanted. Git
// would leave them, and an ignore rule could then hide them for good.
func (w *Workspace) unfill(wanted []submodule) error {
	filled := w.filled.read()
	var kept []string
	for _, name := range filled {
		if hasPath(wanted, name) {
			kept = append(kept, name)
		} else if w.direct(name) {
			if err := errors.Join(removeAll(filepath.Join(w.Dir, name)), removeAll(w.innerHome(name))); err != nil {
				return err
			}
		}
	}
	if len(kept) == len(filled) {
		return nil
	}
	if err := w.filled.remove(); err != nil || len(kept) == 0 {
		return err
	}
	return w.filled.add(kept...)
}

// restore undoes what was done in submodules. It returns the paths of those
// that were edited, and the submodules that it passed over for having no folder.
func (w *Workspace) restore(ctx context.Context, submodules []submodule) (edited []string, gone []submodule, err error) {
	for _, s := range submodules {
		if !w.direct(s.path) || !unlock(s.Dir) {
			gone = append(gone, s)
			continue
		}
		nested, untouched, err := s.inspect(ctx)
		for _, name := range nested {
			edited = append(edited, path.Join(s.path, name))
		}
		if untouched {
			err = s.resetGit(ctx, s.commit) // a moved HEAD would enter the outer snapshot
		} else if err == nil || mendable(ctx, err) {
			edited = append(edited, s.path)
			err = w.fill(ctx, []submodule{s})
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return edited, gone, nil
}

// inspect restores the submodules nested in s, returns those that were edited,
// and reports whether its own files are as they were checked out.
func (s submodule) inspect(ctx context.Context) (nested []string, untouched bool, err error) {
	found, err := s.sweep(ctx, s.commit)
	if err != nil {
		return nil, false, err
	}
	nested, _, err = s.restore(ctx, found.submodules)
	if err != nil {
		return nil, false, err
	}
	nested = append(nested, found.emptied...)
	if err := s.prepareIndex(ctx, s.commit); err != nil {
		return nested, false, err
	}
	scan, err := s.index.Scan(ctx)
	if err != nil || len(found.replaced)+len(scan.Changed)+len(scan.Untracked)+len(scan.Nested) > 0 {
		return nested, false, err
	}
	err = s.noteIndex(s.commit, s.indexed.settled)
	return nested, err == nil, err
}
