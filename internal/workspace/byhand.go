package workspace

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/toolchain"
)

// A person who works in a workspace says in git's own way that an ignored file
// belongs to the work: with `git add -f`.

// IncludeStaged is Include for the ignored files that are staged in the workspace's
// own git, other than those that look private.
func (w *Workspace) IncludeStaged(ctx context.Context) error {
	staged, _, err := w.sortByStaging(ctx)
	if err != nil {
		return err
	}
	return w.Include(staged)
}

// UnstagedSource returns the other ignored files that look like source code, and
// were written after MarkStart.
func (w *Workspace) UnstagedSource(ctx context.Context) ([]string, error) {
	_, unstaged, err := w.sortByStaging(ctx)
	return unstaged, err
}

func (w *Workspace) sortByStaging(ctx context.Context) (staged, unstaged []string, err error) {
	files, err := w.IgnoredFiles(ctx)
	if err != nil || len(files) == 0 {
		return nil, nil, err
	}
	// That index may be damaged or gone, and then nothing is staged.
	inIndex, _ := w.repo.Index(w.Dir, filepath.Join(w.Dir, ".git", "index")).Paths(ctx)
	included, written := w.included.read(), w.WrittenSinceStart()
	for _, file := range files {
		_, isStaged := slices.BinarySearch(inIndex, file.Path)
		mayBeSource := file.Origin == toolchain.UnknownOrigin && written(file.Path)
		if file.Origin == toolchain.Installed || slices.Contains(included, file.Path) || !isStaged && !mayBeSource {
			continue
		}
		content := w.ReadStart(file.Path)
		switch {
		case toolchain.LooksPrivate(file.Path, content):
		case isStaged:
			staged = append(staged, file.Path)
		case toolchain.LooksWritten(file.Path, content):
			unstaged = append(unstaged, file.Path)
		}
	}
	return staged, unstaged, ctx.Err()
}
