package planfile

import (
	"slices"
	"strings"
)

// An entry is the heading or item of a task, and the lines that belong to it.
type entry struct {
	*mark
	id, title string
	end       int    // the line after its body
	parallel  bool   // it may run with its neighbours that also say so
	done      bool   // a tick or a stroke is on its ID
	needs     string // blockers besides those that its place gives it
	// keepsPlace says that a labelled line of blockers adds to those of its
	// place, as cc-sdd's "_Depends: 1.2_" does, rather than replacing them.
	keepsPlace bool
}

// repeated returns the first entry whose ID an earlier one has, and that one.
func repeated(entries []entry) (again, first *mark) {
	seen := make(map[string]*mark, len(entries))
	for _, e := range entries {
		key := strings.ToLower(e.id)
		if first := seen[key]; first != nil {
			return e.mark, first
		}
		seen[key] = e.mark
	}
	return nil, nil
}

// read makes tasks of entries. own says that Steps wrote them, so that their
// text is exact and nothing is guessed from it.
func (o *outline) read(entries []entry, own bool) ([]located, error) {
	if len(entries) > MaxTasks {
		return nil, o.fault(entries[MaxTasks].line, "the plan is over the limit of %d tasks", MaxTasks).Remedy(splitIt)
	}
	if again, first := repeated(entries); again != nil {
		return nil, o.unreadable(o.fault(again.line, "this task has the same number as the one on line %d", first.line),
			"Give each task a number of its own.")
	}
	tasks := make([]located, len(entries))
	blockers := make([]line, len(entries))
	for i, e := range entries {
		b, err := o.readBody(e, own)
		if err != nil {
			return nil, err
		}
		t := b.Task
		t.ID, t.outlined = e.id, len(t.Files) > 0
		var ticked bool
		t.Title, ticked = readTitle(e, own)
		t.Done = t.Done || ticked || e.done || e.box == tickedBox || e.step.ticked || e.step.struck || !own && e.box == noBox && o.allTicked(e)
		tasks[i], blockers[i] = located{t, e.line}, b.blockers
	}
	sequence(entries, tasks)
	return tasks, o.applyBlockers(entries, tasks, blockers, own)
}

// readTitle returns an entry's title without its decoration, and whether that
// ticks it off.
func readTitle(e entry, own bool) (title string, ticked bool) {
	if literal, ok := strings.CutPrefix(e.title, `\`); ok && own {
		return literal, false
	}
	title = e.title
	if bare := strings.TrimSpace(tickPattern().ReplaceAllString(title, "")); bare != title && bare != "" {
		title, ticked = bare, true
	}
	if own {
		return title, ticked
	}
	if bare := strings.TrimRight(title, "#"); e.level > 0 && strings.HasSuffix(bare, " ") {
		title = strings.TrimSpace(bare)
	}
	if len(title) > 4 && strings.HasPrefix(title, "~~") && strings.HasSuffix(title, "~~") {
		title, ticked = title[2:len(title)-2], true
	}
	if rest, ok := strings.CutPrefix(title, "**"); ok && !strings.HasPrefix(rest, "/") {
		title = strings.Replace(rest, "**", "", 1)
	}
	return strings.TrimSpace(title), ticked
}

// allTicked reports whether e has checkboxes below it, and none is open.
func (o *outline) allTicked(e entry) bool {
	marks := o.within(e.mark, e.end)
	has := func(box checkbox) bool {
		return slices.ContainsFunc(marks, func(m *mark) bool { return m.box == box })
	}
	return has(tickedBox) && !has(openBox)
}
