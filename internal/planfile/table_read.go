package planfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// readTables reads a plan whose tasks are the rows of a table, or of several
// with the same headers.
func readTables(d *document) ([]located, error) {
	var (
		tasks    []located
		blockers []string // each task's cell
		first    *grid
		ordered  bool // the table says what blocks what
	)
	for _, g := range d.grids() {
		c, ok := taskColumns(g)
		if !ok {
			continue
		}
		if first == nil {
			first, ordered = &g, c.blockers >= 0
		} else if !sameHeaders(*first, g) {
			return nil, d.unreadable(d.fault(g.header.line, "this task table has other columns than the one on line %d, so either could be the plan", first.header.line),
				"Give both the same headers to have them read as one, or remove one.")
		}
		for _, r := range g.rows {
			if holdsNoTask(r, g.header) {
				continue
			}
			if extra := len(g.header.cells); len(r.cells) > extra && strings.Join(r.cells[extra:], "") != "" {
				return nil, d.fault(r.line, "the row has %d cells, but the header has %d", len(r.cells), extra).
					Remedy(`Write a pipe inside a cell as \|, also between backticks.`)
			}
			if len(tasks) == MaxTasks {
				return nil, d.fault(r.line, "the plan is over the limit of %d tasks", MaxTasks).Remedy(splitIt)
			}
			tasks = append(tasks, located{c.task(r, g.header), r.line})
			blockers = append(blockers, r.cell(c.blockers))
		}
	}
	ids := newIDSet(tasks)
	for i := range tasks {
		if ordered {
			tasks[i].BlockedBy = ids.readBlockers(blockers[i])
		} else if i > 0 {
			tasks[i].BlockedBy = []string{tasks[i-1].ID}
		}
	}
	return tasks, nil
}

func sameHeaders(a, b grid) bool {
	return slices.Equal(slices.Sorted(slices.Values(a.keys())), slices.Sorted(slices.Values(b.keys())))
}

var groupLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[*_]*(phase|wave|milestone|フェーズ)`)
})

// holdsNoTask reports whether r is empty, repeats the header, or only labels
// the rows below it.
func holdsNoTask(r, header row) bool {
	filled := slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
	return len(filled) == 0 || len(filled) == 1 && groupLabel().MatchString(filled[0]) || slices.Equal(r.cells, header.cells)
}

// task reads a row, all but its blockers.
func (c columns) task(r, header row) Task {
	t := Task{
		ID:       readID(r.cell(c.id)),
		Title:    r.cell(c.title),
		DoneWhen: readOptional(r.cell(c.doneWhen)),
		Done:     readDone(r.cell(c.status)),
	}
	var notes []string
	if description := readOptional(r.cell(c.description)); description != "" {
		notes = append(notes, description)
	}
	for i, cell := range r.cells {
		switch i {
		case c.id, c.title, c.description, c.blockers, c.doneWhen, c.status:
			continue
		case c.files:
			var hasProse bool
			if t.Files, hasProse = readFiles(cell); !hasProse {
				continue
			}
		}
		if !meansNone(cell) {
			notes = append(notes, strings.TrimPrefix(header.cell(i)+": "+cell, ": "))
		}
	}
	t.Description = strings.Join(notes, "\n")
	return t
}
