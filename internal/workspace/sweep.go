package workspace

import (
	"context"
	"os"
	"path"
	"path/filepath"

	"github.com/tewake/tewake/internal/git"
)

// swept is what a sweep came across.
type swept struct {
	replaced   []string    // tracked folders that are now a file or a link
	emptied    []string    // submodules that had something in them, and cannot be filled
	submodules []submodule // those that can, which it leaves alone
}

// sweep sees to what git passes over in the folders of a commit: it unlocks
// them, removes repositories that were made in them, and empties the submodules
// that cannot be filled.
func (w *Workspace) sweep(ctx context.Context, commit string) (found swept, err error) {
	layout, err := w.repo.Layout(ctx, commit)
	if err != nil {
		return found, err
	}
	if found.submodules, err = w.submodules(ctx, commit); err != nil {
		return found, err
	}
	present := map[string]bool{".": true}
	for _, name := range layout.Folders {
		if !present[path.Dir(name)] {
			continue
		}
		folder := filepath.Join(w.Dir, name)
		if present[name] = unlock(folder); !present[name] {
			if exists(folder) {
				found.replaced = append(found.replaced, name)
			}
		} else if nested := filepath.Join(folder, ".git"); exists(nested) {
			if err := removeAll(nested); err != nil {
				return found, err
			}
		}
	}
	for _, name := range layout.Submodules {
		if folder := filepath.Join(w.Dir, name); present[path.Dir(name)] && !hasPath(found.submodules, name) && hasEntries(folder) {
			found.emptied = append(found.emptied, name)
			if err := emptyFolder(folder); err != nil {
				return found, err
			}
		}
	}
	return found, nil
}

// keepSubmodules puts back the empty folders that stand for submodules. To git
// a missing one is a deleted submodule, but tools remove empty folders freely.
func (w *Workspace) keepSubmodules(layout git.Layout) error {
	for _, name := range layout.Submodules {
		if folder := filepath.Join(w.Dir, name); w.direct(name) && !exists(folder) {
			if err := os.MkdirAll(folder, 0o755); err != nil {
				return err
			}
		}
	}
	return nil
}
