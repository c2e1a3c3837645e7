package terminal

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/status"
)

// rest is the least time between two reads, so that a busy run is not slowed by its view.
const rest = 50 * time.Millisecond

// model is the board, with at most one of a pane and a form over it.
type model struct {
	view View
	ctx  context.Context
	now  func() time.Time

	run           status.Detail
	width, height int // within the margins
	board         board
	pane          *pane
	form          *form
	// notice stands above the help until the next key.
	notice []span

	ended, ctrlC bool
	err          error
}

type (
	changed status.Detail
	ticked  struct{}
	ended   struct{}
	broke   struct{ err error }
)

func newModel(ctx context.Context, v View, first status.Detail, now func() time.Time) *model {
	m := &model{view: v, ctx: ctx, now: now, run: first, board: board{open: map[string]bool{}}}
	m.board.arrange(&m.run)
	return m
}

func (m *model) Init() tea.Cmd {
	closes := func(done <-chan struct{}, msg tea.Msg) tea.Cmd {
		return func() tea.Msg {
			select {
			case <-done:
				return msg
			case <-m.ctx.Done():
				return tea.QuitMsg{}
			}
		}
	}
	return tea.Batch(m.next, tick(), closes(m.view.Ended, ended{}), closes(m.ctx.Done(), tea.QuitMsg{}))
}

func (m *model) next() tea.Msg {
	time.Sleep(rest)
	if m.ctx.Err() != nil {
		return nil
	}
	d, err := m.view.Next(m.ctx)
	switch {
	case m.ctx.Err() != nil:
		return nil
	case err != nil:
		return broke{err}
	}
	return changed(d)
}

func tick() tea.Cmd { return tea.Every(time.Second, func(time.Time) tea.Msg { return ticked{} }) }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.update(msg)
	if m.ended && m.pane == nil && m.form == nil {
		return m, tea.Quit
	}
	return m, cmd
}

func (m *model) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = max(1, msg.Width-2), msg.Height
	case changed:
		m.run = status.Detail(msg)
		m.board.arrange(&m.run)
		m.warnIfAnswered()
		return tea.Batch(m.next, m.refreshPane())
	case ticked:
		return tick()
	case ended:
		m.ended = true
	case broke:
		m.err = msg.err
		return tea.Quit
	case grown:
		if m.pane != nil && m.pane.page == msg.page {
			return m.pane.take()
		}
	case sent:
		m.settle(msg)
	case edited:
		m.complain(msg.err)
	case tea.PasteMsg:
		if m.form != nil && !m.form.sending {
			m.form.field.insert(msg.Content)
		}
	case tea.KeyPressMsg:
		return m.press(msg)
	}
	return nil
}

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	m.notice = nil
	switch {
	case key.String() == "ctrl+c":
		m.ctrlC = true
		return tea.Quit
	case key.String() == "ctrl+z" && hasJobControl():
		return tea.Exec(suspension{}, nil)
	case m.form != nil:
		return m.pressInForm(key)
	case m.pane != nil:
		return m.pressInPane(key.String())
	}
	return m.pressOnBoard(key.String())
}

func (m *model) complain(err error) {
	if err != nil {
		m.notice = []span{bad.of(fault.Explain(err))}
	}
}

func (m *model) View() tea.View {
	v := tea.View{AltScreen: true}
	if m.height == 0 {
		return v
	}
	head := m.heading()
	var foot []line
	for _, s := range m.notice {
		foot = append(foot, s.tone.wrap(s.text, m.width)...)
	}
	var body []line
	room := max(0, m.height-len(head)-len(foot)-1)
	switch {
	case m.form != nil:
		var x, y int
		body, x, y = m.form.draw(m.width, room)
		v.Cursor = tea.NewCursor(1+x, len(head)+y) // the real one, at which an input method composes
	case m.pane != nil:
		body = m.drawPane(room)
	default:
		body = m.drawBoard(room)
	}
	var rows []string
	for _, l := range window(slices.Concat(head, window(body, 0, room), foot, []line{m.help()}), 0, m.height) {
		rows = append(rows, " "+l.cut(m.width).String())
	}
	v.Content = strings.Join(rows, "\n")
	return v
}
