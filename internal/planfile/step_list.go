package planfile

import (
	"regexp"
	"slices"
	"strconv"
	"sync"
)

// These match the whole key of a heading. One like "Plan" may head anything, so
// it counts only where nothing else does.
var (
	stepsSection = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\d*((ordered|detailed|proposed|implementation|execution|development|migration|work|action)*(steps|tasks|tasklist|taskbreakdown|phases)(inorder)?|` +
			`stepbystep(plan|implementation)?|(implementation|execution)(order|sequence)|orderofwork|(実装|作業|実施|実行|開発|対応|変更|修正)?の?(手順|ステップ|タスク|フェーズ)(一覧|リスト)?|(実装|作業)順序?)$`)
	})
	planSection = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\d*((implementation|execution|action)?plan|implementation|todo|(実装|作業)計画)$`)
	})
)

// stepLists returns the numbered headings or items of each steps section.
func (o *outline) stepLists(lastResort bool) [][]entry {
	lists := o.listsUnder(stepsSection(), true)
	if len(lists) == 0 && lastResort {
		return o.listsUnder(planSection(), false)
	}
	return lists
}

// listsUnder looks below the headings that match. Unless sure of them, it looks
// no further than their own text and, but for a title, their subheadings.
func (o *outline) listsUnder(section *regexp.Regexp, sure bool) [][]entry {
	var lists [][]entry
	for _, h := range o.marks {
		if h.level == 0 || h.aside || h.step.id != "" || h.enclosingStep() != nil || !section.MatchString(headerKey(h.text)) {
			continue
		}
		var list []entry
		if sure || !h.isTitle {
			list = o.numberedHeadings(h)
		}
		if len(list) == 0 {
			list = o.numberedItems(h, sure && !h.isTitle)
		}
		// A steps section inside another adds nothing to what that one found.
		if n := len(lists); len(list) > 0 && (n == 0 || list[0].line >= lists[n-1][len(lists[n-1])-1].end) {
			lists = append(lists, list)
		}
	}
	return lists
}

func (o *outline) numberedHeadings(section *mark) (entries []entry) {
	for _, m := range o.within(section, section.end) {
		if m.level == 0 || m.parent != section {
			continue
		}
		// Among steps, "3. Verification" is one; among a title's sections, it is not.
		if number, title := cutOutlineNumber(m.text); number != "" && (!m.aside || !section.isTitle) {
			entries = append(entries, entry{mark: m, id: number, title: title, end: m.end})
		}
	}
	return entries
}

func (o *outline) numberedItems(section *mark, deep bool) (entries []entry) {
	covered := 0 // the line after the last outermost item
	for _, m := range o.within(section, section.end) {
		if m.level > 0 || m.aside || m.line < covered || m.parent != section && !deep {
			continue
		}
		covered = m.end
		e := entry{mark: m, id: m.number, title: m.text, end: covered}
		if step, ok := cutStep(m.text); ok {
			e.id, e.title = step.id, step.title
		}
		if e.id == "" || o.introducesAside(m) {
			if e.id != "" {
				break
			}
			continue
		}
		if n := len(entries); n > 0 && entries[n-1].parent == m.parent {
			entries[n-1].end = m.line // text between two items need not be indented
		}
		if entries = append(entries, e); len(entries) > MaxTasks {
			break
		}
	}
	// Markdown counts a list whose items all say "1."
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.number != "1" || e.parent != entries[0].parent }) {
		for i := range entries {
			entries[i].id = strconv.Itoa(i + 1)
		}
	}
	return entries
}

// introducesAside reports whether a line such as "**Verification:**" stands
// above an item, in place of a heading.
func (o *outline) introducesAside(item *mark) bool {
	n := item.line - 1
	for n > 0 && o.raw[n] == "" {
		n--
	}
	return o.live[n] && indentOf(o.raw[n]) == 0 && readMark(o.raw[n]) == nil && otherSection().MatchString(headerKey(o.raw[n]))
}
