package status

import (
	"cmp"
	"slices"
	"time"
)

// handover is how far before the latest candidate a step of the same work may
// have ended, and still count as what another waited for.
const handover = time.Second

// markCritical walks back from the step that ends last. Each step waited for the
// last one that ended before it began: one of its own task or a blocker, or else
// whichever freed its place.
func (d *Detail) markCritical() {
	blockers := map[string][]string{}
	for _, t := range d.Tasks {
		blockers[t.ID] = t.BlockedBy
	}
	byEnd := make([]*Step, len(d.Steps))
	for i := range d.Steps {
		byEnd[i] = &d.Steps[i]
	}
	slices.SortStableFunc(byEnd, func(a, b *Step) int { return cmp.Compare(a.end(), b.end()) })

	for i := len(byEnd) - 1; i >= 0; {
		step := byEnd[i]
		step.Critical = true
		for i--; i >= 0 && byEnd[i].end() > step.Started.UnixMilli(); {
			i--
		}
		for j := i; j >= 0 && byEnd[i].end()-byEnd[j].end() <= handover.Milliseconds(); j-- {
			if task := byEnd[j].Task; task == step.Task || slices.Contains(blockers[step.Task], task) {
				i = j
				break
			}
		}
	}
}

// end orders steps by when they finished. One that has not comes last.
func (s *Step) end() int64 {
	const never = 1 << 60
	if s.Finished.IsZero() {
		return never - s.Started.UnixMilli() // the oldest is the one that all wait for
	}
	return s.Finished.UnixMilli()
}
