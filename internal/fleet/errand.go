package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/tewake/tewake/internal/journal"
)

var (
	errRecalled = errors.New("its coordinator has stopped it")
	errOrphaned = errors.New("nobody waits for it any more")
)

// errand is a call as its worker has it. It outlasts the activities that wait for
// it, so that an outage of the server costs no turn.
type errand struct {
	pulse
	stop   context.CancelCauseFunc
	orphan *time.Timer // which every heartbeat puts off

	ended chan struct{}
	done  receipt // set before ended is closed, like err
	err   error
}

// attach is the work activity. It starts the call unless that has been done, and
// waits for its end.
func (s *shop) attach(ctx context.Context, o order) (receipt, error) {
	e, err := s.errand(o)
	if err != nil {
		return receipt{}, err
	}
	// The heartbeat goes on after a cancellation, while the agent is stopped and the reply sent.
	beating, cancelled := context.WithoutCancel(ctx), ctx.Done()
	for {
		select {
		case <-e.ended:
			return e.done, e.err
		case <-time.After(beatEvery / 2):
			e.orphan.Reset(orphanTimeout)
			activity.RecordHeartbeat(beating, e.beat())
		case <-cancelled:
			if !temporal.IsCanceledError(context.Cause(ctx)) { // the heartbeats did not arrive
				return receipt{}, activity.ErrResultPending
			}
			e.stop(errRecalled)
			cancelled = nil
		}
	}
}

func (s *shop) errand(o order) (*errand, error) {
	if !filepath.IsLocal(o.Scope) || !filepath.IsLocal(o.Call) {
		return nil, fmt.Errorf("%q cannot name a call", o.Scope+"/"+o.Call)
	}
	s.runsMu.Lock()
	defer s.runsMu.Unlock()
	if e := s.errands[o]; e != nil {
		return e, nil
	}
	if !s.enter() {
		return nil, errors.New("it is shutting down")
	}
	ctx, stop := context.WithCancelCause(context.Background())
	e := &errand{stop: stop, orphan: time.AfterFunc(orphanTimeout, func() { stop(errOrphaned) }), ended: make(chan struct{})}
	s.errands[o] = e
	go func() {
		defer s.working.Done()
		began := time.Now().Round(0) // by a clock that goes on while the machine sleeps
		if e.done, e.err = s.work(ctx, o, &e.pulse); e.err != nil {
			e.err = errors.New(s.Masker.String(cmp.Or(context.Cause(ctx), e.err).Error()))
			s.say(journal.Bad, o.Scope, "%v", e.err)
		}
		close(e.ended)
		if e.err == nil && time.Since(began) > workTimeout { // no call is given up on sooner
			s.withdraw(o)
		}
	}()
	return e, nil
}

// withdraw deletes a reply whose request is gone from the remote: the call was
// given up on, and its run may have ended.
func (s *shop) withdraw(o order) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if names, err := s.repo.Sent(ctx, origin, o.Scope); err == nil && !slices.Contains(names, o.in()) {
		_ = s.repo.Discard(ctx, origin, o.Scope, []string{o.out()}) // nobody reads it
	}
}
