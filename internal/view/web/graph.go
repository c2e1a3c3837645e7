package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

// grid is where the cards of a graph lie, in pixels. style.css sizes them to match.
// A wave with more tasks than rows takes several columns.
type grid struct{ width, height, across, down, rows int }

var (
	roomy   = grid{width: 256, height: 104, across: 48, down: 16, rows: 6}
	compact = grid{width: 195, height: 28, across: 37, down: 6, rows: 20}
)

const (
	mostRoomy    = 36 // tasks
	mostSqueezed = 8  // columns
)

// graph is the tasks in columns by wave, with a line from each to those that wait for it.
type graph struct {
	Compact bool
	// Squeezed says that the columns are few enough to fit a page, if made narrower.
	Squeezed      bool
	Columns       [][]card
	Width, Height int
	// The lines, as SVG paths: from tasks that are done, from others, and those of the chosen task.
	Met, Unmet, Chosen string
}

type card struct {
	status.Work
	State  string // as people are told it
	Link   string
	Label  string       // all that the finder looks at
	Last   *status.Step // where it stands
	Chosen bool
	// Trail holds its latest steps.
	Trail []status.Step

	column, row int
}

func (p *page) Graph() graph {
	g, cells := graph{Compact: len(p.Tasks) > mostRoomy}, roomy
	if g.Compact {
		cells = compact
	}
	placed := map[string]card{}
	// Near their blockers, so that few lines cross.
	height := func(w status.Work) (sum float64) {
		for _, id := range w.BlockedBy {
			sum += float64(placed[id].row) / float64(len(w.BlockedBy))
		}
		return sum
	}
	for _, wave := range p.Waves {
		wave = slices.SortedStableFunc(slices.Values(wave), func(a, b status.Work) int { return cmp.Compare(height(a), height(b)) })
		for part := range slices.Chunk(wave, cells.rows) {
			column := make([]card, len(part))
			for row, work := range part {
				column[row] = p.card(work, len(g.Columns), row)
				placed[work.ID] = column[row]
			}
			g.Columns, g.Height = append(g.Columns, column), max(g.Height, len(part)*(cells.height+cells.down))
		}
	}
	g.Width, g.Squeezed = len(g.Columns)*(cells.width+cells.across), len(g.Columns) <= mostSqueezed

	var met, unmet, chosen strings.Builder
	for _, to := range slices.Concat(g.Columns...) {
		for _, id := range to.BlockedBy {
			from, known := placed[id]
			switch {
			case !known:
			case from.Chosen || to.Chosen:
				cells.connect(&chosen, from, to)
			case from.Work.State == journal.TaskDone:
				cells.connect(&met, from, to)
			default:
				cells.connect(&unmet, from, to)
			}
		}
	}
	g.Met, g.Unmet, g.Chosen = met.String(), unmet.String(), chosen.String()
	return g
}

func (p *page) card(work status.Work, column, row int) card {
	const longestTrail = 14
	c := card{Work: work, State: p.StateOf(work), Link: p.TaskLink(work.ID), Chosen: p.At.Task == work.ID, column: column, row: row}
	c.Label = work.ID + " " + work.Title + ", " + c.State
	for _, i := range work.Steps[max(0, len(work.Steps)-longestTrail):] {
		c.Last, c.Trail = &p.Steps[i], append(c.Trail, p.Steps[i])
	}
	return c
}

// connect adds a line between two cards to an SVG path. One that passes other
// columns runs between their rows, so that it does not seem to touch their cards.
func (g grid) connect(path *strings.Builder, from, to card) {
	middle := func(c card) int { return c.row*(g.height+g.down) + g.height/2 }
	x, y, end := from.column*(g.width+g.across)+g.width, middle(from), to.column*(g.width+g.across)
	bend := func(toY int) {
		fmt.Fprintf(path, "c%d 0 %d %d %d %d", g.across/2, g.across/2, toY-y, g.across, toY-y)
		y = toY
	}
	fmt.Fprintf(path, "M%d %d", x, y)
	if to.column > from.column+1 {
		bend(middle(from) + (g.height+g.down)/2)
		fmt.Fprintf(path, "H%d", end-g.across)
	}
	bend(middle(to))
}
