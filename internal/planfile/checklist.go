package planfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var outlineNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\*\*)?([0-9０-９]{1,9}(?:[.．][0-9０-９]+)*)(\\?[.．):：、）]|[\s\p{Zs}]|\*\*)`)
})

// cutOutlineNumber cuts "1. Title" or "1.2 Title" after its number.
func cutOutlineNumber(s string) (number, title string) {
	found := outlineNumber().FindStringSubmatch(s)
	if found == nil {
		return "", s
	}
	title = s[len(found[0]):]
	if found[1] != "" && found[3] != "**" {
		title = strings.Replace(title, "**", "", 1)
	}
	return fold(found[2]), strings.TrimSpace(title)
}

// checklist finds the top-level numbers of Kiro, cc-sdd and OpenSpec: checkbox
// items such as "1. Title", or headings such as that above the items 1.1 and so
// on. An orphan is the first 1.1 that has no 1 above it.
func (o *outline) checklist() (tops []entry, orphan *mark) {
	var last entry
	for _, m := range o.marks {
		if m.level == 0 && m.box == noBox || m.isTitle && !o.isOnlyGroup(m) {
			continue
		}
		number, title := cutOutlineNumber(m.text)
		first, _, isPart := strings.Cut(number, ".")
		inside := last.mark != nil && m.line < last.end
		switch {
		case number == "":
			continue
		case m.level > 0:
			// "4. Verification" is a task where it carries on the numbering.
			hasSibling := last.mark != nil && last.level == m.level
			if isPart || m.aside && !hasSibling || !o.holdsParts(m, number, hasSibling) {
				continue
			}
		case m.aside:
			continue
		case isPart:
			if orphan == nil && (last.mark == nil || first != last.id) {
				orphan = m
			}
			continue
		case inside && (last.level > 0 || m.indent > last.indent+1):
			continue
		case !strings.ContainsAny(m.text[:len(m.text)-len(title)], ".．)）:：") && !isNext(last.id, number):
			continue // "- [ ] 100 requests pass" has a count, not a number
		}
		if inside {
			tops[len(tops)-1].end = m.line
		}
		last = entry{mark: m, id: number, end: m.end, keepsPlace: true}
		if m.level == 0 {
			last.end = o.checklistEnd(m, number)
		}
		last.title, last.parallel = cutParallel(title, "(P)")
		if tops = append(tops, last); len(tops) > MaxTasks {
			break
		}
	}
	return tops, orphan
}

// isOnlyGroup reports whether what looks like a title is the one heading of an
// OpenSpec list: "## 1. Implementation" directly above the item 1.1.
func (o *outline) isOnlyGroup(title *mark) bool {
	below := o.within(title, title.end)
	if title.level == 1 || len(below) == 0 {
		return false
	}
	number, _ := cutOutlineNumber(below[0].text)
	return strings.Contains(number, ".")
}

// holdsParts reports whether a heading with a number has checkboxes numbered
// under it or, if it has such a sibling, any checkboxes.
func (o *outline) holdsParts(heading *mark, number string, hasSibling bool) bool {
	return slices.ContainsFunc(o.within(heading, heading.end), func(m *mark) bool {
		part, _ := cutOutlineNumber(m.text)
		return m.box != noBox && (hasSibling && !heading.aside || strings.HasPrefix(part, number+"."))
	})
}

// checklistEnd returns the line after a top-level item and its parts, which
// need not be indented.
func (o *outline) checklistEnd(top *mark, number string) int {
	end := top.end
	for _, m := range o.marks[top.index+1:] {
		if m.line < end {
			continue
		}
		if part, _ := cutOutlineNumber(m.text); m.level > 0 || !strings.HasPrefix(part, number+".") {
			break
		}
		end = m.end
	}
	return end
}
