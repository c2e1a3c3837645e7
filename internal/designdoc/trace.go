package designdoc

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/text"
)

// trace takes a page's references. Each links the ID that it names with those
// that its place is about: the row's, the enclosing headings', and the screen's
// whose document it is.
func (s *Set) trace(p *page) {
	about := make([][]string, len(p.lines))
	mark := func(id string, from, to int) {
		for i := from; i < to && id != ""; i++ {
			about[i] = append(about[i], id)
		}
	}
	mark(screenOf(p.path), 0, len(p.lines))
	for _, h := range p.headings {
		id, _ := subject(h.text)
		mark(id, h.line, h.end)
	}
	for _, r := range p.rows {
		id, _ := subject(r.cells[0])
		mark(id, r.line, r.line+1)
	}
	s.collect(p, func(line int) []string { return about[line] })
	if p.path == TestPlan || p.path == NFRTestPlan {
		s.collectTests(p)
	}
}

func (s *Set) collect(p *page, about func(line int) []string) {
	for i, line := range p.lines {
		for f := range eachID(line) {
			if f.implied && s.definitions[f.id] == nil {
				continue
			}
			if all := s.mentions[f.id]; len(all) > 0 && all[len(all)-1].page == p && all[len(all)-1].line == i {
				continue
			}
			home := KindOf(f.id).definedIn(p.path) || screenOf(p.path) == f.id
			s.mentions[f.id] = append(s.mentions[f.id], mention{f.id, p, i, home && slices.Contains(about(i), f.id)})
			for _, other := range about(i) {
				if d := s.definitions[other]; d != nil && other != f.id && s.definitions[f.id] != nil {
					d.cites = true
					s.link(other, f.id)
					s.link(f.id, other)
				}
			}
		}
	}
}

func (s *Set) link(from, to string) {
	if s.links[from] == nil {
		s.links[from] = map[string]bool{}
	}
	s.links[from][to] = true
}

// Linked returns the IDs of a kind that the documents link with id, in order.
func (s *Set) Linked(id string, kind Kind) []string {
	ids := []string{}
	for other := range s.links[id] {
		if KindOf(other) == kind && !s.definitions[other].Withdrawn {
			ids = append(ids, other)
		}
	}
	slices.SortFunc(ids, compareIDs)
	return ids
}

// Sections of a test plan whose rows name requirements without testing them.
var notTestCases = []string{"schedule", "out of scope", "out-of-scope", "not tested", "traceability", "スケジュール", "日程", "対象外", "トレーサビリティ"}

