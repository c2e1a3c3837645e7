package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
)

func noTeam(r *journal.Run) error {
	return fault.New("%s has no standing team", r.ID).Remedy("See where it stands with `tewake status %d`; `tewake team %[1]d` stands one on its work.", r.Number)
}

// Disband returns the job of ending a run's team, wherever it has got to. A
// process that works for the team is stopped first.
func (a *App) Disband(ctx context.Context, ref string, opts Options) (*Job, error) {
	if err := outsideTurn("disbanding"); err != nil {
		return nil, err
	}
	r, stages, err := a.continuable(ref, opts)
	if err != nil {
		return nil, err
	}
	if _, err := follow(disbandCommand, opts.Then); err != nil {
		return nil, err
	}
	if last := stages[len(stages)-1]; last.Command == disbandCommand && !last.Over() {
		return a.Resume(ctx, ref, opts)
	}
	if _, ok := standingTeam(stages); !ok {
		return nil, noTeam(r)
	}
	p, err := readPins(r)
	if err != nil {
		return nil, err
	}
	job, err := a.continuation(ctx, r, p, opts, []string{disbandCommand}, func(stages []journal.Stage) ([]journal.Stage, int) {
		if stage, ok := standingTeam(stages); ok {
			stages = slices.Clone(stages)
			if stages[stage.Seq-1].Standing = (journal.Standing{State: journal.Outdated}); stage.State == journal.Standby {
				stages[stage.Seq-1].State = journal.Done
			}
		}
		return withStage(stages, []string{disbandCommand}), len(stages) + 1
	})
	if err != nil {
		return nil, err
	}
	begin := job.begin
	job.begin = func(ctx context.Context) (int, error) {
		lock, err := stop(ctx, r, journal.Pause)
		if err != nil {
			return 0, err
		}
		err = a.keepEdits(ctx, r, "disbanded")
		if lock.Release(); err != nil {
			return 0, err
		}
		return begin(ctx)
	}
	return job, nil
}

// stop returns the lock of a run, once any process that works on it has heeded a
// message of that kind.
func stop(ctx context.Context, r *journal.Run, kind journal.MessageKind) (*journal.Lock, error) {
	const patience = 60
	for range patience { // a process that is only starting would miss a single Pause
		if err := r.Post(journal.Message{Kind: kind, Channel: journal.ByCommand}); err != nil {
			return nil, err
		}
		waiting, cancel := context.WithTimeout(ctx, time.Second)
		lock, err := r.AwaitLock(waiting)
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			return lock, err
		}
	}
	return nil, fmt.Errorf("stop %s: its process has not stopped within %d seconds", r.ID, patience)
}
