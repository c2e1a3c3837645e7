package terminal

import (
	"github.com/tewake/tewake/internal/journal"
)

type hint struct{ key, does string }

// help lists the keys that do something now. The way out always has room.
func (m *model) help() line {
	var hints, out []hint
	switch {
	case m.form != nil:
		hints, out = m.form.hints(), []hint{{"esc", "back"}}
	case m.pane != nil:
		hints, out = []hint{{"↑↓", "scroll"}, {"tab", "next page"}}, []hint{{"esc", "back"}}
		if len(m.pane.steps) > 1 {
			hints = append(hints, hint{"←→", "other steps"})
		}
		hints = append(hints, hint{"g G", "top, end"})
	default:
		hints, out = m.boardHints()
	}
	right := hintLine(out)
	for len(hints) > 0 && hintLine(hints).width()+right.width()+2 > m.width {
		hints = hints[:len(hints)-1]
	}
	return spread(hintLine(hints), right, m.width)
}

func (m *model) boardHints() (hints, out []hint) {
	if len(m.run.Questions) > 0 {
		hints = append(hints, hint{"a", "answer"})
	}
	hints = append(hints, hint{"↑↓", "move"}, hint{"enter", "open"})
	if m.run.TakesFeedback() {
		hints = append(hints, hint{"f", "feedback"})
	}
	hints = append(hints, hint{"t", "transcript"}, hint{"r", "report"}, hint{"d", "diff"})
	switch {
	case m.view.Ended == nil:
		return hints, []hint{{"q", "leave"}}
	case m.run.Waiting != nil && m.run.Waiting.Reason == journal.ForQuestion:
		return hints, []hint{{"q", "later"}, {"^C", "stop"}}
	}
	return append(hints, hint{"q", "plain lines"}), []hint{{"^C", "stop"}}
}

func hintLine(hints []hint) (l line) {
	for i, h := range hints {
		if i > 0 {
			l = append(l, gap(2))
		}
		l = append(l, strong.of(h.key), faint.of(" "+h.does))
	}
	return l
}
