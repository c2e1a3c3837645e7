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
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
	"github.com/tewake/tewake/internal/workflow/steps"
	"github.com/tewake/tewake/internal/workspace"
)

// Visit is a workspace in which the user works. It must be closed.
type Visit struct {
	Dir string   `json:"dir"`
	Env []string `json:"-"`
	// Chat is the command that opens the implementer's conversation, if asked for.
	Chat []string `json:"-"`
	// Live says that the run goes on meanwhile, and takes the edits when the visit ends.
	Live bool `json:"live"`

	app   *App
	run   *journal.Run
	lock  *journal.Lock
	note  visited
	shell *flock.Flock
}

// Visit lets the user into the workspace of an unfinished task, or else into one
// with the run's branch. With no task named, that is the one task that has failed.
func (a *App) Visit(ctx context.Context, ref, task string, chat bool) (_ *Visit, err error) {
	if err := outsideTurn("opening a workspace"); err != nil {
		return nil, err
	}
	r, stages, err := a.continuable(ref, Options{})
	if err != nil {
		return nil, err
	} else if hadTeam(stages) {
		return nil, fault.New("%s is a team's run", r.ID).Remedy("Push to its pull request's branch: the team merges that in.")
	}
	s, err := status.Of(r)
	if err = cmp.Or(err, built(r)); err != nil {
		return nil, err
	}
	t, err := taskToVisit(s, task, chat)
	if err != nil {
		return nil, err
	}
	v := &Visit{app: a, run: r}
	if v.lock, err = r.Lock(); errors.Is(err, journal.ErrLive) && (t.State == journal.TaskFailed || !unfinished(t)) {
		v.Live = true
	} else if errors.Is(err, journal.ErrLive) {
		return nil, fault.New("task %s is being worked on", t.ID).Remedy("Stop the run with Ctrl-C first; `tewake resume %d` goes on afterwards.", r.Number)
	} else if err != nil {
		return nil, err
	}
	if err := v.enter(ctx, t, chat); err != nil {
		v.unlock()
		return nil, err
	}
	return v, nil
}

func unfinished(t status.Task) bool {
	return t.State == journal.TaskFailed || t.State == journal.TaskRunning
}

func taskToVisit(s status.Run, id string, chat bool) (status.Task, error) {
	var ids, failed []string
	for _, t := range s.Tasks {
		if ids = append(ids, t.ID); t.State == journal.TaskFailed {
			failed = append(failed, t.ID)
		}
	}
	switch {
	case id == "" && len(failed) == 1:
		id = failed[0]
	case id == "" && len(ids) == 1 && (chat || unfinished(s.Tasks[0]) || s.Tasks[0].State == journal.TaskDone):
		id = ids[0]
	case id == "" && (len(failed) > 1 || chat):
		return status.Task{}, fault.New("%s has several tasks to choose from", s.ID).Remedy("Name one of %s.", text.Some(text.Union(failed, ids)))
	case id == "":
		return status.Task{}, nil
	}
	i := slices.Index(ids, id)
	if i < 0 {
		return status.Task{}, fault.New("%s has no task %q", s.ID, id).Remedy("Name one of %s.", text.Some(ids))
	}
	if t := s.Tasks[i]; !unfinished(t) && t.State != journal.TaskDone {
		return t, fault.New("task %s is %s, and has no workspace", t.ID, t.State).Remedy("`tewake open %d` opens the run's branch, and `tewake feedback` changes a task.", s.Number)
	}
	return s.Tasks[i], nil
}

func (v *Visit) enter(ctx context.Context, t status.Task, chat bool) error {
	a, r := v.app, v.run
	if !v.Live {
		if err := procsOf(r).Reap(); err != nil {
			return err
		}
	}
	p, err := readPins(r)
	if err != nil {
		return err
	}
	post, err := engine.PostOf(r, steps.Implementer.Name, t.ID)
	if err != nil {
		return err
	}
	pool, err := a.pool()
	if err != nil {
		return err
	}
	lease, err := v.lease(t, post, chat)
	if err != nil {
		return err
	}
	cast, ws := newCast(a.repo.Root, p.settings.effective()), pool.Open(lease.Workspace)
	v.Dir, v.Env = ws.Dir, append(git.Environ(), ws.Env()...)
	if chat {
		player := cast.agents[post.Agent]
		if player == nil || player.Info().Chat == nil || post.ID == "" || post.Worker != "" || post.Workspace != ws.Name {
			return fault.New("the implementer's conversation on task %s cannot be opened: its agent has no interface for that, or its workspace is in use", t.ID).
				Remedy("Leave --chat out for a shell, or read it with `tewake logs %d %s`.", r.Number, t.ID)
		}
		v.Chat, v.Env = player.Info().Chat(post.ID), append(v.Env, cast.cfg.Agents[post.Agent].Env.Expand(v.Env)...)
	}
	v.note = visited{Lease: lease, file: visitFile(r, ws.Name)}
	if lease.Holder != visitor {
		v.note.Task = t.ID
	}
	if err := v.mark(ctx, cast, pool, ws); err != nil {
		return err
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
func (v *Visit) lease(t status.Task, post engine.Post, chat bool) (journal.Lease, error) {
	j, r := v.app.journal, v.run
	leases, err := j.Leases()
	if err != nil {
		return journal.Lease{}, err
	}
	if unfinished(t) {
		last, err := engine.PostOf(r, "", t.ID) // a task that was held has left its implementer's workspace
		if last.Worker != "" {
			return journal.Lease{}, fault.New("the workspace of task %s is on the worker %s", t.ID, last.Worker).Remedy("Change the task with `tewake feedback %d`.", r.Number)
		}
		if i := slices.IndexFunc(leases, func(l journal.Lease) bool { return l.Run == r.ID && l.Workspace == last.Workspace && last.In(l.Holder) }); i >= 0 {
			return leases[i], nil
		}
		return journal.Lease{}, cmp.Or[error](err, fault.New("task %s has no workspace", t.ID).Remedy("Let it go on with `tewake resume %d`, or change it with `tewake feedback`.", r.Number))
	}
	l := journal.Lease{Workspace: post.Workspace, Run: r.ID, Holder: visitor}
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
	suite, err := engine.Suite(ctx, a.repo, cast.cfg, installed, r.Base, head)
	if err != nil {
		return err
	}
	local := a.local(r, cast, pool)
	warnings, err := local.Ready(ctx, ws, head, turn.Preparation{Setup: suite.Setup, Copy: cast.cfg.Copy, Timeout: time.Duration(cast.cfg.Timeouts.Check)})
	for _, warning := range warnings {
		a.Progress(journal.Event{At: time.Now(), Level: journal.Warn, Text: warning})
	}
	return errors.Join(err, local.Close())
}

func (v *Visit) unlock() {
	if v.lock != nil {
		v.lock.Release()
	}
	if v.shell != nil {
		_ = v.shell.Close() // closing unlocks, whatever it reports
	}
}

// Close ends the visit. If over, a live run is handed the edits now; otherwise that
// waits for the next resume, so that the user can go on in an editor.
func (v *Visit) Close(ctx context.Context, over bool) error {
	defer v.unlock()
	if !v.Live || !over {
		return nil
	}
	err := v.app.handOver(context.WithoutCancel(ctx), v.run, true, func(e visited) bool { return e.Lease == v.note.Lease })
	if err == nil {
		v.Live, err = v.run.Live() // it may have stopped meanwhile
	}
	return err
}
