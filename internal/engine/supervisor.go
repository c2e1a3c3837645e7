package engine

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/journal"
)

// pollEvery is how soon a live run hears of an answer from another process, and
// other processes of its progress.
const pollEvery = 100 * time.Millisecond

// supervisor connects an execution with what lies outside it: it reads the
// inbox, keeps the stage's standing current, and decides what happens when no
// scope can go on. Only Execute's goroutine uses it.
type supervisor struct {
	*execution
	seen      int64 // the last message read from the inbox
	started   bool  // the inbox has been read up to where it was at the start
	standing  journal.Standing
	announced journal.Standing
	prompt    *prompt
	declined  bool      // the person at the terminal will not answer now
	tableDue  time.Time // before which the task table, if it is slow to write, may lag
	hindered  time.Time // since when the fleet has had an obstacle
}

func (w *supervisor) run() {
	tick := time.NewTicker(pollEvery)
	defer tick.Stop()
	defer w.endPrompt()
	idle := w.idle
	for {
		var answered chan bool
		if w.prompt != nil {
			answered = w.prompt.answered
		}
		select {
		case <-w.ctx.Done():
			return
		case <-tick.C:
		case <-idle:
		case ok := <-answered:
			w.prompt.cancel()
			w.prompt, w.declined = nil, !ok
		}
		if err := w.poll(); err != nil {
			w.fault(err)
			return
		}
		// While the run stays idle, each poll signals so again.
		if idle = w.idle; w.decide() {
			idle = nil
		}
	}
}

// poll writes what is pending and reads what is new.
func (w *supervisor) poll() error {
	if err := w.Run.Write(); err != nil {
		return err
	}
	if began := time.Now(); began.After(w.tableDue) {
		if err := w.flush(); err != nil {
			return err
		}
		w.tableDue = began.Add(50 * time.Since(began))
	}
	messages, err := w.Run.Inbox(w.seen)
	if err != nil {
		return err
	}
	for _, m := range messages {
		w.seen = m.Seq
		if m.Kind == journal.Stop {
			w.halt(journal.Standing{State: journal.Cancelled})
		} else if m.Kind == journal.Pause && w.started {
			w.halt(journal.Standing{State: journal.Interrupted})
		}
	}
	w.change(func() {
		for _, m := range messages {
			switch m.Kind {
			case journal.Answer:
				w.answers[m.Question] = m
			case journal.Feedback:
				w.feedback = append(w.feedback, m)
			}
		}
	})
	return nil
}

func (w *supervisor) flush() error {
	if err := w.Run.Write(); err != nil || w.folder == nil {
		return err
	}
	return w.folder.refreshTasks()
}

// decide parks the execution if only a later one can go on. It reports whether
// every scope is blocked.
func (w *supervisor) decide() (idle bool) {
	blocked, idle := w.suspensions()
	if idle && len(blocked) == 0 {
		w.fault(errors.New("internal error: every scope waits for another"))
		return true
	}
	if !idle {
		w.endPrompt()
		if w.hinder() {
			return false
		}
		w.record(journal.Standing{State: journal.Running})
		if w.announced.State == journal.Standby || w.announced.Reason == journal.ForWorker { // the next is news again
			w.announced = journal.Standing{}
		}
		return false
	}
	w.hindered = time.Time{}
	standing := standingAt(blocked[0])
	if q := w.toPrompt(blocked); q != nil {
		w.startPrompt(*q)
	} else if w.endPrompt(); !slices.ContainsFunc(blocked, func(s suspension) bool { return s.passes }) {
		w.halt(standing)
		return true
	}
	w.announce(standing)
	return true
}

func (w *supervisor) announce(standing journal.Standing) {
	w.record(standing)
	if standing != w.announced && w.Waiting != nil {
		if err := w.Run.Write(); err != nil { // first, so that whoever is told finds it in `status`
			w.fault(err)
			return
		}
		w.announced = standing
		w.Waiting(standing)
	}
}

// hinder reports whether the run waits for its fleet, which it does as long as for a limit.
func (w *supervisor) hinder() bool {
	const grace = 2 * time.Second // in which a worker that was doubted is confirmed
	var obstacle string
	if w.Fleet != nil {
		obstacle = w.Fleet.Obstacle()
	}
	if obstacle == "" || w.hindered.IsZero() {
		w.hindered = time.Now()
	}
	waited := time.Since(w.hindered)
	if obstacle == "" || waited < grace {
		return false
	}
	standing := journal.Standing{State: journal.Waiting, Reason: journal.ForWorker, Message: obstacle}
	if standing != w.standing {
		w.record(standing)
		if err := w.Run.Write(); err != nil { // first, so that `status` agrees with the line
			w.fault(err)
		}
		w.show("", journal.Warn, obstacle)
	}
	if waited > time.Duration(w.Config.Timeouts.Limit) {
		w.halt(standing)
	} else {
		w.announce(standing)
	}
	return true
}

// suspensions reports whether every scope is blocked and if so why, the most
// pressing cause first.
func (w *supervisor) suspensions() (all []suspension, idle bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.active > 0 {
		return nil, false
	}
	for _, waiter := range w.waiters {
		if waiter.why.reason != "" {
			all = append(all, waiter.why)
		}
	}
	slices.SortStableFunc(all, func(a, b suspension) int { return cmp.Compare(urgency(a), urgency(b)) })
	return all, true
}

func (w *supervisor) record(standing journal.Standing) {
	if standing != w.standing {
		w.standing = standing
		stage := w.Stage
		stage.Standing = standing
		w.Run.Add(stage)
	}
}

// finish stores how the execution ended.
func (w *supervisor) finish(end journal.Standing) error {
	switch end.State {
	case journal.Interrupted, journal.Cancelled:
		w.record(journal.Standing{State: journal.Running})
	case journal.Done: // for the caller to store
	default:
		w.record(end)
	}
	return w.flush()
}
