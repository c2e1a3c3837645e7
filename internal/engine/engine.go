// Package engine is what workflows are written in.
//
// A workflow is an ordinary function of a [Scope], and resuming is calling it
// again: every effect is a step, and a step that the journal knows returns its
// stored outcome. A workflow must therefore take the same path whenever its
// steps give the same outcomes, and use no concurrency but [All] and a [Graph].
//
// Nothing here returns an error. An outcome, such as a red check or a conflict,
// is a value. Anything else suspends the scope: its goroutine blocks while the
// others go on. When all are blocked the engine records why, ends them with
// runtime.Goexit, and [Execute] returns.
package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/land"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/turn"
)

// Executor carries out turns and checks. *turn.Local documents the methods.
type Executor interface {
	Turn(ctx context.Context, req turn.Request, save func(turn.Progress)) (turn.Result, error)
	Check(ctx context.Context, req turn.CheckRequest) (turn.CheckResult, error)
	Release(holder string) error
}

// Fleet is an Executor's other machines. *fleet.Coordinator documents the methods.
type Fleet interface {
	Jobs() int
	Obstacle() string
}

// Local is what must happen on the user's own machine. *turn.Local documents the methods.
type Local interface {
	Commit(ctx context.Context, req turn.CommitRequest) (turn.Committed, error)
	Generate(ctx context.Context, req turn.GenerateRequest) (turn.Generated, error)
}

// Player is who plays a role.
type Player struct {
	Agent, Model string
	Tools        []string
	Login        string // the command that logs the agent in, if known
	Skip         bool
	// Instructions, if set, take the place of the role's own.
	Instructions string
	// Fallback, if set, plays while the agent is at a limit or out of reach.
	Fallback *Player
}

// Reference is material that every turn of a run gets.
type Reference struct {
	Prompt string
	Files  []File
}

// Env is what a stage of a run is carried out with. Whatever a step takes from
// it is part of that step's outcome, so it may differ from resume to resume.
type Env struct {
	Run   *journal.Run // locked by the caller
	Stage journal.Stage
	// Scope is the key of the stage's outermost scope. No two stages share one.
	Scope string

	Repo      *git.Repo
	Executor  Executor
	Fleet     Fleet // nil if the Executor is this machine
	Local     Local
	Remote    *remote.Remote // for a stage that delivers
	Config    config.Config
	Cast      func(role.Spec) Player
	Reference Reference
	// Installed reports whether a program can be found, for detecting checks.
	Installed func(program string) bool
	// Yes takes each question's default.
	Yes bool
	// Watch keeps the process while the run is on standby.
	Watch bool

	// Progress is called with each new event, never concurrently.
	Progress func(journal.Event)
	// Waiting, if set, is called when nothing can go on but the process stays.
	Waiting func(journal.Standing)
	// Prompt, if set, is called when nothing can go on without an answer. It
	// posts one to the inbox, or reports that the person will not give one now.
	// It must return once ctx is done.
	Prompt func(ctx context.Context, q journal.Question) (answered bool)
}

// execution is one call of Execute.
type execution struct {
	Env
	ctx    context.Context
	cancel context.CancelFunc
	scopes sync.WaitGroup
	queue  *land.Queue
	folder *folder
	suites sync.Map // by the commits that they were detected in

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
	tolerated []string
}

// Execute runs workflow until it returns, can go no further, or ctx is done.
// When it returns, so has every turn and check that it started. It stores the
// stage's standing, unless that is Done: the caller does so together with what
// comes next.
func Execute(ctx context.Context, env Env, workflow func(*Scope)) journal.Standing {
	x := &execution{Env: env, idle: make(chan struct{}, 1), answers: map[int]journal.Message{}}
	x.ctx, x.cancel = context.WithCancel(ctx)
	defer x.cancel()
	x.queue = land.NewQueue(env.Repo, env.Run.ID, env.Run.Branch, ledger{env.Run}, x.checkLanding)

	watch := &supervisor{execution: x}
	if err := x.load(watch); err != nil {
		x.fault(err)
	} else {
		x.spawn(&Scope{x: x, ctx: x.ctx, key: env.Scope}, func(s *Scope) {
			workflow(s)
			x.halt(journal.Standing{State: journal.Done})
		}, nil)
		watch.run()
	}
	x.halt(journal.Standing{State: journal.Interrupted})
	x.scopes.Wait()

	end := *x.end
	if err := watch.finish(end); err != nil && end.Reason != journal.ForDisk {
		return x.standingOf(err)
	}
	return end
}

func (x *execution) load(watch *supervisor) (err error) {
	if x.turns.spent, err = x.Run.Total(); err != nil {
		return err
	}
	if x.folder, err = openFolder(x.Repo.Root, x.Run); err != nil {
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

func (x *execution) standingOf(err error) journal.Standing {
	if errors.Is(err, syscall.ENOSPC) {
		return journal.Standing{State: journal.Waiting, Reason: journal.ForDisk,
			Message: fmt.Sprintf("the disk is full (%v); free some space", err)}
	}
	return journal.Standing{State: journal.Failed, Message: fault.Explain(err)}
}
