// Package engine is what workflows are written in.
//
// A workflow is an ordinary function of a [Scope], and resuming is calling it
// again: every effect is a step, and a step that the journal knows returns its
// stored outcome. A workflow must therefore take the same path whenever its
// steps give the same outcomes, and use no concurrency but [All] and a [Graph].
//
// No step returns an error. An outcome, such as a red check or a conflict,
// is a value. Anything else suspends the scope: its goroutine blocks while the
// others go on. When all are blocked the engine records why, ends them with
// runtime.Goexit, and [Execute] returns.
package engine

import (
	"context"
	"sync"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/land"
)

// execution is one call of Execute.
type execution struct {
	Env
	ctx    context.Context
	cancel context.CancelFunc
	scopes sync.WaitGroup
	queue  *land.Queue
	folder *folder
	suites sync.Map // by suiteKey

	showing sync.Mutex // orders events

	// mu guards the rest, and whatever the functions given to await look at.
	mu        sync.Mutex
	active    int // scopes that are not blocked
	waiters   []*waiter
	idle      chan struct{} // signalled when active reaches zero
	end       *journal.Standing
	answers   map[int]journal.Message
	feedback  []journal.Message
	turns     turnGate
	tolerated []check.Tolerance
	tests     testCommand
}

// Execute runs workflow until it returns, can go no further, or ctx is done.
// When it returns, so has every turn and check that it started. It stores the
// stage's standing, unless that is Done: the caller does so together with what
// comes next. seen is the Seq of the last message that it read.
func Execute(ctx context.Context, env Env, workflow func(*Scope)) (_ journal.Standing, seen int64) {
	x := &execution{Env: env, idle: make(chan struct{}, 1), answers: map[int]journal.Message{}}
	x.ctx, x.cancel = context.WithCancel(ctx)
	defer x.cancel()
	x.queue = land.NewQueue(env.Repo, env.Run.ID, env.Run.Branch, ledger{env.Run, env.WithLanding}, x.checkLanding)

	watch := &supervisor{execution: x}
	if err := x.load(watch); err != nil {
		x.fault(err)
	} else {
		x.spawn(&Scope{x: x, ctx: x.ctx, key: env.Scope}, func(s *Scope) {
			s.requireSandbox()
			s.requireFleetPush()
			workflow(s)
			x.halt(journal.Standing{State: journal.Done})
		}, nil)
		watch.run()
	}
	x.halt(journal.Standing{State: journal.Interrupted})
	x.scopes.Wait()

	end := *x.end
	if err := watch.finish(end); err != nil && end.Reason != journal.ForDisk {
		end = x.standingOf(err)
	}
	return end, watch.seen
}

func (x *execution) load(watch *supervisor) (err error) {
	if x.turns.spent, err = x.Run.Total(); err != nil {
		return err
	}
	if x.folder, err = openFolder(x.Repo.Root, x.Run); err != nil {
		return err
	}
	if err := x.loadTolerances(); err != nil {
		return err
	}
	if err := x.loadTestCommand(); err != nil {
		return err
	}
	watch.record(journal.Standing{State: journal.Running})
	err = watch.poll()
	watch.started = true
	return err
}

// halt ends the execution. The first cause counts.
func (x *execution) halt(end journal.Standing) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.end == nil {
		x.end = &end
	}
	x.cancel()
}

// fault ends the execution over an error that no workflow could act on.
func (x *execution) fault(err error) {
	if x.ctx.Err() == nil { // otherwise err is only the echo of a halt or a signal
		x.halt(x.standingOf(err))
	}
}
