package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/workspace"
)

// Cancel ends a run for good, and returns once its processes have ended. Its
// branch stays, and so does the work that has not landed.
func (a *App) Cancel(ctx context.Context, ref string) (status.Run, error) {
	r, err := a.find(ref)
	if err != nil {
		return status.Run{}, err
	}
	s, err := status.Of(r)
	if err != nil || r.Cancelled {
		return s, err
	}
	if s.State == journal.Done {
		return s, fault.New("%s is done, so there is nothing to cancel", r.ID).Remedy("To be rid of its work, delete the branch %s.", r.Branch)
	}
	if err := r.Post(journal.Message{Kind: journal.Stop, Channel: journal.ByCommand}); err != nil {
		return s, err
	}
	const patience = time.Minute
	waiting, stop := context.WithTimeout(ctx, patience)
	defer stop()
	lock, err := r.AwaitLock(waiting)
	if errors.Is(err, context.DeadlineExceeded) {
		return s, fmt.Errorf("cancel %s: its process has not stopped within %s; it will once it runs again", r.ID, patience)
	} else if err != nil {
		return s, err
	}
	err = a.close(ctx, r)
	lock.Release()
	if err != nil {
		return s, err
	}
	return status.Of(r)
}

// close makes a locked run cancelled. Edits that lie only in a workspace become
// pinned commits before that is freed.
func (a *App) close(ctx context.Context, r *journal.Run) error {
	if err := procsOf(r).Reap(); err != nil {
		return err
	}
	pool, err := a.pool()
	if err != nil {
		return err
	}
	leases, err := a.journal.Leases()
	if err != nil {
		return err
	}
	for _, l := range leases {
		if l.Run != r.ID || !heldByAgent(l) {
			continue
		}
		snap, err := pool.Open(l.Workspace).Snapshot(ctx, r.ID+" "+l.Holder+", when cancelled")
		if errors.Is(err, workspace.ErrGone) {
			continue
		}
		if err == nil {
			err = a.repo.Pin(ctx, r.ID, snap.Commit)
		}
		if err != nil {
			return err
		}
		event := journal.Event{At: time.Now(), Subject: l.Holder, Level: journal.Warn, Text: "cancelled; its work is kept at " + git.Short(snap.Commit)}
		r.Add(event)
		a.Progress(event)
	}
	if err := errors.Join(r.Write(), r.Cancel()); err != nil {
		return err
	}
	return a.tidy(r)
}
