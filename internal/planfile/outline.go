package planfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"

	"github.com/tewake/tewake/internal/text"
)

// An outline is the headings and list items of a document.
//
// The parser says which lines are text rather than code or comments. Markers
// are read here, since people type "１．" and "###Step 1", which are not Markdown.
type outline struct {
	*document
	raw   []string // the lines, from index 1
	live  []bool   // for each, whether it is text
	marks []*mark
}

type checkbox int

const (
	noBox checkbox = iota
	openBox
	tickedBox
)

// A mark is a heading or a list item.
type mark struct {
	index   int // in the outline's marks
	line    int
	end     int // the line after a heading's section, or after an item and what is indented below it
	level   int // of a heading; 0 for an item
	indent  int
	number  string // of an item in a numbered list
	box     checkbox
	text    string
	parent  *mark     // the heading above
	step    stepTitle // zero unless the heading is one such as "Step 1"
	isTitle bool
	aside   bool // the heading, or one above it, is of a section with no tasks
}

var (
	itemPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[-+*][\s\p{Zs}]+|([0-9０-９]{1,9})(?:[.)][\s\p{Zs}]+|[．）、][\s\p{Zs}]*))(?:[\[［]([ \x{3000}]*[xXｘＸ✓✔✅~/>!?-]?[ \x{3000}]*)[\]］](?:\\?\* )?[\s\p{Zs}]*)?`)
	})
	// asideSection adds to otherSection those headings that tables never need.
	asideSection = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\d*(manualtest(ing|s)?(steps)?|test(ing)?(steps|strategy|checklist)|howto(test|verify)|(acceptance|success)criteria|` +
			`future(work|\w*ments|phases)|outofscope|alternatives\w*|rollback\w*|(テスト|確認|再現)手順|手動テスト|受け?入れ?(基準|条件)|(検討した)?代替案|リスク.*|注意(点|事項))$`)
	})
)

func (d *document) outline() *outline {
	o := &outline{document: d, raw: strings.Split("\n"+d.content, "\n")}
	o.live = make([]bool, len(o.raw))
	underlined := map[int]int{} // the level of such a heading, by line
	hashed := false             // there is a ## heading, so a line of dashes is meant as a rule
	for block := range d.blocks() {
		if !mayHoldTable(block) {
			continue
		}
		lines := d.lines(block)
		for _, l := range lines {
			o.live[l.number] = true
		}
		if h, ok := block.(*ast.Heading); ok && len(lines) == 1 {
			if first := lines[0]; strings.TrimSpace(o.raw[first.number]) == first.text {
				underlined[first.number] = h.Level
			} else if h.Level == 2 {
				hashed = true
			}
		}
	}
	for n, s := range o.raw {
		if strings.Contains(s, "\x1b") {
			o.raw[n] = text.Printable(s)
		}
		if !o.live[n] {
			continue
		}
		m := readMark(o.raw[n])
		if level := underlined[n]; m == nil && level > 0 && !hashed {
			m = &mark{level: level, text: strings.TrimSpace(o.raw[n])}
			m.step, _ = cutStep(m.text)
		}
		if m != nil {
			m.index, m.line, m.end = len(o.marks), n, len(o.raw)
			o.marks = append(o.marks, m)
		}
	}
	o.nest()
	o.endItems()
	return o
}

// readMark returns nil for a line that is neither heading nor item.
func readMark(s string) *mark {
	bare := strings.TrimSpace(strings.ReplaceAll(s, "\u00a0", " ")) // as text copied from a web page has
	if rest := strings.TrimLeft(bare, "#"); rest != bare {
		m := &mark{level: min(len(bare)-len(rest), 6), text: strings.TrimSpace(rest)}
		if m.step, _ = cutStep(m.text); m.text == rest && m.step.id == "" {
			return nil
		}
		return m
	}
	cramped := strings.HasPrefix(bare, "-[") // an item only if that is a checkbox
	if cramped {
		bare = "- " + bare[1:]
	}
	found := itemPattern().FindStringSubmatchIndex(bare)
	if found == nil || cramped && found[4] < 0 {
		return nil
	}
	m := &mark{indent: indentOf(s), text: bare[found[1]:]}
	if found[2] >= 0 {
		m.number = fold(bare[found[2]:found[3]])
	}
	if found[4] >= 0 {
		if m.box = openBox; strings.ContainsAny(bare[found[4]:found[5]], "xXｘＸ✓✔✅") {
			m.box = tickedBox
		}
	}
	return m
}

func indentOf(s string) (columns int) {
	for _, r := range s {
		switch r {
		case ' ', '\u00a0':
			columns++
		case '\u3000':
			columns += 2
		case '\t':
			columns += 4
		default:
			return columns
		}
	}
	return columns
}

// nest relates each mark to the headings above it.
func (o *outline) nest() {
	headings := slices.DeleteFunc(slices.Clone(o.marks), func(m *mark) bool { return m.level == 0 })
	if len(headings) > 0 {
		first := slices.MinFunc(headings, func(a, b *mark) int { return a.level - b.level })
		first.isTitle = (first == headings[0] || first.level == 1) &&
			!slices.ContainsFunc(headings, func(m *mark) bool { return m != first && m.level == first.level })
	}
	var open *mark
	for _, m := range o.marks {
		for m.level > 0 && open != nil && open.level >= m.level {
			open.end, open = m.line, open.parent
		}
		m.parent, m.aside = open, open != nil && open.aside
		if m.level == 0 {
			continue
		}
		if open = m; !m.aside && (!m.isTitle || m.level > 1) && m.step.id == "" {
			key := headerKey(m.text)
			m.aside = otherSection().MatchString(key) || asideSection().MatchString(key)
		}
	}
}

// within returns the marks after m and before the line end.
func (o *outline) within(m *mark, end int) []*mark {
	rest := o.marks[m.index+1:]
	n, _ := slices.BinarySearchFunc(rest, end, func(m *mark, line int) int { return m.line - line })
	return rest[:n]
}

// endItems finds the end of every item, in one pass however deep they nest.
func (o *outline) endItems() {
	var open []*mark // each indented further than the one before
	rest := o.marks
	for n := 1; n < len(o.raw); n++ {
		var m *mark
		if len(rest) > 0 && rest[0].line == n {
			m, rest = rest[0], rest[1:]
		}
		wrapped := m == nil && o.live[n] && strings.TrimSpace(o.raw[n-1]) != ""
		if wrapped || strings.TrimSpace(o.raw[n]) == "" {
			continue
		}
		for indent := indentOf(o.raw[n]); len(open) > 0 && open[len(open)-1].indent >= indent; open = open[:len(open)-1] {
			open[len(open)-1].end = n
		}
		if m != nil && m.level == 0 {
			open = append(open, m)
		}
	}
}

// enclosingStep returns the nearest heading above m such as "Phase 1", or nil.
func (m *mark) enclosingStep() *mark {
	for p := m.parent; p != nil; p = p.parent {
		if p.step.id != "" && !p.isTitle {
			return p
		}
	}
	return nil
}
