package terminal

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

// board is the list of tasks and steps, and the user's place in it.
type board struct {
	rows   []row
	open   map[string]bool // the tasks whose steps are listed
	cursor int
	// steered says that the user has moved the cursor, which until then follows the work.
	steered     bool
	top, height int
	idWidth     int // of the widest task
}

type rowKind int

const (
	groupRow rowKind = iota
	taskRow
	stepRow
	doingRow // under a step that is under way, or under its task
)

// row is one line of the board. Only those on the screen are drawn.
type row struct {
	kind        rowKind
	label, note string       // of a group, or who is doing
	task        *status.Work // nil for a step of the whole run
	step        *status.Step // of a task, the latest that is open, or else the latest, or nil
}

func (r row) selectable() bool { return r.kind == taskRow || r.kind == stepRow }

func (r row) same(other row) bool {
	if r.kind != other.kind || !r.selectable() {
		return false
	}
	if r.kind == taskRow {
		return r.task.ID == other.task.ID
	}
	return sameStep(*r.step, *other.step)
}

// sameStep needs the time too, since a key is used again for another commit.
func sameStep(a, b status.Step) bool { return a.Key == b.Key && a.Started.Equal(b.Started) }

// arrange lays d out, and keeps the cursor on its row.
func (b *board) arrange(d *status.Detail) {
	was, _ := b.selected()
	b.rows, b.idWidth = nil, 0
	before, after := looseSteps(d)
	if len(d.Waves) == 0 {
		b.addGroup("Steps", d, before)
	} else {
		b.addGroup("Preparation", d, before)
	}
	for i, wave := range d.Waves {
		b.addWave(i+1, d, wave)
	}
	b.addGroup("Whole run", d, after)

	if !b.steered {
		b.cursor = b.front()
	} else if i := slices.IndexFunc(b.rows, was.same); i >= 0 {
		b.top, b.cursor = max(0, b.top+i-b.cursor), i
	}
	b.move(0)
}

// looseSteps returns the steps that belong to no task of the plan: those before
// the first that does, and the rest.
func looseSteps(d *status.Detail) (before, after []int) {
	planned := map[string]bool{}
	for _, t := range d.Tasks {
		planned[t.ID] = true
	}
	begun := false
	for i := range d.Steps {
		if planned[d.Steps[i].Task] {
			begun = true
		} else if begun {
			after = append(after, i)
		} else {
			before = append(before, i)
		}
	}
	return before, after
}

func (b *board) addGroup(label string, d *status.Detail, steps []int) {
	if len(steps) > 0 {
		b.rows = append(b.rows, row{label: label})
	}
	for _, i := range steps {
		b.addStep(nil, &d.Steps[i])
	}
}

func (b *board) addWave(number int, d *status.Detail, wave []status.Work) {
	head, done := len(b.rows), 0
	b.rows = append(b.rows, row{label: fmt.Sprint("Wave ", number)})
	for i := range wave {
		task := &wave[i]
		b.idWidth = max(b.idWidth, ansi.StringWidth(task.ID))
		if task.State == journal.TaskDone {
			done++
		}
		r := row{kind: taskRow, task: task}
		for _, i := range task.Steps {
			if r.step == nil || !r.step.Finished.IsZero() || d.Steps[i].Finished.IsZero() {
				r.step = &d.Steps[i]
			}
		}
		b.rows = append(b.rows, r)
		for _, i := range task.Steps {
			if step := &d.Steps[i]; b.open[task.ID] {
				b.addStep(task, step)
			} else if step.Name != r.step.Name {
				b.addDoing(task, step, step.Name+", ")
			} else {
				b.addDoing(task, step, "")
			}
		}
	}
	b.rows[head].note = fmt.Sprintf("%d/%d", done, len(wave))
}

func (b *board) addStep(task *status.Work, step *status.Step) {
	b.rows = append(b.rows, row{kind: stepRow, task: task, step: step})
	b.addDoing(task, step, "")
}

func (b *board) addDoing(task *status.Work, step *status.Step, label string) {
	if step.Outcome == status.Underway && player(step) != "" {
		b.rows = append(b.rows, row{kind: doingRow, label: label + player(step), task: task, step: step})
	}
}
