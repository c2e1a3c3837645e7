// Package terminal draws a run on the whole of a terminal while it changes, and
// takes the user's answers and feedback.
package terminal

import (
	"context"
	"io"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

// framesPerSecond is low because the renderer keeps waking for half a second after each change.
const framesPerSecond = 15

// Project is the part of app.App that the view uses.
type Project interface {
	Root() string
	Transcripts(ctx context.Context, ref string, q app.LogQuery, show func(step, line string)) error
	StepReport(ref, key string) (string, error)
	StepDiff(ctx context.Context, w io.Writer, step status.Step) error
	Answer(ref, questionID string, reply app.Reply, channel journal.Channel) (status.Run, error)
	Feedback(ref, words string, channel journal.Channel) (status.Run, error)
	GoOn(s status.Run, resume func() error) error
}

// View is one showing of a run.
type View struct {
	Project Project
	// Next is an app.Watcher's.
	Next func(context.Context) (status.Detail, error)
	// Resume is called after an answer or feedback to a run that no process works on.
	Resume func() error
	// Ended is nil for a run of another process. Once it is closed the view closes
	// too, as soon as the user is neither reading nor writing.
	Ended <-chan struct{}
	// Note stands under the heading throughout.
	Note string

	In, Out *os.File
	Color   bool
}

// Show returns once the user has left, or the run or ctx has ended, with the
// terminal as it was. Ctrl-C sends no signal meanwhile, so Show reports it.
func (v View) Show(ctx context.Context) (ctrlC bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	first, err := v.Next(ctx)
	if err != nil {
		return false, err
	}
	profile := colorprofile.ASCII
	if v.Color {
		profile = colorprofile.ANSI
	}
	m := newModel(ctx, v, first, time.Now)
	_, err = tea.NewProgram(m, tea.WithInput(v.In), tea.WithOutput(v.Out), tea.WithColorProfile(profile), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler()).Run()
	if err == nil {
		err = m.err
	}
	return m.ctrlC, err
}
