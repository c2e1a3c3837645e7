package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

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

	app  *App
	run  *journal.Run
	lock *journal.Lock
	note string // the file that holds its visited
}

// visited is what is kept of a visit until the run has taken its edits.
type visited struct {
	journal.Lease
	Task string // empty for a visit to the run's branch
	From string // a snapshot of the files as the user found them
	// Resumes says that a turn goes on with the files as they are.
	Resumes bool
}

// visitor holds the workspace of a visit to the run's branch.
const visitor = "open"

func visitsOf(r *journal.Run) string { return filepath.Join(r.Dir(), "visits") }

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
		if player == nil || player.Info().Chat == nil || post.ID == "" || post.Workspace != ws.Name {
			return fault.New("the implementer's conversation on task %s cannot be opened: its agent has no interface for that, or its workspace is in use", t.ID).
				Remedy("Leave --chat out for a shell, or read it with `tewake logs %d %s`.", r.Number, t.ID)
		}
		v.Chat, v.Env = player.Info().Chat(post.ID), append(v.Env, cast.cfg.Agents[post.Agent].Env.Expand(v.Env)...)
	}
	v.note = filepath.Join(visitsOf(r), ws.Name)
	if _, err := os.Stat(v.note); err == nil { // the edits of an earlier visit are still there
		return nil
	}
	visit := visited{Lease: lease, Resumes: post.Unfinished}
	if lease.Holder != visitor {
		visit.Task = t.ID
	} else if err := v.checkOut(ctx, cast, pool, ws); err != nil {
		return err
	}
	snap, err := ws.Snapshot(ctx, "before the user's edits")
	if err == nil {
		visit.From, err = snap.Commit, a.repo.Pin(ctx, r.ID, snap.Commit)
	}
	data, _ := json.Marshal(visit) // only strings
	return cmp.Or(err, os.MkdirAll(visitsOf(r), 0o700), os.WriteFile(v.note, data, 0o600))
}

// lease returns the task's own, or else the visitor's.
func (v *Visit) lease(t status.Task, post engine.Post, chat bool) (journal.Lease, error) {
	j, r := v.app.journal, v.run
	leases, err := j.Leases()
	if err != nil {
		return journal.Lease{}, err
	}
	if unfinished(t) {
		if i := slices.IndexFunc(leases, func(l journal.Lease) bool { return l.Run == r.ID && l.Workspace == post.Workspace }); i >= 0 {
			return leases[i], nil
		}
		return journal.Lease{}, fault.New("task %s has no workspace yet", t.ID).Remedy("`tewake resume %d` begins it.", r.Number)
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
}

// Close ends the visit. If over, a live run is handed the edits now; otherwise that
// waits for the next resume, so that the user can go on in an editor.
func (v *Visit) Close(ctx context.Context, over bool) error {
	defer v.unlock()
	if !v.Live || !over {
		return nil
	}
	err := v.app.endVisit(context.WithoutCancel(ctx), v.run, v.note, true)
	if err == nil {
		v.Live, err = v.run.Live() // it may have stopped meanwhile
	}
	return err
}

// takeEdits hands a run what the user has changed in the workspaces that they visited.
func (a *App) takeEdits(ctx context.Context, r *journal.Run) error {
	notes, _ := filepath.Glob(filepath.Join(visitsOf(r), "*")) // the pattern is sound
	for _, note := range notes {
		if err := a.endVisit(ctx, r, note, true); err != nil {
			return err
		}
	}
	return nil
}

// beforeRetry hands a live run the edits to a failed task, which its next attempt would wipe out.
func (a *App) beforeRetry(r *journal.Run, task string) error {
	if live, err := r.Live(); err != nil || !live {
		return err
	}
	post, err := engine.PostOf(r, steps.Implementer.Name, task)
	if err != nil || post.Workspace == "" {
		return err
	}
	return a.endVisit(context.Background(), r, filepath.Join(visitsOf(r), post.Workspace), false)
}

// endVisit is takeEdits for one workspace. With retry, edits answer their task's failure.
func (a *App) endVisit(ctx context.Context, r *journal.Run, note string, retry bool) error {
	data, err := os.ReadFile(note)
	if errors.Is(err, os.ErrNotExist) { // there was none, or it has ended
		return nil
	}
	var visit visited
	if err = cmp.Or(err, json.Unmarshal(data, &visit)); err != nil {
		return errors.Join(err, os.Remove(note))
	}
	if err := a.handOver(ctx, r, visit, retry); err != nil {
		return err
	}
	if err := os.Remove(note); err != nil || visit.Holder != visitor {
		return err
	}
	return a.journal.Release(r.ID, visitor)
}

func (a *App) handOver(ctx context.Context, r *journal.Run, visit visited, retry bool) error {
	pool, err := a.pool()
	if err != nil {
		return err
	}
	leases, err := a.journal.Leases()
	if err != nil || !slices.Contains(leases, visit.Lease) {
		return err
	}
	snap, err := pool.Open(visit.Workspace).Snapshot(ctx, "the user's edits")
	if errors.Is(err, workspace.ErrGone) {
		return nil
	} else if err != nil {
		return err
	}
	changes, err := a.repo.Changes(ctx, visit.From, snap.Commit)
	if err != nil || len(changes) == 0 {
		return err
	}
	to, err := a.repo.Graft(ctx, snap.Commit, visit.From)
	if err = cmp.Or(err, a.repo.Pin(ctx, r.ID, to)); err != nil {
		return err
	}
	if !visit.Resumes || visit.Task == "" {
		if err := r.Post(journal.EditMessage(visit.Holder, visit.Task == "", visit.From, to)); err != nil {
			return err
		}
	}
	open, err := r.OpenQuestions()
	for _, q := range open {
		if retry && q.Kind.Fails() && q.Task == visit.Task && q.Task != "" && slices.Contains(q.Options, engine.Retry) {
			err = errors.Join(err, r.Post(journal.Message{Kind: journal.Answer, Question: q.Number, Option: engine.Retry, Channel: journal.ByOpen}))
		}
	}
	return err
}
