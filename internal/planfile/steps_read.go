package planfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// ownSteps returns the heading of the steps if the document has the layout of
// tewake's own plans: numbered sections, one of which is what Steps wrote.
func (o *outline) ownSteps() *mark {
	var section *mark
	numbered := 0
	for _, m := range o.marks {
		if m.level != 2 {
			continue
		}
		number, name := cutOutlineNumber(m.text)
		if number == "" {
			continue
		}
		if numbered++; section == nil && (strings.EqualFold(name, "Steps") || name == "手順") {
			section = m
		}
	}
	if section == nil || numbered < 3 {
		return nil
	}
	marks := o.within(section, section.end)
	if len(marks) > 0 && !slices.ContainsFunc(marks, func(m *mark) bool { return m.step.word == "step" }) {
		return nil
	}
	return section
}

// readOwn reads the steps, and refuses whatever might have been meant as one
// and is not.
func (o *outline) readOwn(section *mark) ([]located, error) {
	if err := o.checkClosed(true); err != nil {
		return nil, err
	}
	refuse := func(line int, why string) ([]located, error) {
		return nil, o.unreadable(o.fault(line, "%s", why),
			`Start each step with a heading such as "### Step 1: Title", in the section of steps. To drop a step, delete it.`)
	}
	var entries []entry
	for _, m := range o.marks {
		inside := m.line > section.line && m.line < section.end
		switch isStep := m.step.id != "" && m.line != o.marks[0].line; {
		case isStep && (!inside || m.level != 3):
			return refuse(m.line, "this step is outside the section of steps, or its heading is of another level")
		case m.step.struck && isStep:
			return refuse(m.line, "this step is struck out")
		case isStep:
			entries = append(entries, entry{mark: m, id: m.step.id, title: m.step.title, end: m.end})
		case inside && (m.level == 3 || len(entries) == 0 && (m.number != "" || m.box != noBox)):
			return refuse(m.line, "this is among the steps, but is not written as one")
		}
	}
	for n := section.line + 1; n < section.end; n++ {
		if _, rest := cutMarkers(o.raw[n]); o.live[n] && !strings.HasPrefix(strings.TrimSpace(o.raw[n]), "#") && strayStep(rest) > 0 {
			return refuse(n, "this looks like a step, but is no heading")
		}
	}
	if len(entries) == 0 {
		return refuse(section.line, "this section has no steps")
	}
	return o.read(entries, true)
}

var namedBlocker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d+) \(([^()]*)\)`) })

// cutGists returns a list of blockers without the gists that Steps put in it.
// stale is a blocker whose gist is that of another step than its number's.
func cutGists(blockers string, gistByID map[string]string, gists map[string]bool) (bare, stale string) {
	for _, found := range namedBlocker().FindAllStringSubmatch(blockers, -1) {
		if gists[found[2]] && gistByID[found[1]] != found[2] {
			return "", found[0]
		}
	}
	return namedBlocker().ReplaceAllString(blockers, "$1"), ""
}
