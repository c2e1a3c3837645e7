package planfile

import (
	"strconv"
	"strings"
)

// checkGaps returns an error if the numbers of entries skip one that a line
// between them has, since that task would be lost without a word. A gap alone
// is no error: people delete tasks.
func (o *outline) checkGaps(entries []entry) error {
	taken := make(map[string]bool, len(entries))
	for _, e := range entries {
		taken[looseKey(e.id)] = true
	}
	from := 1
	for _, e := range entries {
		if skipped := numberBefore(e.id); skipped != "" && !taken[skipped] {
			for n := from; n < e.line; n++ {
				if o.live[n] && looseKey(e.peerID(o.raw[n])) == skipped {
					return o.unreadable(o.fault(n, "this line has the number before the task on line %d, but is not read as a task", e.line),
						"Write all tasks the same way, outside any section on verification or risks.")
				}
			}
		}
		from = e.line + 1
	}
	return nil
}

// numberBefore returns the looseKey of the ID before id, or "" if it has none.
func numberBefore(id string) string {
	stem, digits := cutNumber(looseKey(id))
	n, err := strconv.Atoi(digits)
	if err != nil || n < 2 {
		return ""
	}
	return stem + strconv.Itoa(n-1)
}

// peerID returns the ID that the line s would have as a task beside e, or "".
func (e entry) peerID(s string) string {
	m := readMark(s)
	if m == nil {
		m = &mark{indent: indentOf(s), text: strings.TrimSpace(s)}
	}
	if e.step.id != "" {
		if step, _ := cutStep(m.text); step.word == e.step.word && (m.level > 0 || strayStep(m.text) > 0) {
			return step.id
		}
		return ""
	}
	if m.level != e.level || m.indent > e.indent {
		return ""
	}
	if found := specKitID().FindStringSubmatch(m.text); found != nil {
		return found[2]
	}
	number, _ := cutOutlineNumber(m.text)
	return number
}
