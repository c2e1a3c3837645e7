package terminal

import "github.com/tewake/tewake/internal/journal"

// front returns the first row that is under way or has failed, or else the last that has begun.
func (b *board) front() (last int) {
	for i, r := range b.rows {
		switch {
		case !r.selectable() || r.step == nil:
		case r.step.Finished.IsZero(), r.kind == taskRow && (r.task.State == journal.TaskRunning || r.task.State == journal.TaskFailed):
			return i
		default:
			last = i
		}
	}
	return last
}

func (b *board) selected() (row, bool) {
	if b.cursor >= len(b.rows) || !b.rows[b.cursor].selectable() {
		return row{}, false
	}
	return b.rows[b.cursor], true
}

// move takes the cursor that many rows on, and then to the nearest that it can rest on.
func (b *board) move(by int) {
	b.cursor = max(0, min(b.cursor+by, len(b.rows)-1))
	onward := 1
	if by < 0 {
		onward = -1
	}
	for _, direction := range []int{onward, -onward} {
		for i := b.cursor; i >= 0 && i < len(b.rows); i += direction {
			if b.rows[i].selectable() {
				b.cursor = i
				return
			}
		}
	}
}

// scroll brings the cursor into a list of that height, with the rows around it.
func (b *board) scroll(height int) {
	b.height = height
	margin := min(2, max(0, height-1)/2)
	if !b.steered {
		b.top = b.cursor - height/3
	}
	b.top = min(max(b.top, b.cursor+margin+1-height), b.cursor-margin)
	b.top = max(0, min(b.top, len(b.rows)-height))
}
