package terminal

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
)

// form takes an answer or feedback. It begins with no option chosen, so that a
// stray Enter approves nothing.
type form struct {
	question status.Question // with no ID for feedback
	several  bool            // other questions are open too
	label    string

	choice    int // among the options, or -1
	field     field
	top, room int  // of the question's text
	long      bool // not all of that has room
	sending   bool
}

func answerForm(open []status.Question, i int) *form {
	return &form{question: open[i], several: len(open) > 1, label: questionLabel(open[i]), choice: -1}
}

func (f *form) placeholder() string {
	switch {
	case f.question.ID == "":
		return "your feedback"
	case f.question.Kind.TakesFreeWords() && f.choice < 0:
		return "your answer, in your own words"
	}
	return "your comment, if any"
}

func feedbackForm(team bool) *form {
	about := "What should change? The planner replans what is unfinished, and adds tasks."
	if team {
		about = "What should change? The team hears it."
	}
	return &form{question: status.Question{Text: about}, label: "Feedback", choice: -1}
}

func (f *form) hints() (hints []hint) {
	if len(f.question.Options) > 0 {
		hints = append(hints, hint{"tab", "choose"})
	}
	hints = append(hints, hint{"enter", "send"})
	if f.question.File != "" {
		hints = append(hints, hint{"^O", "edit the file"})
	}
	if f.long {
		hints = append(hints, hint{"↑↓", "scroll"})
	}
	if f.several {
		hints = append(hints, hint{"^N", "next question"})
	}
	return append(hints, hint{"^J", "new line"})
}

func (m *model) pressInForm(key tea.KeyPressMsg) tea.Cmd {
	f := m.form
	if f.sending {
		return nil
	}
	name, options := key.String(), len(f.question.Options)
	switch empty := f.field.String() == ""; {
	case name == "esc":
		m.form = nil
	case name == "enter":
		return m.send()
	case name == "ctrl+o" && f.question.File != "":
		return edit(m.view.Project.Root(), f.question.File)
	case name == "ctrl+n" && f.several && len(m.run.Questions) > 0:
		m.form = answerForm(m.run.Questions, (m.indexOf(f.question)+1)%len(m.run.Questions))
	case name == "tab", name == "right" && empty: // past the last option comes none again
		f.choice = (f.choice+2)%(options+1) - 1
	case name == "shift+tab", name == "left" && empty:
		f.choice = (f.choice+options+1)%(options+1) - 1
	case name == "up", name == "down", name == "pgup", name == "pgdown":
		by, _ := scrollBy(name, f.room, 0)
		f.top = max(0, f.top+by)
	default:
		f.field.press(key)
	}
	return nil
}

func (m *model) indexOf(q status.Question) int {
	return slices.IndexFunc(m.run.Questions, func(open status.Question) bool { return open.ID == q.ID })
}

// draw returns the form's lines and the cursor's place. The question's text
// scrolls, so that the options and the field are always in sight.
func (f *form) draw(width, height int) (lines []line, x, y int) {
	const mostTyped = 5
	input := []line{nil}
	if f.question.File != "" {
		input = append(input, line{faint.of("File  "), normal.of(f.question.File)}, nil)
	}
	input = append(input, f.options(width, max(1, height/3))...)
	typed, x, y := f.field.draw(width - 2)
	first := max(0, y+1-mostTyped)
	y += len(input) - first
	for i, row := range typed[first:min(len(typed), first+mostTyped)] {
		l := line{gap(2), normal.of(row)}
		if i == 0 {
			l[0] = active.of("❯ ")
		}
		if f.field.String() == "" {
			l[1] = faint.of(f.placeholder())
		}
		input = append(input, l)
	}

	question := normal.wrap(f.question.Text, width)
	f.room = max(0, min(len(question), height-len(input)-2))
	f.top = min(f.top, len(question)-f.room)
	var place line
	if f.long = f.room < len(question); f.long {
		place = line{faint.of(fmt.Sprintf(" %d-%d of %d", f.top+1, f.top+f.room, len(question)))}
	}
	head := append(rule(width-place.width(), alert.of(" "+f.label+" ")), place...)
	return slices.Concat([]line{head}, window(question, f.top, f.room), input), x + 2, y + 1 + f.room
}

// options returns them side by side if they fit, or else as a list of at most
// height lines around the chosen one.
func (f *form) options(width, height int) (list []line) {
	var across line
	focus := 0
	for i, option := range f.question.Options {
		radio, t := "○ ", normal
		if i == f.choice {
			radio, t, focus = "● ", active, len(list)
		}
		option = text.Line(option, 0)
		across = append(across, t.of(radio+option), gap(3))
		for _, l := range t.wrap(option, width-2) {
			list, radio = append(list, append(line{t.of(radio)}, l...)), "  "
		}
	}
	switch {
	case len(list) == 0:
		return nil
	case across.width() <= width:
		return []line{across, nil}
	case len(list) > height:
		list = window(list, min(focus, len(list)-height), height)
		return append(list, line{faint.of(fmt.Sprintf("  %d options in all", len(f.question.Options)))})
	}
	return append(list, nil)
}
