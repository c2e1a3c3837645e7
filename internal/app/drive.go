package app

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/turn"
	"github.com/tewake/tewake/internal/workspace"
)

// Outcome is how a job ended.
type Outcome struct {
	// State is that of the job. The run's own is worse where the job verified a
	// run that has failed.
	State  journal.State
	Status status.Run
}

// Start carries the job out, until it is done, can go no further, or ctx ends.
func (j *Job) Start(ctx context.Context) (Outcome, error) {
	j, end, err := j.relay(ctx)
	if err != nil && (ctx.Err() == nil || j.run == nil) {
		return Outcome{}, err
	} else if err != nil {
		end = journal.Standing{State: journal.Interrupted}
	}
	s, err := status.Of(j.run)
	if err != nil {
		return Outcome{}, err
	}
	if end.State != journal.Done && end.State != s.State { // such as when the disk was too full to store it
		s.Stand(end)
	}
	j.notify(end)
	return Outcome{end.State, s}, nil
}

// relay carries out j and its successors, and returns the last of them.
func (j *Job) relay(ctx context.Context) (*Job, journal.Standing, error) {
	end, err := j.locked(ctx)
	for err == nil {
		next := passOn(j.lock, func() (*Job, bool) { return j.successor(ctx, end) })
		if next == nil {
			return j, end, nil
		}
		later, failure := next.locked(ctx)
		if _, refused := errors.AsType[*fault.Input](failure); refused && next.lock == nil { // the sender was quicker
			return j, end, nil
		}
		j, end, err = next, later, failure
	}
	if j.lock != nil {
		j.lock.Release()
	}
	return j, end, err
}

// locked takes the run's lock, which it leaves for the caller to release, and does the work.
func (j *Job) locked(ctx context.Context) (end journal.Standing, err error) {
	a := j.app
	var examining errgroup.Group
	examining.Go(func() error { return j.requirePrograms(ctx) })
	j.confinement, err = j.cast.confine(ctx)
	if err := cmp.Or(examining.Wait(), err); err != nil {
		return end, err
	}
	first, err := j.begin(ctx)
	if err != nil {
		return end, err
	}
	if j.Began != nil {
		s, err := status.Of(j.run)
		if err == nil {
			s.Stand(journal.Standing{State: journal.Running})
			err = j.Began(s)
		}
		if err != nil {
			return end, err
		}
	}
	j.awake.hold()
	defer j.awake.release()
	if err := j.ready(ctx); err != nil {
		return end, err
	}
	pool, err := a.pool()
	if err != nil {
		return end, err
	}
	pool.OnKept = func(kept git.Kept) { j.show(keptEvent(kept)) }
	local := a.local(j.run, j.cast, pool, j.confinement)
	if j.remote != nil {
		j.remote.Run, j.remote.LogDir = j.run.ID, j.run.LogDir()
	}
	if f := j.cast.cfg.Fleet; f != (config.Fleet{}) {
		if j.fleet, err = a.coordinator(ctx, j.run, f, j.show); err != nil {
			return end, err
		}
	}
	end, err = j.stages(ctx, local, first)
	err = errors.Join(err, j.leaveFleet(ctx, end))
	if closing := local.Close(); end.Reason != journal.ForDisk {
		err = errors.Join(err, closing)
	}
	switch {
	case err != nil:
	case end.State == journal.Cancelled:
		err = a.close(context.WithoutCancel(ctx), j.run)
	case end.State == journal.Done:
		err = a.tidy(j.run)
	}
	return end, err
}

func (a *App) local(r *journal.Run, c cast, pool *workspace.Pool, confined confinement) *turn.Local {
	return turn.NewLocal(turn.Options{
		Run: r.ID, Repo: a.repo, Pool: pool, Agents: c.agents, Procs: procsOf(r),
		Verdicts: a.journal, Masker: a.masker, LogDir: r.LogDir(), CheckJobs: c.cfg.CheckJobs,
		Withheld: tokenVariables(c.cfg), Sandbox: confined.Sandbox,
	})
}
