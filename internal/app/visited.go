package app

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
)

// visited is the note on a workspace that the user has been in. It stays as long
// as the lease does, since an editor may still have the folder open. A shell of
// `tewake open` holds a lock on its file.
type visited struct {
	journal.Lease
	Task string // empty for a visit to the run's branch
	// From is a snapshot of the files as the user found them. Empty, that is how
	// the last turn left them.
	From string

	file string
}

// visitor holds the workspace of a visit to the run's branch.
const visitor = "open"

func visitFile(r *journal.Run, workspace string) string {
	return filepath.Join(r.Dir(), "visits", workspace)
}

func (v visited) save() error {
	data, _ := json.Marshal(v) // only strings
	if err := os.MkdirAll(filepath.Dir(v.file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(v.file, data, 0o600)
}

// visits returns the notes whose workspaces the run still holds.
func (a *App) visits(r *journal.Run) (all []visited, err error) {
	leases, err := a.journal.Leases()
	for _, l := range leases {
		v := visited{file: visitFile(r, l.Workspace)}
		if data, _ := os.ReadFile(v.file); json.Unmarshal(data, &v) == nil && v.Lease == l { // most have none
			all = append(all, v)
		}
	}
	return all, err
}

// keepGitWork saves the stashes, branches, tags and commits that the user has made in the
// workspaces of r. A workspace does that by itself before it is reset, which may be much
// later and in another run, so the user is told here.
func (a *App) keepGitWork(ctx context.Context, r *journal.Run) error {
	visits, err := a.visits(r)
	if err != nil || len(visits) == 0 {
		return err
	}
	pool, err := a.pool()
	if err != nil {
		return err
	}
	pool.OnKept = func(kept git.Kept) {
		event := keptEvent(kept)
		r.Add(event)
		a.Progress(event)
	}
	for _, v := range visits {
		ws := pool.Open(v.Workspace)
		// An earlier release left no mark in the workspace.
		if err := ws.MarkVisited(v.Run, v.Holder); err != nil {
			return err
		}
		if err := ws.KeepGitWork(ctx); err != nil {
			return err
		}
	}
	return r.Write()
}

func keptEvent(kept git.Kept) journal.Event {
	where := "your repository"
	if kept.Submodule != "" {
		where = "your submodule " + kept.Submodule
	}
	line := kept.What + " from the folder of `tewake open` is kept in " + where + " as " + kept.Ref
	return journal.Event{At: time.Now(), Level: journal.Warn, Text: line}
}

// unvisited refuses while a shell of `tewake open` is in one of the run's workspaces.
func (a *App) unvisited(r *journal.Run) error {
	visits, err := a.visits(r)
	for _, v := range visits {
		shell := flock.New(v.file)
		if free, _ := shell.TryLock(); !free {
			return fault.New("a shell of `tewake open` is still in a workspace of %s", r.ID).Remedy("Exit it first, so that the run takes all of your edits.")
		}
		err = errors.Join(err, shell.Close())
	}
	return err
}

// unheld is unvisited for a run that is not live, whose lock such a shell holds.
func (a *App) unheld(r *journal.Run) error {
	if live, err := r.Live(); err != nil || live {
		return err
	}
	return a.unvisited(r)
}
