package planfile

import (
	"regexp"
	"strings"
	"sync"
)

var (
	specKitID = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^(?:\\[P\\] *)?[*`\\[]*([TtＴ]-?[0-9０-９]{2,}(?:\\.[0-9]+)?[a-z]?)[*`\\]]*(?:[:：.][*]*|[\\s\\p{Zs}]|$)(?: *[-–—] )?")
	})
	// specKitNeeds matches the remark with which spec-kit orders [P] items.
	specKitNeeds = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\(depends on ([^()]+)\)`) })
)

// specKit finds tasks such as "- [ ] T001 [P] Title". Plain items and headings
// count only where no checkbox does, since notes on order also start with IDs.
func (o *outline) specKit() []entry {
	var boxed, headed, plain []entry
	for _, m := range o.marks {
		found := specKitID().FindStringSubmatch(m.text)
		if found == nil || m.isTitle || m.aside && m.enclosingStep() == nil {
			continue
		}
		kind := &plain
		if m.level > 0 {
			kind = &headed
		} else if m.box != noBox {
			kind = &boxed
		}
		id := strings.ToUpper(fold(found[1])[:1]) + fold(found[1])[1:]
		if n := len(*kind); n > 0 && m.line < (*kind)[n-1].end && strings.HasPrefix(id, (*kind)[n-1].id) {
			continue // T001.1 below T001
		}
		e := entry{mark: m, id: id, end: m.end}
		if m.level == 0 {
			e.end = o.itemEnd(m)
		}
		if n := len(*kind); n > 0 {
			(*kind)[n-1].end = min((*kind)[n-1].end, m.line)
		}
		e.title, e.parallel = cutParallel(m.text[len(found[0]):], "[P]")
		e.parallel = e.parallel || strings.HasPrefix(m.text, "[P]")
		if needs := specKitNeeds().FindStringSubmatch(e.title); needs != nil {
			e.needs = needs[1]
		}
		if *kind = append(*kind, e); len(*kind) > MaxTasks {
			break
		}
	}
	switch {
	case len(boxed) > 0:
		return boxed
	case len(headed) > 0:
		return headed
	case len(plain) > 0 && looseKey(plain[0].id) == "t1" && (plain[0].enclosingStep() == nil || plain[0].enclosingStep().step.word == "phase"):
		return plain
	}
	return nil
}

// cutParallel takes a marker such as [P] out of a title.
func cutParallel(title, marker string) (string, bool) {
	for _, spelling := range []string{"`" + marker + "`", "**" + marker + "**", marker, strings.ToLower(marker) + " ", "（P）", "［P］"} {
		before, after, found := strings.Cut(title, spelling)
		// Directly after a word, as in List[P], it is code.
		if found && (before == "" || strings.HasSuffix(before, " ") || strings.HasSuffix(before, "]") || spelling[0] > 0x7f) {
			return strings.TrimSpace(before + strings.TrimSpace(after)), true
		}
	}
	return strings.TrimSpace(title), false
}
