package app

import (
	"context"
	"io"
	"os"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// What the live views read. These methods, Statuses, Transcripts, Diff, Answer and
// Feedback may be called concurrently.

// lookEvery is how often a Watcher looks for a change. Looking is most of what an idle view costs.
const lookEvery = 80 * time.Millisecond

// Watcher follows one run, in this process or another. It is not for concurrent use.
type Watcher struct {
	app    *App
	id     string
	run    *journal.Run
	reader status.Reader
	agents map[string]agent.Agent

	seen     journal.Version
	detail   status.Detail
	underway []int            // the detail's steps whose transcripts may grow
	sizes    map[string]int64 // of the transcripts, when last read
}

// Watch returns a Watcher that has read nothing yet.
func (a *App) Watch(ref string) (*Watcher, error) {
	r, err := a.find(ref)
	if err != nil {
		return nil, err
	}
	return &Watcher{app: a, id: r.ID, run: r}, nil
}

// ID returns the run's.
func (w *Watcher) ID() string { return w.id }

// Next returns the run's Detail: at once the first time, and from then on when it
// may have changed. The caller may keep it.
func (w *Watcher) Next(ctx context.Context) (status.Detail, error) {
	for {
		changed, err := w.look()
		if err != nil || changed {
			return w.detail, err
		}
		select {
		case <-ctx.Done():
			return w.detail, ctx.Err()
		case <-time.After(lookEvery):
		}
	}
}

// Look is Next without the wait. It reports whether the Detail may have changed.
func (w *Watcher) Look() (d status.Detail, changed bool, err error) {
	changed, err = w.look()
	return w.detail, changed, err
}

func (w *Watcher) look() (changed bool, err error) {
	version, err := w.app.journal.Version()
	if err != nil {
		return false, err
	}
	if changed = version != w.seen || w.sizes == nil; !changed && w.detail.Live { // a process that is killed writes nothing
		live, err := w.run.Live()
		if changed = !live; err != nil {
			return false, err
		}
	}
	if changed {
		w.seen, err = version, w.read()
	}
	return w.readDoing() || changed, err
}

func (w *Watcher) read() (err error) {
	if w.run, err = w.app.find(w.id); err != nil {
		return err
	}
	settings, err := readSettings(w.run)
	if err != nil {
		return err
	}
	w.agents, w.sizes = newCast(w.app.repo.Root, settings.Config).agents, map[string]int64{}
	w.detail, err = w.reader.Read(w.run)
	w.detail.Budget = status.Budget(settings.budget())
	w.underway = nil
	for i := range w.detail.Steps {
		if step := &w.detail.Steps[i]; step.Outcome == status.Underway && w.agents[step.Agent] != nil {
			w.underway = append(w.underway, i)
		}
	}
	return err
}

// readDoing reports whether any agent is doing something new.
func (w *Watcher) readDoing() (changed bool) {
	for _, i := range w.underway {
		step := w.detail.Steps[i]
		if doing := w.doing(step); doing != "" && doing != step.Doing {
			if !changed {
				w.detail.Steps, changed = slices.Clone(w.detail.Steps), true
			}
			w.detail.Steps[i].Doing = doing
		}
	}
	return changed
}

// doing returns "" if there is no news of a turn.
func (w *Watcher) doing(step status.Step) string {
	if step.Worker != "" {
		heard, _ := os.ReadFile(turn.DoingFile(w.run.LogDir(), step.Key)) // none before its first heartbeat
		return text.Line(string(heard), 200)
	}
	path := turn.LogFile(w.run.LogDir(), step.Key)
	info, err := os.Stat(path)
	if err != nil || info.Size() == w.sizes[step.Key] {
		return ""
	}
	w.sizes[step.Key] = info.Size()
	return turn.LastDeed(path, w.agents[step.Agent])
}

// Version differs whenever any run may have changed, unless a process was killed.
func (a *App) Version() (journal.Version, error) {
	j, err := a.stored()
	if j == nil {
		return journal.Version{}, err
	}
	return j.Version()
}

// StepReport returns the Markdown that the turn with that key gave, or "".
func (a *App) StepReport(ref, key string) (string, error) {
	r, err := a.find(ref)
	if err != nil {
		return "", err
	}
	return status.Report(r, key)
}

// ReportFile returns one of a Detail's Reports, or "" if there is no such.
func (a *App) ReportFile(ref, path string) (string, error) {
	r, err := a.find(ref)
	if err != nil {
		return "", err
	}
	return r.FileText(path)
}

// StepDiff writes what a step of a Detail changed.
func (a *App) StepDiff(ctx context.Context, w io.Writer, step status.Step) error {
	if step.To == "" {
		return nil
	}
	return a.repo.Diff(ctx, w, step.From, step.To, git.DiffOptions{})
}

// Root returns the project's folder, which the paths in a status are relative to.
func (a *App) Root() string { return a.repo.Root }
