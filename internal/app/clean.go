package app

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
)

// Litter is what `tewake clean` can free. Its slices are never nil.
type Litter struct {
	Workspaces  []string `json:"workspaces"`  // idle ones, by path
	Refs        []string `json:"refs"`        // ended runs whose pinned commits have all landed
	Transcripts []string `json:"transcripts"` // ended runs
	// Kept lists ended runs whose refs stay, since they hold work that has not landed.
	Kept []string `json:"kept"`

	opened []string // ended runs whose workspace for `tewake open`, if any, is idle
}

// Empty reports whether there is nothing to free.
func (l Litter) Empty() bool { return len(l.Workspaces)+len(l.Refs)+len(l.Transcripts) == 0 }

// FindLitter lists what can be freed. It changes nothing.
func (a *App) FindLitter(ctx context.Context) (Litter, error) {
	l := Litter{Workspaces: []string{}, Refs: []string{}, Transcripts: []string{}, Kept: []string{}}
	runs, err := a.runs()
	if err != nil || a.journal == nil {
		return l, err
	}
	for _, r := range runs {
		if err := a.litterOf(ctx, r, &l); err != nil {
			return l, err
		}
	}
	pool, err := a.pool()
	if err != nil {
		return l, err
	}
	names, err := pool.List()
	if err != nil {
		return l, err
	}
	leases, err := a.journal.Leases()
	for _, name := range names {
		if !slices.ContainsFunc(leases, func(held journal.Lease) bool {
			return held.Workspace == name && held.Run != cleaner && (held.Holder != visitor || !slices.Contains(l.opened, held.Run))
		}) {
			l.Workspaces = append(l.Workspaces, pool.Path(name))
		}
	}
	return l, err
}

func (a *App) litterOf(ctx context.Context, r *journal.Run, l *Litter) error {
	s, err := status.Of(r)
	if err != nil || s.State != journal.Done && s.State != journal.Cancelled {
		return err
	}
	if edited, err := a.hasEdits(ctx, r); err != nil || edited || a.unvisited(r) != nil {
		return err
	}
	if edited, err := a.hasIgnoredEdits(ctx, r); err != nil || edited {
		return err
	}
	l.opened = append(l.opened, r.ID)
	if _, err := os.Stat(r.LogDir()); err == nil {
		l.Transcripts = append(l.Transcripts, r.ID)
	}
	pins, err := a.repo.Pins(ctx, r.ID)
	if err != nil || len(pins) == 0 {
		return err
	}
	stages, err := r.Stages()
	allLanded := s.State == journal.Done && !slices.ContainsFunc(s.Tasks, func(t status.Task) bool { return t.State != journal.TaskDone }) &&
		!slices.ContainsFunc(stages, func(s journal.Stage) bool { return s.State != journal.Done })
	if allLanded || slices.Equal(pins, []string{r.Base}) {
		l.Refs = append(l.Refs, r.ID)
	} else {
		l.Kept = append(l.Kept, r.ID)
	}
	return err
}

// cleaner stands for the run in the lease on a workspace that is being removed.
const cleaner = "clean"

// Clean frees what FindLitter listed, less what has come into use since.
func (a *App) Clean(ctx context.Context, l Litter) error {
	if l.Empty() {
		return nil
	}
	pool, err := a.pool()
	if err != nil {
		return err
	}
	for _, id := range text.Union(l.Refs, l.Transcripts, l.opened) {
		if err := a.cleanRun(ctx, id); err != nil {
			return err
		}
	}
	names, err := pool.List()
	if err != nil {
		return err
	}
	for _, name := range names {
		if !slices.Contains(l.Workspaces, pool.Path(name)) {
			continue
		}
		if err := a.journal.Release(cleaner, name); err != nil { // of a clean that was killed
			return err
		}
		free, err := a.journal.Take(journal.Lease{Workspace: name, Run: cleaner, Holder: name})
		if free {
			err = errors.Join(pool.Remove(name), a.journal.Release(cleaner, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *App) cleanRun(ctx context.Context, id string) error {
	r, err := a.find(id)
	if err != nil {
		return err
	}
	lock, err := r.Lock()
	if errors.Is(err, journal.ErrLive) {
		return nil
	} else if err != nil {
		return err
	}
	defer lock.Release()
	var now Litter
	if err := a.litterOf(ctx, r, &now); err != nil {
		return err
	}
	if len(now.opened) > 0 {
		if err := a.keepGitWork(ctx, r); err != nil {
			return err
		}
		err = a.journal.Release(id, visitor)
	}
	if len(now.Refs) > 0 {
		err = errors.Join(err, a.repo.Unpin(ctx, id))
	}
	if len(now.Transcripts) > 0 {
		err = errors.Join(err, os.RemoveAll(r.LogDir()))
	}
	return err
}
