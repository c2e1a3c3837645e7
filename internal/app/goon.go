package app

import (
	"context"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

// How an answer or feedback reaches a run, whenever it comes. The sender posts it and
// then looks at the lock; a job lets go of the lock and then looks at the inbox. So at
// least one of them sees the other.

// GoOn calls resume unless a process is there to take up an answer or feedback.
// s is the status that Answer or Feedback returned.
func (a *App) GoOn(s status.Run, resume func() error) error {
	if s.Live {
		return nil
	}
	err := resume()
	if err != nil {
		if later, unread := a.Status(s.ID); unread == nil && later.Live { // someone else was quicker
			return nil
		}
	}
	return err
}

// passOn hands a run's lock to the job that successor returns, or else lets go of it.
// Unless the first call has settled the matter, it then asks once more.
func passOn(lock *journal.Lock, successor func() (next *Job, settled bool)) *Job {
	next, settled := successor()
	if next != nil { // in time for the run never to look stopped
		next.lock = lock
		return next
	}
	if lock.Release(); !settled {
		next, _ = successor()
	}
	return next
}

// successor returns the job that `resume` would start, if j has missed the user's word.
// Where that cannot start, it says why.
func (j *Job) successor(ctx context.Context, end journal.Standing) (next *Job, settled bool) {
	if end.State == journal.Interrupted || end.State == journal.Cancelled || end.Reason == journal.ForDisk || ctx.Err() != nil {
		return nil, true
	}
	missed, err := j.run.Missed(j.latest)
	if missed {
		next, err = j.app.Resume(ctx, j.run.ID, j.own)
	}
	if err != nil {
		j.say(journal.Warn, "could not go on with your answer or feedback: %s", fault.Explain(err))
		_ = j.run.Write() // it has been shown
		return nil, true
	}
	return next, missed
}
