package planfile

import (
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/text"
)

// sequence blocks each task by the one before it, or by the run of parallel
// ones before it. Ticked tasks hold nothing back, so an open task after them
// also waits for the last open ones.
func sequence(entries []entry, tasks []located) {
	var before, lastOpen []string
	for start, end := 0, 0; start < len(entries); start = end {
		first := entries[start]
		for end = start + 1; end < len(entries) && first.parallel && entries[end].parallel && entries[end].parent == first.parent; {
			end++
		}
		all := unique(slices.Concat(lastOpen, before))
		var run, open []string
		for i := start; i < end; i++ {
			t := &tasks[i]
			if run = append(run, t.ID); t.Done {
				t.BlockedBy = slices.Clone(before)
			} else {
				t.BlockedBy, open = slices.Clone(all), append(open, t.ID)
			}
		}
		if before = run; len(open) > 0 {
			lastOpen = open
		}
	}
}

// applyBlockers puts what each task's labelled line says, where it has one, in
// place of the sequence or on top of it.
func (o *outline) applyBlockers(entries []entry, tasks []located, labelled []line, own bool) error {
	ids := newIDSet(tasks)
	gistByID, gists := map[string]string{}, map[string]bool{}
	if own {
		for _, t := range tasks {
			g := gist(t.Title)
			gistByID[t.ID], gists[g] = g, true
		}
	}
	for i, l := range labelled {
		t := &tasks[i]
		for _, id := range ids.readBlockers(entries[i].needs) {
			if ids.exact[id] && id != t.ID {
				t.BlockedBy = unique(append(t.BlockedBy, id))
			}
		}
		if l.number == 0 {
			continue
		}
		if own {
			var stale string
			if l.text, stale = cutGists(l.text, gistByID, gists); stale != "" {
				return o.unreadable(o.fault(l.number, "the blocker %q has the number of one step and the title of another", stale),
					"Correct the number, or delete the title after it.")
			}
		}
		if !entries[i].keepsPlace {
			t.BlockedBy = nil
		}
		for _, id := range ids.readBlockers(l.text) {
			if top, part, _ := strings.Cut(id, "."); entries[i].keepsPlace && ids.exact[top] && isDigits(part) {
				id = top // a part is built with its task
			}
			if !ids.exact[id] {
				return o.unreadable(o.fault(l.number, "task %s has the unknown blocker %q", t.ID, text.Line(id, maxIDBytes)),
					"List only numbers of this plan's tasks as blockers, or none.")
			}
			if id != t.ID || !entries[i].keepsPlace {
				t.BlockedBy = append(t.BlockedBy, id)
			}
		}
		t.BlockedBy = unique(t.BlockedBy)
	}
	return nil
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
