package app

import (
	"context"
	"time"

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

// passOn passes the run's lock to a job that takes up what j has missed, and returns
// that. If there is none, it lets go of the lock.
func (j *Job) passOn(ctx context.Context, end journal.Standing) *Job {
	next, missed := j.successor(ctx, end)
	if next != nil { // in time for the run never to look stopped
		next.lock = j.lock
		return next
	}
	if j.lock.Release(); !missed {
		next, _ = j.successor(ctx, end)
	}
	return next
}

// successor returns the job that `resume` would start, if j has missed the user's word
// and stopped for nothing else. Where that cannot start, it says why.
func (j *Job) successor(ctx context.Context, end journal.Standing) (next *Job, missed bool) {
	stopped := end.State == journal.Interrupted || end.State == journal.Cancelled
	troubled := end.Message != "" && end.State != journal.Standby // by what no answer mends
	if stopped || troubled || ctx.Err() != nil {
		return nil, false
	}
	missed, err := j.run.Missed(j.latest)
	if missed {
		next, err = j.app.Resume(ctx, j.run.ID, j.own)
	}
	if err != nil {
		j.progress(journal.Event{At: time.Now(), Level: journal.Warn, Text: "could not go on with your answer or feedback: " + fault.Explain(err)})
		return nil, true
	}
	return next, missed
}
