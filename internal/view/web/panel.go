package web

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
)

// The side panel, which shows one task or one step over any tab.

type taskPanel struct {
	status.Work
	State string // as people are told it
	Rows  []row
}

// ChosenTask returns nil unless the panel shows a task.
func (p *page) ChosenTask() *taskPanel {
	if p.At.Task == "" {
		return nil
	}
	for _, work := range slices.Concat(p.Waves...) {
		if work.ID == p.At.Task {
			panel := &taskPanel{Work: work, State: p.StateOf(work)}
			for _, i := range work.Steps {
				panel.Rows = append(panel.Rows, p.Row(p.Steps[i]))
			}
			return panel
		}
	}
	return nil
}

type stepPanel struct {
	row
	Report  string
	Patch   patch
	Log     log
	Problem error
}

// ChosenStep returns nil unless the panel shows a step.
func (p *page) ChosenStep() *stepPanel {
	var chosen, latest *status.Step
	for i, s := range p.Steps {
		if s.Key == p.At.Step {
			if latest = &p.Steps[i]; int(s.Started.UnixMilli()) == p.At.Began {
				chosen = latest
			}
		}
	}
	if chosen == nil { // a step that is resumed begins again
		if chosen = latest; chosen == nil {
			return nil
		}
	}
	panel := &stepPanel{row: p.Row(*chosen), Patch: p.patchOf(func(w io.Writer) error { return p.app.StepDiff(p.ctx, w, *chosen) })}
	if chosen == latest { // the report and the log are found by key
		var unread error
		panel.Report, panel.Problem = p.app.StepReport(p.ID, chosen.Key)
		panel.Log, unread = p.logOf(chosen.Key)
		panel.Problem = errors.Join(panel.Problem, unread)
	}
	return panel
}

// log is the end of a step's transcripts or check output.
type log struct {
	Lines   []logLine
	Earlier int // lines that are left out
}

type logLine struct {
	Text string
	// Heading says that it names the log that the next lines are of.
	Heading bool
}

// Prompt reports whether it quotes what the agent was told.
func (l logLine) Prompt() bool { return l.Text == ">" || strings.HasPrefix(l.Text, "> ") }

func (p *page) logOf(key string) (l log, err error) {
	const mostLines, longestLine = 1500, 2000
	trim := func() {
		over := max(0, len(l.Lines)-mostLines)
		l.Lines, l.Earlier = slices.Delete(l.Lines, 0, over), l.Earlier+over
	}
	current := key
	err = p.app.Transcripts(p.ctx, p.ID, app.LogQuery{Step: key}, func(step, line string) {
		if !strings.HasPrefix(step, key) { // a query matches anywhere in a key
			return
		}
		if step != current {
			current, l.Lines = step, append(l.Lines, logLine{step, true})
		}
		if len(line) > longestLine {
			line = strings.ToValidUTF8(line[:longestLine], "") + "…"
		}
		if l.Lines = append(l.Lines, logLine{Text: text.Printable(line)}); len(l.Lines) > 2*mostLines {
			trim()
		}
	})
	if trim(); errors.As(err, new(*fault.Input)) { // it has none
		err = nil
	}
	return l, err
}
