// Package app starts, resumes and chains runs. It is the one place that knows
// every workflow and every agent.
package app

import (
	"context"
	"errors"
	"os"
	"sync"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/redact"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/workspace"
)

// App is tewake in one repository. A run is named by its ID, its number or
// "last". An error that is a *fault.Input means that nothing was started.
type App struct {
	// Progress is called with each line of a run's progress, never concurrently.
	Progress func(journal.Event)
	// Prompt, if set, asks a person at a terminal. complaint says what was wrong
	// with their last reply. It returns false if they will not answer now, and
	// once ctx is done.
	Prompt func(ctx context.Context, q status.Question, complaint error) (reply string, ok bool)
	// Quiet sends the desktop no notification.
	Quiet bool
	// PoolDir, if set, holds the workspaces in place of the user's cache.
	PoolDir string

	repo    *git.Repo
	opening sync.Mutex
	journal *journal.Journal // nil until something has run
	masker  *redact.Masker
}

// Open returns the App of the repository that dir is in. It writes nothing.
func Open(ctx context.Context, dir string) (*App, error) {
	a, err := openRepository(ctx, dir)
	if err != nil {
		return nil, err
	}
	if err := config.RefuseInSubfolder(a.repo.Root, dir); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func openRepository(ctx context.Context, dir string) (*App, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	a := &App{Progress: func(journal.Event) {}, repo: repo, masker: redact.FromEnv(os.Environ())}
	if _, err := a.stored(); err != nil {
		return nil, err
	}
	return a, nil
}

// Close releases the journal.
func (a *App) Close() error {
	if a.journal == nil {
		return nil
	}
	return a.journal.Close()
}

// Status returns where a run stands.
func (a *App) Status(ref string) (status.Run, error) {
	r, err := a.find(ref)
	if err != nil {
		return status.Run{}, err
	}
	s, err := status.Of(r)
	if err != nil {
		return s, err
	}
	spending, err := r.Spending()
	s.UsageBy = status.BreakDown(spending)
	return s, err
}

// Statuses returns where every run stands, oldest first.
func (a *App) Statuses() ([]status.Run, error) {
	runs, err := a.runs()
	if err != nil {
		return nil, err
	}
	return statusesOf(runs)
}

// Current is Statuses without the ended runs before the newest twenty, which it counts.
func (a *App) Current() (current []status.Run, others int, err error) {
	j, err := a.stored()
	if j == nil {
		return nil, 0, err
	}
	runs, others, err := j.Current(20)
	if err == nil {
		current, err = statusesOf(runs)
	}
	return current, others, err
}

func statusesOf(runs []*journal.Run) (all []status.Run, err error) {
	all = make([]status.Run, len(runs))
	for i, r := range runs {
		if all[i], err = status.Of(r); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// stored returns the journal, or nil while nothing has run. Another process may
// have made it since Open.
func (a *App) stored() (*journal.Journal, error) {
	a.opening.Lock()
	defer a.opening.Unlock()
	if a.journal == nil {
		j, err := journal.Open(a.repo.CommonDir)
		if errors.Is(err, journal.ErrNone) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		a.journal = j
	}
	return a.journal, nil
}

func (a *App) runs() ([]*journal.Run, error) {
	j, err := a.stored()
	if j == nil {
		return nil, err
	}
	return j.Runs()
}

func (a *App) find(ref string) (*journal.Run, error) {
	if j, err := a.stored(); err != nil {
		return nil, err
	} else if j == nil {
		return nil, fault.New("this repository has no run %q, nor any other", ref).Remedy("Start one with `tewake run \"what to do\"`.")
	}
	return a.journal.Find(ref)
}

func (a *App) pool() (*workspace.Pool, error) {
	dir := a.PoolDir
	if dir == "" {
		id, err := a.journal.ID()
		if err != nil {
			return nil, err
		}
		if dir, err = workspace.Dir(a.repo, a.journal.Dir(), id); err != nil {
			return nil, err
		}
	}
	pool := workspace.NewPool(a.repo, dir, a.journal)
	pool.OnKept = func(kept git.Kept) { a.Progress(keptEvent(kept)) }
	pool.Masker = a.masker
	return pool, nil
}