var caseID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Z]-\d`) })

func (s *Set) collectTests(p *page) {
	aside := map[int]bool{}
	for _, h := range p.headings {
		aside[h.line] = !p.isTitle(h) && isAbout(h, notTestCases)
	}
	add := func(label string, line int) {
		if slices.ContainsFunc(p.under(line), func(h heading) bool { return aside[h.line] }) {
			return
		}
		label = text.Line(label, 40)
		for f := range eachID(p.lines[line]) {
			if kind := KindOf(f.id); s.definitions[f.id] != nil && kind.isRequirement() && (p.path == TestPlan || kind == NFR) {
				s.tests[f.id] = append(s.tests[f.id], label)
			}
		}
	}
	for _, r := range p.rows {
		label := r.cells[0]
		// A case with a section of its own has rows such as "Covers | FR-001".
		if under := p.under(r.line); len(r.cells) == 2 && len(under) > 0 && !strings.ContainsAny(label, "0123456789") && caseID().MatchString(under[0].text) {
			label = under[0].text
		}
		add(plain(label), r.line)
	}
	for _, h := range p.headings {
		add(plain(h.text), h.line)
	}
}

// isAbout reports whether a heading is one of the words, give or take its number
// and a word such as "test". "Schedule a meeting" is not about the schedule.
func isAbout(h heading, words []string) bool {
	title := strings.TrimLeft(strings.ToLower(plain(h.text)), "0123456789. ")
	for _, filler := range []string{"test ", "requirements ", "requirement ", " matrix", "テスト", "実施", "要件", "項目", "マトリクス", "マトリックス", "表"} {
		title = strings.ReplaceAll(title, filler, "")
	}
	return slices.Contains(words, title)
}

// Trace is what one requirement is linked with. Its slices are never nil.
type Trace struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Screens  []string `json:"screens"`
	APIs     []string `json:"apis"`
	Entities []string `json:"entities"`
	Tests    []string `json:"tests"`
	// Designs holds the documents that say how an NFR is met.
	Designs []string `json:"designs,omitempty"`
}

// Matrix returns the trace of every functional requirement, and then of every NFR.
func (s *Set) Matrix() []Trace {
	traces := []Trace{}
	for _, d := range slices.Concat(s.Requirements(), s.Live(NFR)) {
		t := Trace{
			ID: d.ID, Title: d.Title, Screens: s.Linked(d.ID, Screen), APIs: s.Linked(d.ID, API), Entities: s.Linked(d.ID, Entity),
			Tests: append([]string{}, text.Union(s.tests[d.ID])...),
		}
		if KindOf(d.ID) == NFR {
			t.Designs = s.designsOf(d.ID)
		}
		traces = append(traces, t)
	}
	return traces
}

func (s *Set) designsOf(id string) []string {
	return slices.DeleteFunc(s.FilesNaming(id), func(name string) bool {
		owner := OwnerOf(name)
		return owner == "" || owner == ByRequirements || owner == ByTest
	})
}

// Impact is what a change to an ID reaches. Its slices are never nil.
type Impact struct {
	ID      string    `json:"id"`
	Reaches []Reached `json:"reaches"`
	Tests   []string  `json:"tests"`
	// Places holds the first line of each document that names the ID or one that it reaches.
	Places []Place `json:"places"`
}

// Reached is an ID that a change comes to, by way of another.
type Reached struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Via   string `json:"via"`
}

// Place is a line of a document.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	ID   string `json:"id"`
}

// Impact follows links from id the way that a change travels: from requirements
// through entities and APIs to screens, and to whatever depends on it.
func (s *Set) Impact(id string) Impact {
	im := Impact{ID: id, Reaches: []Reached{}, Tests: []string{}, Places: []Place{}}
	seen, places := map[string]bool{id: true}, map[string]Place{}
	for queue := []string{id}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		im.Tests = append(im.Tests, s.tests[from]...)
		for _, m := range s.mentions[from] {
			if _, ok := places[m.page.path]; !ok {
				places[m.page.path] = Place{m.page.path, m.line + 1, from}
			}
		}
		for _, to := range slices.SortedFunc(maps.Keys(s.links[from]), compareIDs) {
			d := s.definitions[to]
			downstream := slices.Index(kinds, KindOf(to)) > slices.Index(kinds, KindOf(from))
			if !seen[to] && !d.Withdrawn && (downstream || slices.Contains(d.needs(), from)) {
				seen[to], queue, im.Reaches = true, append(queue, to), append(im.Reaches, Reached{to, d.Title, from})
			}
		}
	}
	im.Tests = append(im.Tests[:0], text.Union(im.Tests)...)
	im.Places = slices.AppendSeq(im.Places, maps.Values(places))
	slices.SortFunc(im.Places, func(a, b Place) int { return cmp.Compare(a.File, b.File) })
	return im
}

// Slice returns what it takes to build those requirements: them and their stories,
// the screens and APIs that serve them, and the entities that any of those use.
func (s *Set) Slice(requirements []string) (slice []*Definition) {
	ids := slices.Clone(requirements)
	follow := func(from []string, kinds ...Kind) {
		for _, id := range from {
			for _, kind := range kinds {
				ids = text.Union(ids, s.Linked(id, kind))
			}
		}
	}
	ofKind := func(kind Kind) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return KindOf(id) != kind })
	}
	follow(requirements, Story, NFR, ADR, Entity, API, Screen)
	follow(ofKind(Screen), API)
	follow(ofKind(API), Entity)
	slices.SortFunc(ids[len(requirements):], compareIDs)
	for _, id := range ids {
		slice = append(slice, s.definitions[id])
	}
	return slice
}

// TestCases returns the rows and headings of the test plans that name a requirement, as written.
func (s *Set) TestCases(id string) (lines []string) {
	for _, m := range s.mentions[id] {
		if m.page.path == TestPlan || m.page.path == NFRTestPlan {
			lines = append(lines, m.page.source[m.line])
		}
	}
	return text.Union(lines)
}
