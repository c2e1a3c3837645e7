package planfile

import (
	"cmp"
	"strconv"
)

// stepHeadings finds the outermost headings such as "Step 1" or "フェーズ1".
func (o *outline) stepHeadings() ([]entry, error) {
	var entries []entry
	var last *mark // of any depth
	for _, m := range o.marks {
		if m.step.id == "" || m.isTitle || m.aside {
			continue
		}
		previous := last
		last = m
		if outer := m.enclosingStep(); outer != nil {
			// Step 2 inside Step 1 is more likely a slip than a part of it.
			if outer.step.word == m.step.word && previous == outer && isNext(outer.step.id, m.step.id) {
				return nil, o.unreadable(o.fault(m.line, "this heading is deeper than the step before it, on line %d", outer.line),
					"Give the headings of all steps the same number of # signs.")
			}
			continue
		}
		if len(entries) > 0 && entries[0].step.word != m.step.word {
			return nil, o.twoReadings(m.line, entries[0].line)
		}
		entries = append(entries, entry{mark: m, id: m.step.id, title: cmp.Or(m.step.title, m.text), end: m.end})
	}
	return entries, nil
}

// isNext reports whether id is the number after previous, or 1 after "".
func isNext(previous, id string) bool {
	n, err := strconv.Atoi(cmp.Or(previous, "0"))
	return err == nil && id == strconv.Itoa(n+1)
}
