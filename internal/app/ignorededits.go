package app

import (
	"context"
	"errors"
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workspace"
)

// ignoredEdits returns the likely source files that were written in a visited
// workspace and are not among its edits, because git ignores them.
func (a *App) ignoredEdits(ctx context.Context, v visited) ([]string, error) {
	pool, err := a.pool()
	if err != nil {
		return nil, err
	}
	names, err := pool.Open(v.Workspace).UnstagedSource(ctx)
	if errors.Is(err, workspace.ErrGone) {
		return nil, nil
	}
	return names, err
}

// warnOfIgnoredEdits tells the user of such files, and how to have them taken.
func (a *App) warnOfIgnoredEdits(ctx context.Context, v visited) error {
	names, err := a.ignoredEdits(ctx, v)
	if len(names) > 0 {
		warning := "git ignores these files in the workspace that you opened, so they are not taken: " + text.Some(names) +
			"; stage those that should land with `git add -f` there"
		a.Progress(journal.Event{At: time.Now(), Level: journal.Warn, Text: warning})
	}
	return err
}

// hasIgnoredEdits reports whether a workspace of r holds the only copy of such a file.
func (a *App) hasIgnoredEdits(ctx context.Context, r *journal.Run) (bool, error) {
	visits, err := a.visits(r)
	if err != nil {
		return false, err
	}
	for _, v := range visits {
		names, err := a.ignoredEdits(ctx, v)
		if err != nil || len(names) > 0 {
			return len(names) > 0, err
		}
	}
	return false, nil
}
