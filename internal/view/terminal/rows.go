package terminal

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
)

// The widths of a row's columns. From wide on, rows have their cost too.
const (
	wide       = 100
	stateWidth = 9
	tryWidth   = 5
	timeWidth  = 6
	costWidth  = 7
)

func (m *model) drawRow(r row, selected bool) line {
	l := line{gap(2)}
	if selected {
		l = line{active.of("❯ ")}
	}
	if r.kind != taskRow && r.task != nil {
		l = append(l, gap(m.idWidth()+3))
	}
	switch r.kind {
	case groupRow:
		if r.note == "" {
			return rule(m.width, strong.of(r.label))
		}
		return rule(m.width, strong.of(r.label), faint.of(" "+r.note))
	case doingRow:
		if r.task == nil || m.board.open[r.task.ID] {
			l = append(l, gap(2))
		}
		return append(l, faint.of("└ "+r.label+"  "), active.of(r.step.Doing))
	case taskRow:
		return m.drawTask(l, r, selected)
	}
	return m.drawStep(l, r.step, selected)
}

func (m *model) idWidth() int { return min(m.board.idWidth, 10) }

func (m *model) roleWidth() int {
	if m.width >= wide {
		return 20
	}
	return 14
}

func (m *model) drawTask(l line, r row, selected bool) line {
	t := r.task
	state, where, whereTone := m.run.StateOf(*t), "", normal
	switch {
	case t.State == journal.TaskPending || t.State == journal.TaskBlocked:
		if whereTone = faint; len(t.BlockedBy) > 0 {
			where = "after " + text.Some(t.BlockedBy)
		}
	case r.step == nil || t.State == journal.TaskDone || t.State == journal.TaskSkipped:
	case t.State == journal.TaskRunning && r.step.Outcome == status.Awaiting:
		where = "your answer"
	case state != string(t.State) || r.step.Kind != journal.QuestionStep:
		where = r.step.Name
	}
	mark, finished := markOf(state), t.Finished
	if state == string(journal.TaskRunning) { // between two steps too
		finished = time.Time{}
	}
	cost := t.Usage.CostUSD
	if t.Usage.Turns == 0 {
		cost = nil
	}
	l = append(l, mark.tone.of(mark.glyph+" "), faint.cell(t.ID, m.idWidth()), gap(1), emphasis(selected).of(text.Line(t.Title, 0)))
	right := line{whereTone.cell(where, m.roleWidth()), gap(1), mark.tone.cell(state, stateWidth)}
	if m.width < 60 {
		right = right[2:]
	}
	return spread(l, append(right, m.figures(t.Attempt, t.Started, finished, cost)...), m.width)
}

func (m *model) drawStep(l line, s *status.Step, selected bool) line {
	mark := markOf(s.Outcome)
	l = append(l, mark.tone.of(mark.glyph+" "), emphasis(selected).of(s.Name))
	if s.Summary != "" {
		l = append(l, gap(max(2, m.roleWidth()+1-len(s.Name))), faint.of(text.Line(text.FirstLine(s.Summary), m.width)))
	}
	return spread(l, append(line{mark.tone.cell(string(s.Outcome), stateWidth)}, m.figures(s.Attempt, s.Started, s.Finished, s.CostUSD)...), m.width)
}

func emphasis(selected bool) tone {
	if selected {
		return strong
	}
	return normal
}

// figures is the end of a row: the attempt, the time and the cost.
func (m *model) figures(attempt int, started, finished time.Time, usd *float64) line {
	try, tryTone, took, cost := "", faint, "", ""
	if attempt > 0 {
		try = fmt.Sprint("try ", attempt)
	}
	if attempt > 1 {
		tryTone = warn
	}
	if !started.IsZero() {
		took = m.took(started, finished)
	}
	l := line{gap(1), tryTone.flush(try, tryWidth), gap(1), faint.flush(took, timeWidth)}
	if usd != nil {
		cost = dollars(*usd)
	}
	if m.width >= wide && m.run.Usage.CostUSD != nil {
		l = append(l, gap(1), faint.flush(cost, costWidth))
	}
	return l
}

func (m *model) took(started, finished time.Time) string {
	return clock(cmp.Or(finished, m.lastSign()).Sub(started))
}

// player names the agent of a step, and the worker of a fleet that it is on.
func player(s *status.Step) string {
	if s.Worker == "" {
		return s.Agent
	}
	return text.Line(s.Agent+" on "+s.Worker, 0)
}
