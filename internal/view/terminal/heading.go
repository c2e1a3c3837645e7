package terminal

import (
	"fmt"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

// heading is what every screen begins with: the run, its progress and its spend.
func (m *model) heading() []line {
	r := &m.run
	mark := markOf(r.State)
	state := line{mark.tone.of(mark.glyph + " " + string(r.State)), faint.of("  " + clock(m.lastSign().Sub(r.Created)))}
	title := line{badge.of(" tewake "), faint.of(fmt.Sprintf(" %s %d  ", r.Workflow, r.Number)), strong.of(text.Line(r.Title, 0))}
	lines := []line{spread(title, state, m.width)}
	spend := m.spend()
	if progress := m.progress(m.width - spend.width() - 2); progress.width()+2+spend.width() <= m.width {
		lines = append(lines, spread(progress, spend, m.width))
	} else {
		lines = append(lines, m.progress(m.width), spend)
	}
	if m.view.Note != "" {
		lines = append(lines, line{faint.of(m.view.Note)})
	}
	return append(lines, nil)
}

// lastSign is now, or when a run that has stopped last did anything.
func (m *model) lastSign() time.Time {
	if m.run.Live {
		return m.now()
	}
	if n := len(m.run.Events); n > 0 {
		return m.run.Events[n-1].At
	}
	return m.run.Created
}

func (m *model) progress(room int) line {
	if len(m.run.Tasks) == 0 {
		return line{normal.of(text.Count(len(m.run.Steps), "step"))}
	}
	done := 0
	for _, t := range m.run.Tasks {
		if t.State == journal.TaskDone {
			done++
		}
	}
	count := normal.of(fmt.Sprintf(" %d of %s", done, text.Count(len(m.run.Tasks), "task")))
	return append(meter(good, float64(done)/float64(len(m.run.Tasks)), min(max(room-len(count.text), 8), 24)), count)
}

// spend shows each thing that is spent against its bound, if it has one.
func (m *model) spend() (l line) {
	u, budget := m.run.Usage, m.run.Budget
	add := func(used, bound float64, show func(float64) string, unit string) {
		if len(l) > 0 {
			l = append(l, faint.of(" · "))
		}
		t := normal
		if bound > 0 {
			if unit = " of " + show(bound) + unit; used >= bound {
				t = bad
			} else if used >= 0.8*bound {
				t = warn
			}
		}
		l = append(l, t.of(show(used)), faint.of(unit))
	}
	count := func(n float64) string { return text.Rounded(int64(n)) }
	if u.CostUSD == nil {
		l = append(l, faint.of("cost not reported"))
	} else {
		caveat := ""
		if u.APIEquivalentUSD > 0 && u.APIEquivalentUSD == *u.CostUSD {
			caveat = " API equivalent"
		} else if u.APIEquivalentUSD > 0 {
			caveat = " partly API equivalent"
		}
		if u.UnpricedTurns > 0 {
			caveat += fmt.Sprintf(" (%d unpriced)", u.UnpricedTurns)
		}
		add(*u.CostUSD, budget.USD, dollars, caveat)
	}
	if u.InputTokens != nil && (budget.Tokens > 0 || m.width >= wide) {
		add(float64(u.AllTokens()), float64(budget.Tokens), count, " tokens")
	}
	add(float64(u.Turns), float64(budget.Turns), count, " turns")
	return l
}

func dollars(usd float64) string { return fmt.Sprintf("$%.2f", usd) }

// standing says why the run is not working, and where its work has gone.
func (m *model) standing() (lines []line) {
	r := &m.run
	if w := r.Waiting; w != nil && w.Reason != journal.ForQuestion {
		what := w.For()
		why := "Waiting for " + what
		if w.Until != nil {
			now := m.now()
			why = fmt.Sprintf("Waiting until %s for %s", w.Until.In(now.Location()).Format("Mon 15:04"), what)
			if left := w.Until.Sub(now); left > 0 {
				why += " (" + clock(left) + " from now)"
			}
		}
		lines = append(lines, line{warn.of(why)})
	}
	if r.Message != "" {
		message := warn.wrap(r.Message, m.width)
		lines = append(lines, message[:min(len(message), 3)]...)
	}
	stopped := []journal.State{journal.Interrupted, journal.Waiting, journal.Failed}
	if !r.Live && len(r.Questions) == 0 && slices.Contains(stopped, r.State) {
		lines = append(lines, line{faint.of("It has stopped. Go on with "), normal.of(fmt.Sprint("tewake resume ", r.Number))})
	}
	if d := r.Delivery; d != nil && d.PullRequest != nil {
		pull := line{faint.of("Pull request "), normal.of(d.PullRequest.URL)}
		if d.CI != nil {
			pull = append(pull, faint.of("  CI "), markOf(*d.CI).tone.of(string(*d.CI)))
		}
		lines = append(lines, pull)
	}
	if len(lines) > 0 {
		lines = append(lines, nil)
	}
	return lines
}

// clock returns a duration in at most six cells, up to 99 days.
func clock(d time.Duration) string {
	s := max(0, int(d.Seconds()))
	switch {
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 3600:
		return fmt.Sprintf("%dm%02ds", s/60, s%60)
	case s < 86400:
		return fmt.Sprintf("%dh%02dm", s/3600, s/60%60)
	}
	return fmt.Sprintf("%dd%02dh", s/86400, s/3600%24)
}
