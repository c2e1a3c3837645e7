package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/isolate"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/turn"
	"github.com/tewake/tewake/internal/workflow/steps"
	"github.com/tewake/tewake/internal/workspace"
)

// How a visit gets its workspace.

func (v *Visit) enter(ctx context.Context, t status.Task, chat bool) error {
	a, r := v.app, v.run
	if !v.Live {
		if err := procsOf(r).Reap(); err != nil {
			return err
		}
		if err := a.keepGitWork(ctx, r); err != nil {
			return err
		}
	}
	p, err := readPins(r)
	if err != nil {
		return err
	}
	implementer, err := engine.LastTurnOf(r, steps.Implementer.Name, t.ID)
	if err != nil {
		return err
	}
	pool, err := a.pool()
	if err != nil {
		return err
	}
	lease, err := v.lease(t, implementer, chat)
	if err != nil {
		return err
	}
	cast, ws := newCast(a.repo.Root, p.settings.effective()), pool.Open(lease.Workspace)
	v.Dir = ws.Dir
	if chat {
		player := cast.agents[implementer.Agent]
		if player == nil || player.Info().Chat == nil || implementer.ID == "" || implementer.Worker != "" || implementer.Workspace != ws.Name {
			return fault.New("the implementer's conversation on task %s cannot be opened: its agent has no interface for that, or its workspace is in use", t.ID).
				Remedy("Leave --chat out for a shell, or read it with `tewake logs %d %s`.", r.Number, t.ID)
		}
		v.Chat = player.Info().Chat(implementer.ID)
	}
	v.note = visited{Lease: lease, file: visitFile(r, ws.Name)}
	if lease.Holder != visitor {
		v.note.Task = t.ID
	}
	if err := v.mark(ctx, cast, pool, ws); err != nil {
		return err
	}
	if err := ws.MarkVisited(r.ID, lease.Holder); err != nil {
		return err
	}
	v.Env, err = turn.Environment(ctx, isolate.New(a.repo, git.Environ()), ws)
	if err != nil {
		return err
	}
	if chat {
		v.Env = append(v.Env, cast.cfg.Agents[implementer.Agent].Env.Expand(v.Env)...)
	}
	v.shell = flock.New(v.note.file)
	return v.shell.RLock()
}

// mark notes how the user finds the files, unless edits of an earlier visit are still there.
func (v *Visit) mark(ctx context.Context, cast cast, pool *workspace.Pool, ws *workspace.Workspace) error {
	a, r := v.app, v.run
	earlier, err := a.visits(r)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(earlier, func(e visited) bool { return e.Lease == v.note.Lease }); i >= 0 {
		if edits, err := a.edits(ctx, r, earlier[i]); err != nil || edits.To != "" {
			return err
		}
	}
	if v.note.Holder == visitor {
		if err := v.checkOut(ctx, cast, pool, ws); err != nil {
			return err
		}
	}
	snap, err := ws.Snapshot(ctx, "before the user's edits")
	if err != nil {
		return err
	}
	if err := a.repo.Pin(ctx, r.ID, snap.Commit); err != nil {
		return err
	}
	v.note.From = snap.Commit
	return v.note.save()
}

// lease returns the task's own, or else the visitor's.
func (v *Visit) lease(t status.Task, implementer engine.LastTurn, chat bool) (journal.Lease, error) {
	j, r := v.app.journal, v.run
	leases, err := j.Leases()
	if err != nil {
		return journal.Lease{}, err
	}
	if unfinished(t) {
		last, err := engine.LastTurnOf(r, "", t.ID) // a task that was held has left its implementer's workspace
		if last.Worker != "" {
			return journal.Lease{}, fault.New("the workspace of task %s is on the worker %s", t.ID, last.Worker).Remedy("Change the task with `tewake feedback %d`.", r.Number)
		}
		if i := slices.IndexFunc(leases, func(l journal.Lease) bool { return l.Run == r.ID && l.Workspace == last.Workspace && last.In(l.Holder) }); i >= 0 {
			return leases[i], nil
		}
		return journal.Lease{}, cmp.Or[error](err, fault.New("task %s has no workspace", t.ID).Remedy("Let it go on with `tewake resume %d`, or change it with `tewake feedback`.", r.Number))
	}
	l := journal.Lease{Workspace: implementer.Workspace, Run: r.ID, Holder: visitor}
	if chat && l.Workspace != "" && !slices.ContainsFunc(leases, func(held journal.Lease) bool { return held.Run == r.ID && held.Holder == visitor }) {
		if _, err := j.Take(l); err != nil { // a conversation goes on only where it began
			return l, err
		}
	}
	l.Workspace, err = j.Lease(r.ID, visitor, string(workspace.Agent))
	return l, err
}

func (v *Visit) checkOut(ctx context.Context, cast cast, pool *workspace.Pool, ws *workspace.Workspace) error {
	a, r := v.app, v.run
	head, err := a.head(ctx, r)
	if err != nil {
		return err
	}
	suite, err := a.suite(ctx, cast.cfg, r.Base, head)
	if err != nil {
		return err
	}
	confined, err := cast.confine(ctx)
	if err := cmp.Or(err, confined.require()); err != nil {
		return err
	}
	local := a.local(r, cast, pool, confined)
	warnings, err := local.Ready(ctx, ws, head, turn.Preparation{Setup: suite.Setup, Copy: cast.cfg.Copy, Timeout: time.Duration(cast.cfg.Timeouts.Check)})
	for _, warning := range warnings {
		a.Progress(journal.Event{At: time.Now(), Level: journal.Warn, Text: warning})
	}
	return errors.Join(err, ws.MarkStart(), local.Close())
}
