package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
)

// drawBoard gives the list the room that it needs, and the latest progress the rest.
func (m *model) drawBoard(room int) []line {
	b := &m.board
	above, below := m.standing(), m.questions()
	room -= len(above) + len(below)
	activity := 0
	if room >= 12 && len(m.run.Events) > 0 {
		if activity = room - len(b.rows) - 1; activity < 4 {
			activity = min(room/4+1, 7)
		}
	}
	height := max(0, room-activity-1) // a line follows the list
	b.scroll(height)
	end := min(b.top+height, len(b.rows))
	var list []line
	for i := b.top; i < end; i++ {
		list = append(list, m.drawRow(b.rows[i], i == b.cursor))
	}
	return slices.Concat(above, window(list, 0, height), []line{{faint.of(m.beyond(end))}}, m.activity(activity), below)
}

// beyond says what the list holds outside the screen.
func (m *model) beyond(end int) string {
	var parts []string
	count := func(arrow string, rows []row) {
		all, running := 0, 0
		for _, r := range rows {
			if r.selectable() {
				all++
				if r.step != nil && r.step.Outcome == status.Underway {
					running++
				}
			}
		}
		if running > 0 {
			parts = append(parts, fmt.Sprintf("%s %d more, %d running", arrow, all, running))
		} else if all > 0 {
			parts = append(parts, fmt.Sprintf("%s %d more", arrow, all))
		}
	}
	count("↑", m.board.rows[:min(m.board.top, end)])
	count("↓", m.board.rows[end:])
	return "  " + strings.Join(parts, "   ")
}

var levelTones = map[journal.Level]tone{journal.Good: good, journal.Warn: warn, journal.Remark: warn, journal.Bad: bad}

// activity returns height lines: a heading, the latest events, and a blank one.
func (m *model) activity(height int) []line {
	if height == 0 {
		return nil
	}
	lines := []line{rule(m.width, strong.of("Activity"))}
	for _, e := range m.run.Events[max(0, len(m.run.Events)-height+2):] {
		subject, width := cmp.Or(text.Line(e.Subject, 0), "tewake"), min(m.width*3/10, 32)
		if over := ansi.StringWidth(subject) - width; over > 0 { // a key's end says the most
			subject = ansi.TruncateLeft(subject, over+1, "…")
		}
		lines = append(lines, line{
			faint.of("  " + e.At.In(m.now().Location()).Format("15:04:05") + "  "), faint.cell(subject, width),
			gap(2), levelTones[e.Level].of(text.Line(e.Text, m.width)),
		})
	}
	return window(lines, 0, height)
}

// questions announces the open questions. None takes the keys by itself, so what
// is typed for another purpose answers nothing.
func (m *model) questions() (lines []line) {
	const most = 3
	all := m.run.Questions
	for _, q := range all[:min(len(all), most)] {
		lines = append(lines, line{alert.of(" " + questionLabel(q) + " "), gap(1), warn.of(text.FirstLine(q.Text))})
	}
	if len(all) > most {
		lines = append(lines, line{warn.of(fmt.Sprintf("and %d more", len(all)-most))})
	}
	if len(lines) > 0 {
		lines = append(lines, nil)
	}
	return lines
}

func questionLabel(q status.Question) string {
	if q.Task != "" {
		return "Question " + q.ID + ", task " + q.Task
	}
	return "Question " + q.ID
}

var pageKeys = map[string]pageKind{"t": transcriptPage, "r": reportPage, "d": diffPage}

func (m *model) pressOnBoard(key string) tea.Cmd {
	b := &m.board
	if by, ok := scrollBy(key, b.height, len(b.rows)); ok {
		b.steered = true
		b.move(by)
		return nil
	}
	r, chosen := b.selected()
	kind, opens := pageKeys[key]
	switch {
	case key == "q":
		return tea.Quit
	case key == "esc":
		b.steered = false
		clear(b.open)
		b.arrange(&m.run)
	case key == "a" && len(m.run.Questions) > 0:
		i := slices.IndexFunc(m.run.Questions, func(q status.Question) bool { return r.task != nil && q.Task == r.task.ID })
		m.form = answerForm(m.run.Questions, max(i, 0))
	case key == "f" && m.run.TakesFeedback():
		m.form = feedbackForm(m.run.Team)
	case !chosen || !opens && key != "enter":
	case r.step == nil:
		m.notice = []span{faint.of("Task " + r.task.ID + " has not begun.")}
	case opens:
		return m.openPane(r, kind)
	case r.kind == taskRow:
		b.steered, b.open[r.task.ID] = true, !b.open[r.task.ID]
		b.arrange(&m.run)
	case r.step.Outcome == status.Underway:
		return m.openPane(r, transcriptPage)
	default:
		return m.openPane(r, reportPage)
	}
	return nil
}

// scrollBy returns how far a key moves in total lines, of which a page is shown.
func scrollBy(key string, page, total int) (int, bool) {
	switch key {
	case "up", "k":
		return -1, true
	case "down", "j":
		return 1, true
	case "pgup", "b":
		return -max(1, page-1), true
	case "pgdown", "space":
		return max(1, page-1), true
	case "home", "g":
		return -total, true
	case "end", "G":
		return total, true
	}
	return 0, false
}
