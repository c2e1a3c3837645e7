package app

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/tewake/tewake/internal/fault"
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
