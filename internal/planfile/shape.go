package planfile

import (
	"slices"

	"github.com/tewake/tewake/internal/fault"
)

// tasks finds the document's shape and reads it. It returns tasks or an error.
func (d *document) tasks() ([]located, error) {
	rows, err := readTables(d)
	if err != nil {
		return nil, err
	}
	o := d.outline()
	if section := o.ownSteps(); section != nil {
		if len(rows) > 0 {
			return nil, d.twoReadings(rows[0].line, section.line)
		}
		return o.readOwn(section)
	}
	if len(rows) > 0 {
		return rows, o.matchCheckboxes(rows)
	}
	entries, err := o.entries()
	if err != nil {
		return nil, err
	}
	if err := o.checkClosed(len(entries) == 0); err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, d.unreadable(fault.New("%s has no task table, task checklist, step headings or numbered list of steps", d.name),
			`Outside any code block, give each task a heading such as "## Step 1: Title", or a row in a table with the header | ID | Task | blockedBy | Files |.`)
	}
	if err := o.checkGaps(entries); err != nil {
		return nil, err
	}
	return o.read(entries, false)
}

// matchCheckboxes ticks off the rows that spec-kit items tick off. It returns an
// error if the table has only some of those items, as a note on their order does.
func (o *outline) matchCheckboxes(rows []located) error {
	index := make(map[string]int, len(rows))
	for i, r := range rows {
		index[looseKey(r.ID)] = i
	}
	var shared bool
	var missing *mark
	for _, e := range o.specKit() {
		switch i, ok := index[looseKey(e.id)]; {
		case e.box == noBox:
		case ok:
			shared, rows[i].Done = true, rows[i].Done || e.box == tickedBox
		case missing == nil:
			missing = e.mark
		}
	}
	if shared && missing != nil {
		return o.twoReadings(rows[0].line, missing.line)
	}
	return nil
}

// entries chooses among the shapes that are not tables.
func (o *outline) entries() ([]entry, error) {
	if items := o.specKit(); len(items) > 0 {
		return items, nil
	}
	headings, err := o.stepHeadings()
	if err != nil {
		return nil, err
	}
	chosen, orphan := o.checklist()
	switch {
	case len(headings) == 0 && orphan != nil:
		return nil, o.unreadable(o.fault(orphan.line, "this item is not below a task with its first number"),
			`Put a line such as "- [ ] 1. Title" or "## 1. Title" above the items 1.1, 1.2 and so on.`)
	case len(headings) == 0:
	case len(chosen) == 0 || orphan != nil || areBodies(chosen):
		chosen = headings
	case headings[0].step.word != "phase" || slices.ContainsFunc(chosen, func(e entry) bool { return e.enclosingStep() == nil }):
		return nil, o.twoReadings(chosen[0].line, headings[0].line)
	}
	lists := o.stepLists(len(chosen) == 0)
	if len(chosen) == 0 && len(lists) > 0 {
		if len(lists) > 1 {
			return nil, o.twoReadings(lists[1][0].line, lists[0][0].line)
		}
		return lists[0], nil
	}
	for _, list := range lists {
		// A list as long as the plan is its summary.
		apart := list[0].line < chosen[0].line || list[0].line >= chosen[len(chosen)-1].end
		if apart && len(list) != len(chosen) {
			return nil, o.twoReadings(list[0].line, chosen[0].line)
		}
	}
	return chosen, nil
}

// areBodies reports whether numbered items only detail the step headings above
// them: they are all under one, or their numbers start again.
func areBodies(items []entry) bool {
	if slices.ContainsFunc(items, func(e entry) bool { return e.enclosingStep() == nil }) {
		return false
	}
	again, _ := repeated(items)
	return again != nil || items[0].enclosingStep() == items[len(items)-1].enclosingStep()
}

func (d *document) twoReadings(line, other int) error {
	return d.unreadable(d.fault(line, "the tasks could be those that start here or those on line %d", other),
		"Keep one list of tasks, all written the same way.")
}
