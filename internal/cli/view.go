package cli

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/view/terminal"
)

// carry starts a job, under the terminal view where there is one. note stands in its heading.
func (c *cli) carry(ctx context.Context, a *app.App, job *app.Job, note string) (app.Outcome, error) {
	if c.detached != nil || !c.draws() {
		return job.Start(ctx)
	}
	for {
		outcome, again, err := c.underView(ctx, a, job, note)
		if err != nil || !again || ctx.Err() != nil {
			return outcome, err
		}
		if job, err = a.Resume(ctx, outcome.Status.ID, app.Options{}); err != nil {
			return outcome, err
		}
	}
}

// underView reports whether the user wrote to the run after the job had ended.
func (c *cli) underView(ctx context.Context, a *app.App, job *app.Job, note string) (_ app.Outcome, again bool, _ error) {
	var written atomic.Bool
	var view sync.WaitGroup
	ended := make(chan struct{})
	s := &cover{progress: a.Progress, prompt: a.Prompt, lifted: make(chan struct{})}
	a.Progress, a.Prompt = s.event, s.ask
	defer func() {
		close(ended)
		view.Wait()
		a.Progress, a.Prompt, again = s.progress, s.prompt, written.Load()
	}()
	job.Began = func(run status.Run) error {
		s.lower()
		view.Go(func() {
			ctrlC, err := c.showView(ctx, a, run.ID, terminal.View{Ended: ended, Note: note, Resume: func() error { written.Store(true); return nil }})
			if ctrlC { // as the terminal would have, so that the next one kills
				_ = syscall.Kill(os.Getpid(), syscall.SIGINT) // a process may always signal itself
				<-ctx.Done()
			}
			if err != nil && ctx.Err() == nil {
				c.printer(c.stderr).Error("the terminal view has closed: "+err.Error(), "The run goes on. --plain does without the view.")
			}
			s.lift()
		})
		return nil
	}
	outcome, err := job.Start(ctx)
	return outcome, false, err
}

// cover keeps a run's lines and prompts off the screen while the view has it.
type cover struct {
	progress func(journal.Event)
	prompt   func(context.Context, status.Question, error) (string, bool)
	lifted   chan struct{}

	mu       sync.Mutex
	down     bool
	warnings []journal.Event // tewake's own, which belong in the scrollback
}

func (s *cover) lower() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down = true
}

func (s *cover) lift() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.warnings {
		s.progress(e)
	}
	s.down = false
	close(s.lifted)
}

func (s *cover) event(e journal.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.down {
		s.progress(e)
	} else if e.Subject == "" && e.Level == journal.Warn {
		s.warnings = append(s.warnings, e)
	}
}

// ask keeps the run waiting while the view, which answers through the inbox, is
// open. To leave the view is to leave the question for later.
func (s *cover) ask(ctx context.Context, q status.Question, complaint error) (string, bool) {
	select {
	case <-s.lifted:
		return s.prompt(ctx, q, complaint)
	default:
	}
	select {
	case <-s.lifted:
	case <-ctx.Done():
	}
	return "", false
}

// inForeground is false for a shell's background job, which taking the terminal would stop.
func inForeground(tty *os.File) bool {
	group, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	return err != nil || group == syscall.Getpgrp()
}
