package terminal

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
)

// pane shows a page about one step.
type pane struct {
	task  string        // "" for the steps of the whole run
	steps []status.Step // of that task
	at    int

	page        *page
	passages    []passage
	lines       []line // the passages, wrapped to width
	wrapped     int    // how many of them
	loaded      bool
	top         int
	following   bool // the end stays in sight as it grows
	width, room int
}

// openPane opens r's step or, for a task, its latest step that has such a page.
func (m *model) openPane(r row, kind pageKind) tea.Cmd {
	p := &pane{}
	if r.task != nil {
		p.task = r.task.ID
	}
	p.find(&m.run, *r.step)
	for i, s := range slices.Backward(p.steps) {
		if r.kind == taskRow && s.Kind == journal.TurnStep && (kind == transcriptPage || kind == reportPage && s.Summary != "" || s.To != "") {
			p.at = i
			break
		}
	}
	m.pane = p
	return m.turnTo(kind)
}

// find takes the steps from d, and stays at the one given.
func (p *pane) find(d *status.Detail, at status.Step) {
	before, after := looseSteps(d)
	indices := slices.Concat(before, after)
	for _, wave := range d.Waves {
		if i := slices.IndexFunc(wave, func(w status.Work) bool { return w.ID == p.task }); i >= 0 {
			indices = wave[i].Steps
		}
	}
	p.steps = nil
	for _, i := range indices {
		p.steps = append(p.steps, d.Steps[i])
	}
	if p.at = slices.IndexFunc(p.steps, func(s status.Step) bool { return sameStep(s, at) }); p.at < 0 {
		p.at, p.steps = len(p.steps), append(p.steps, at)
	}
}

func (m *model) turnTo(kind pageKind) tea.Cmd {
	p := m.pane
	if p.page != nil {
		p.page.close()
	}
	step := p.steps[p.at]
	*p = pane{task: p.task, steps: p.steps, at: p.at, following: kind == transcriptPage}
	p.page = load(m.ctx, m.view.Project, m.run.ID, step, kind)
	return p.page.await
}

// refreshPane reads the page again once its step has ended. A transcript grows by itself.
func (m *model) refreshPane() tea.Cmd {
	p := m.pane
	if p == nil {
		return nil
	}
	was := p.steps[p.at]
	if p.find(&m.run, was); p.steps[p.at].Outcome == was.Outcome {
		return nil
	}
	top, following := p.top, p.following
	cmd := m.turnTo(p.page.kind)
	p.top, p.following = top, following
	return cmd
}

// take adds what the page has read since the last time.
func (p *pane) take() tea.Cmd {
	var fresh []passage
	fresh, p.loaded = p.page.take()
	var cut bool
	if p.passages, cut = bounded(append(p.passages, fresh...)); cut {
		p.lines, p.wrapped = nil, 0
	}
	if p.loaded {
		return nil
	}
	return p.page.await
}

func (m *model) pressInPane(key string) tea.Cmd {
	p := m.pane
	if by, ok := scrollBy(key, p.room, len(p.lines)); ok {
		end := max(0, len(p.lines)-p.room)
		p.top = max(0, min(p.top+by, end))
		p.following = p.top == end && p.page.kind == transcriptPage
		return nil
	}
	if kind, ok := pageKeys[key]; ok {
		return m.turnTo(kind)
	}
	switch key {
	case "esc", "q":
		p.page.close()
		m.pane = nil
	case "tab":
		return m.turnTo((p.page.kind + 1) % pageKinds)
	case "shift+tab":
		return m.turnTo((p.page.kind + pageKinds - 1) % pageKinds)
	case "left", "h":
		p.at = max(p.at-1, 0)
		return m.turnTo(p.page.kind)
	case "right", "l":
		p.at = min(p.at+1, len(p.steps)-1)
		return m.turnTo(p.page.kind)
	}
	return nil
}

func (m *model) drawPane(room int) []line {
	p := m.pane
	head := m.paneHeading()
	questions := m.questions()
	if len(questions) > 0 {
		questions = questions[:1]
	}
	if p.room = max(0, room-len(head)-len(questions)-2); p.width != m.width {
		p.width, p.lines, p.wrapped = m.width, nil, 0
	}
	for ; p.wrapped < len(p.passages); p.wrapped++ {
		p.lines = append(p.lines, p.passages[p.wrapped].lines(p.width)...)
	}
	if end := max(0, len(p.lines)-p.room); p.following || p.loaded && p.top > end {
		p.top = end
	}
	var tabs, place line
	for kind, name := range pageNames {
		if pageKind(kind) == p.page.kind {
			tabs = append(tabs, badge.of(" "+name+" "))
		} else {
			tabs = append(tabs, faint.of(" "+name+" "))
		}
	}
	if len(p.lines) > p.room {
		place = line{faint.of(fmt.Sprintf(" %d-%d of %d", p.top+1, min(p.top+p.room, len(p.lines)), len(p.lines)))}
	}
	head = append(head, append(rule(m.width-place.width(), tabs...), place...))
	return slices.Concat(head, window(p.lines, p.top, p.room), []line{nil}, questions)
}

func (m *model) paneHeading() []line {
	p := m.pane
	step := &p.steps[p.at]
	title := line{strong.of("Whole run")}
	if i := slices.IndexFunc(m.run.Tasks, func(t status.Task) bool { return t.ID == p.task }); i >= 0 {
		title = line{faint.of("Task " + p.task + "  "), strong.of(text.Line(m.run.Tasks[i].Title, 0))}
	}
	facts := []string{m.took(step.Started, step.Finished)}
	if step.Attempt > 0 {
		facts = append(facts, fmt.Sprint("try ", step.Attempt))
	}
	if who := player(step); who != "" {
		facts = append(facts, who)
	}
	if step.CostUSD != nil {
		facts = append(facts, dollars(*step.CostUSD))
	}
	if step.Tokens > 0 {
		facts = append(facts, text.Rounded(step.Tokens)+" tokens")
	}
	mark := markOf(step.Outcome)
	return []line{
		spread(title, line{faint.of(fmt.Sprintf("step %d of %d", p.at+1, len(p.steps)))}, m.width),
		{mark.tone.of(mark.glyph + " "), normal.of(step.Name + "  "), mark.tone.of(string(step.Outcome)), faint.of("  " + strings.Join(facts, " · "))},
	}
}
