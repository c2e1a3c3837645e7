package app

import (
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

// GoOn calls resume unless a process is there to take up an answer or feedback.
// s is the status that Answer or Feedback returned.
func (a *App) GoOn(s status.Run, resume func() error) error {
	return goOn(s, func() (status.Run, error) { return a.Status(s.ID) }, resume)
}

func goOn(s status.Run, look func() (status.Run, error), resume func() error) error {
	// A process that has just parked holds its lock a little longer, and hears nothing more.
	for patience := 20; patience > 0 && s.Live && s.State != journal.Running; patience-- {
		time.Sleep(50 * time.Millisecond)
		later, err := look()
		if err != nil || later.State != s.State && later.Unheard == 0 { // or it was listening after all
			return err
		}
		s = later
	}
	if s.Live {
		return nil
	}
	err := resume()
	if err != nil {
		if later, unread := look(); unread == nil && later.Live { // someone else was quicker
			return nil
		}
	}
	return err
}
