package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/journal"
)

// suspension is why a scope is blocked. The zero value means that it waits only
// for other scopes.
type suspension struct {
	reason   journal.Reason
	message  string
	until    time.Time
	question *journal.Question
	// passes says that it ends without the user starting tewake again, so the
	// process stays.
	passes bool
}

// Reasons that are never stored, since they decide the run's state instead.
const (
	refused journal.Reason = "refused" // by the remote, the forge or git
	standby journal.Reason = "standby"
)

// condition reports whether a scope may go on, or else why not. It is called
// with execution.mu held, and never again once it has said yes, so it may take
// what it was waiting for.
type condition func() (bool, suspension)

type waiter struct {
	ready condition
	why   suspension
	wake  chan struct{}
}

// await blocks s until ready holds. It is the only way in which a scope waits
// for another, or for a person, so that the engine can tell when none can go on.
func (s *Scope) await(ready condition) {
	x := s.x
	s.alive()
	w := &waiter{ready: ready, wake: make(chan struct{})}
	x.change(func() {
		x.waiters = append(x.waiters, w)
		x.active--
	})
	select {
	case <-w.wake:
	case <-s.ctx.Done():
	}
	given := true
	if s.ctx.Err() != nil && x.ctx.Err() == nil { // the others go on
		x.change(func() {
			if i := slices.Index(x.waiters, w); i >= 0 {
				x.waiters, given = slices.Delete(x.waiters, i, i+1), false
				x.active++
			}
		})
	}
	// A scope that was given what it waited for must go on, to give that back.
	if !given || x.ctx.Err() != nil {
		runtime.Goexit()
	}
}

// change calls f under the lock, and wakes the scopes that can go on afterwards.
func (x *execution) change(f func()) {
	x.mu.Lock()
	defer x.mu.Unlock()
	f()
	x.waiters = slices.DeleteFunc(x.waiters, func(w *waiter) (ok bool) {
		if ok, w.why = w.ready(); ok {
			x.active++
			close(w.wake)
		}
		return ok
	})
	if x.active == 0 {
		select {
		case x.idle <- struct{}{}:
		default:
		}
	}
}

// spawn runs f in a goroutine of its own. If f returns or its scope is stopped,
// done is called under the lock.
func (x *execution) spawn(s *Scope, f func(*Scope), done func()) {
	x.mu.Lock()
	x.active++
	x.mu.Unlock()
	x.scopes.Go(func() {
		defer func() {
			// A bug must not take the process down before its children are ended.
			if bug := recover(); bug != nil {
				x.fault(fmt.Errorf("internal error: %v\n%s", bug, debug.Stack()))
			}
			if x.ctx.Err() != nil {
				return
			}
			x.change(func() {
				x.active--
				if done != nil {
					done()
				}
			})
		}()
		f(s)
	})
}

// alive unwinds s if it has been stopped, or the execution has ended.
func (s *Scope) alive() {
	if s.ctx.Err() != nil {
		runtime.Goexit()
	}
}

// must ends the execution if err is not nil, unless that is only s being stopped.
func (s *Scope) must(err error) {
	if err == nil {
		return
	}
	if s.ctx.Err() == nil || !errors.Is(err, context.Canceled) {
		s.x.fault(err)
	}
	runtime.Goexit()
}

// sleep pauses s, which still counts as at work.
func (s *Scope) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-s.ctx.Done():
	}
	s.alive()
}
