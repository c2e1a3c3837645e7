package toolchain

import (
	"cmp"
	"slices"
	"strings"
)

// testChanges gathers what a diff does to the tests in one file.
type testChanges struct {
	before, after side
	disabling     edits
	created       bool
	block         int // counts unchanged lines, so equal for neighbouring edits
}

// A side holds the tests that a diff shows in one version of a file.
type side struct {
	language *language // nil if that version cannot hold tests
	cases    []testCase
	marked   bool // an attribute has announced a test
}

type testCase struct {
	name   string
	block  int
	paired bool // it has a counterpart on the other side
}

func newTestChanges(h fileHeader) *testChanges {
	return &testChanges{
		before:  side{language: testLanguage(h.oldPath)},
		after:   side{language: testLanguage(h.path)},
		created: h.created,
	}
}

func (t *testChanges) see(kind byte, content string) {
	content = strings.TrimSpace(content)
	if kind == hunkStart || kind == unchanged {
		t.block++
	}
	if kind == hunkStart {
		t.before.marked, t.after.marked = false, false
		return
	}
	if kind != added {
		t.before.see(content, t.block)
	}
	if kind != removed {
		t.after.see(content, t.block)
	}
	if kind != unchanged && t.disables(content) {
		t.disabling = append(t.disabling, edit{kind, content})
	}
}

func (t *testChanges) disables(line string) bool {
	if t.after.language == nil || !t.after.language.disables.MatchString(line) {
		return false
	}
	if strings.HasPrefix(line, "//go:build") || strings.HasPrefix(line, "// +build") {
		// A new file for one platform takes no test away.
		return !t.created || strings.Contains(line, "ignore")
	}
	return !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "# ")
}

func (s *side) see(line string, block int) {
	if s.language == nil || strings.HasPrefix(line, "//") {
		return
	}
	if marks := s.language.marks; marks != nil {
		if s.marked = s.marked || marks.MatchString(line); !s.marked {
			return
		}
	}
	if groups := s.language.declares.FindStringSubmatch(line); groups != nil {
		name := cmp.Or(cmp.Or(groups[1:]...), line)
		s.cases, s.marked = append(s.cases, testCase{name: strings.Clone(name), block: block}), false
	}
}

// forgiveMoves pairs each old test with a new one: one of the same name in its
// own file, else in any file, else one that took its very place, which is a
// renaming.
func forgiveMoves(files []*testChanges) {
	byName := func(c *testCase) string { return c.name }
	for i := range files {
		pair(files[i:i+1], byName)
	}
	pair(files, byName)
	for i := range files {
		pair(files[i:i+1], func(c *testCase) int { return c.block })
	}
}

// pair pairs the old and new tests of files that have the same key.
func pair[K comparable](files []*testChanges, key func(*testCase) K) {
	free := map[K][]*testCase{}
	for _, f := range files {
		for i := range f.after.cases {
			if c := &f.after.cases[i]; !c.paired {
				free[key(c)] = append(free[key(c)], c)
			}
		}
	}
	for _, f := range files {
		for i := range f.before.cases {
			c := &f.before.cases[i]
			if others := free[key(c)]; !c.paired && len(others) > 0 {
				c.paired, others[0].paired = true, true
				free[key(c)] = others[1:]
			}
		}
	}
}

// lost returns the names of the old tests that have no counterpart.
func (t *testChanges) lost() []string {
	var names []string
	for _, c := range t.before.cases {
		if !c.paired {
			names = append(names, c.name)
		}
	}
	return slices.Compact(names)
}
