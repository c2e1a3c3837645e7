package app

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gofrs/flock"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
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
	if v.lock, err = r.Hold(); errors.Is(err, journal.ErrLive) && (t.State == journal.TaskFailed || !unfinished(t)) {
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
