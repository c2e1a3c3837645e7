package planfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// An idSet finds the task that a reference such as "#1" or "Task 01" means.
type idSet struct {
	exact map[string]bool
	loose map[string][]string // by looseKey
	// hyphenated says that IDs look like 1-2, so that 1-3 is no range.
	hyphenated bool
}

func newIDSet(tasks []located) idSet {
	s := idSet{exact: make(map[string]bool, len(tasks)), loose: make(map[string][]string, len(tasks))}
	for _, t := range tasks {
		s.exact[t.ID] = true
		key := looseKey(t.ID)
		s.loose[key] = append(s.loose[key], t.ID)
		if stem, _ := cutNumber(t.ID); strings.HasSuffix(stem, "-") {
			_, digits := cutNumber(strings.TrimSuffix(stem, "-"))
			s.hyphenated = s.hyphenated || digits != ""
		}
	}
	return s
}

// taskWords may stand before an ID.
var taskWords = []string{"tasks", "task", "steps", "step", "phases", "phase", "タスク", "ステップ", "フェーズ"}

// looseKey returns what is left of an ID or a reference without its case,
// decoration, leading zeros and a word such as "Task".
func looseKey(id string) string {
	key := strings.Trim(strings.ToLower(fold(id)), "*_#()[]. ")
	for _, word := range taskWords {
		if rest, ok := strings.CutPrefix(key, word); ok && rest != "" {
			key = strings.TrimLeft(rest, " #-_")
			break
		}
	}
	stem, digits := cutNumber(key)
	if len(digits) > 1 {
		digits = strings.TrimLeft(digits[:len(digits)-1], "0") + digits[len(digits)-1:]
	}
	return stem + digits
}

// cutNumber cuts the digits off the end of s.
func cutNumber(s string) (stem, digits string) {
	stem = strings.TrimRight(s, "0123456789")
	return stem, s[len(stem):]
}

// find returns the ID that reference means, if it can mean only one.
func (s idSet) find(reference string) (string, bool) {
	if s.exact[reference] {
		return reference, true
	}
	key := looseKey(reference)
	ids := s.loose[key]
	if stem, _ := cutNumber(key); len(ids) == 0 && stem == "" {
		ids = s.loose["t"+key] // "Task 1" for T1
	}
	if len(ids) != 1 || key == "" {
		return reference, false
	}
	return ids[0], true
}

var (
	remark    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\([^()\d]*\)`) })
	rangeMark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(\s*([~〜–—]|\.\.+)\s*|\s+(-|to|through)\s+)((task|step) )?`)
	})
	joiners = strings.NewReplacer("&", " ", "+", " ", "/", " ", "・", " ", "と", " ", "*", "")
)

// maxMentions bounds what the ranges of one cell may add up to.
const maxMentions = 2 * MaxTasks

// readBlockers returns the IDs that a cell names. What names no task is
// returned as it is, for Validate to refuse.
func (s idSet) readBlockers(cell string) []string {
	var ids []string
	for _, span := range splitCode(cell) {
		if span.code {
			if id, ok := s.find(span.text); ok || !meansNone(id) {
				ids = append(ids, id)
			}
			continue
		}
		plain := fold(unlink(span.text))
		if strings.Contains(plain, "(") {
			// A remark with a digit in it may add a blocker or deny one, so it stays.
			plain = remark().ReplaceAllStringFunc(plain, func(remark string) string {
				if _, ok := s.find(remark); ok {
					return remark
				}
				return " "
			})
		}
		for _, item := range splitList(plain) {
			ids = append(ids, s.readItem(strings.TrimSpace(item), len(ids) > 0)...)
			if len(ids) > maxMentions {
				return []string{cell}
			}
		}
	}
	return unique(ids)
}

// readItem reads what lies between two commas, after other blockers or not.
func (s idSet) readItem(item string, after bool) []string {
	if id, ok := s.find(item); ok && item != "-" {
		return []string{id}
	}
	if meansNone(item) {
		if after && strings.ContainsAny(item, "-–—") {
			return []string{item} // as in `1`-`3`, which is not two blockers
		}
		return nil
	}
	var ids []string
	for _, word := range strings.Fields(rangeMark().ReplaceAllString(joiners.Replace(item), "~")) {
		lower := strings.ToLower(word)
		if id, ok := s.find(word); ok {
			ids = append(ids, id)
		} else if run := s.readRange(word); run != nil && len(ids) <= maxMentions {
			ids = append(ids, run...)
		} else if lower != "and" && lower != "after" && lower != "#" && !slices.Contains(taskWords, lower) {
			return []string{item}
		}
	}
	return ids
}

// readRange reads 1-3, T1~T3 or T1-3. It returns nil unless every number from
// the first to the last is a task's.
func (s idSet) readRange(word string) []string {
	for i, r := range word {
		if i > 2*maxIDBytes {
			break
		}
		if r != '~' && (r != '-' || s.hyphenated) {
			continue
		}
		first, ok := s.find(word[:i])
		stem, digits := cutNumber(looseKey(first))
		lastStem, lastDigits := cutNumber(looseKey(word[i+1:]))
		from, errFrom := strconv.Atoi(digits)
		to, errTo := strconv.Atoi(lastDigits)
		if ok && errFrom == nil && errTo == nil && from < to && (lastStem == stem || lastStem == "") {
			return s.numbered(stem, from, to)
		}
	}
	return nil
}

func (s idSet) numbered(stem string, from, to int) []string {
	var ids []string
	for n := from; n <= to; n++ {
		found := s.loose[stem+strconv.Itoa(n)]
		if len(found) != 1 {
			return nil
		}
		ids = append(ids, found[0])
	}
	return ids
}
