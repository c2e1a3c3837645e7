package app

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/workflow/team"
	"github.com/tewake/tewake/internal/workspace"
)

// Cancel ends a run for good, and returns once its processes have ended. Its
// branch stays, and so does the work that has not landed. A team is only stopped:
// nothing but Disband ends it.
func (a *App) Cancel(ctx context.Context, ref string) (status.Run, error) {
	r, err := a.find(ref)
	if err != nil {
		return status.Run{}, err
	}
	s, err := status.Of(r)
	if err != nil {
		return s, err
	}
	if r.Cancelled { // its fleet may have been out of reach then
		return s, a.dismiss(ctx, r)
	}
	if s.State == journal.Done {
		return s, fault.New("%s is done, so there is nothing to cancel", r.ID).Remedy("To be rid of its work, delete the branch %s.", r.Branch)
	}
	if err := a.unheld(r); err != nil {
		return s, err
	}
	kind := journal.Stop
	if s.Team {
		kind = journal.Pause
	}
	lock, err := stop(ctx, r, kind)
	if err != nil {
		return s, err
	}
	if s.Team {
		err = errors.Join(a.dismiss(ctx, r), a.tidy(r))
	} else {
		err = a.close(ctx, r)
	}
	lock.Release()
	if err != nil {
		return s, err
	}
	return status.Of(r)
}

// close makes a locked run cancelled.
func (a *App) close(ctx context.Context, r *journal.Run) error {
	if err := a.keepEdits(ctx, r, "cancelled"); err != nil {
		return err
	}
	if err := r.Cancel(); err != nil {
		return err
	}
	return errors.Join(a.dismiss(ctx, r), a.tidy(r))
}

// keepEdits makes pinned commits of what lies only in a locked run's workspaces,
// before those are freed.
func (a *App) keepEdits(ctx context.Context, r *journal.Run, occasion string) error {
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
	s, err := status.Of(r)
	if err != nil {
		return err
	}
	for _, l := range leases {
		if l.Run != r.ID || !heldByAgent(l) {
			continue
		}
		snap, err := pool.Open(l.Workspace).Snapshot(ctx, r.ID+" "+l.Holder+", when "+occasion)
		a.warnOfPrivate(snap)
		if errors.Is(err, workspace.ErrGone) || err == nil && (len(snap.Changes) == 0 || s.State == journal.Standby) && strings.HasPrefix(l.Holder, team.Scope+"/") {
			continue
		}
		if err == nil {
			err = a.repo.Pin(ctx, r.ID, snap.Commit)
		}
		if err != nil {
			return err
		}
		event := journal.Event{At: time.Now(), Subject: l.Holder, Level: journal.Warn, Text: occasion + "; its work is kept at " + git.Short(snap.Commit)}
		r.Add(event)
		a.Progress(event)
	}
	return r.Write()
}
