package planfile

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// specKitID matches the tags, ticks or strokes before an ID, and then the ID.
	specKitID = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^((?:\\[[A-Za-z]+[0-9]?\\] *|[~\\p{So}\\x{fe0f}] *)*)[*`\\[]*([TtＴ]-?[0-9０-９]{2,}(?:\\.[0-9]+)?[a-z]?)[*`~\\]]*(?:[:：.][*]*|[\\s\\p{Zs}]|$)(?: *[-–—] )?")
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
		if found == nil || m.isTitle {
			continue
		}
		kind := &plain
		if m.level > 0 {
			kind = &headed
		} else if m.box != noBox {
			kind = &boxed
		}
		lead, id := found[1], "T"+fold(found[2])[1:]
		// Under "Validation", a checkbox is a task where it carries on the numbering.
		carriesOn := kind == &boxed && len(boxed) > 0 && looseKey(boxed[len(boxed)-1].id) == numberBefore(id)
		if m.aside && m.enclosingStep() == nil && !carriesOn {
			continue
		}
		if n := len(*kind); n > 0 && m.line < (*kind)[n-1].end && strings.HasPrefix(id, (*kind)[n-1].id) {
			continue // T001.1 below T001
		}
		e := entry{mark: m, id: id, end: m.end}
		if n := len(*kind); n > 0 {
			(*kind)[n-1].end = min((*kind)[n-1].end, m.line)
		}
		e.title, e.parallel = cutParallel(m.text[len(found[0]):], "[P]")
		e.parallel = e.parallel || strings.Contains(lead, "[P]")
		if strings.Contains(lead, "~~") {
			e.title = strings.Replace(e.title, "~~", "", 1)
		}
		e.done = strings.Contains(lead, "~~") || tickPattern().MatchString(lead)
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
