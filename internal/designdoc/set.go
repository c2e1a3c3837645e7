// Package designdoc reads a set of design documents: their IDs and what links
// them. From those it derives the blackboard, the digests and the traceability
// matrix, and finds what does not agree. The Markdown alone is the source.
package designdoc

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tewake/tewake/internal/text"
)

// Set is a folder of design documents, read. It does not change.
type Set struct {
	Files Files
	// Board is the blackboard that came with the files, or else what they imply.
	Board Blackboard

	pages       []*page // by path, commentary aside
	definitions map[string]*Definition
	duplicates  []mention
	mentions    map[string][]mention // by ID, in order, but for those that define
	links       map[string]map[string]bool
	tests       map[string][]string // the test cases that name each requirement
}

// Definition is an ID where it is defined.
type Definition struct {
	ID, Title string
	File      string
	Line      int // from 1
	// Withdrawn says that it only keeps its ID from being used again.
	Withdrawn bool

	rows     []pageRow
	sections []pageSection
	columns  []string // of the table that introduces it, if one does
	cites    bool     // another ID
}

type pageRow struct {
	*page
	row
}

type pageSection struct {
	*page
	heading
}

type mention struct {
	id   string
	page *page
	line int
	own  bool // within what is said about that very ID
}

// New reads files. Only a blackboard can be unreadable; shown is its folder's name.
func New(files Files, shown string) (*Set, error) {
	s := &Set{Files: files, definitions: map[string]*Definition{}, mentions: map[string][]mention{}, links: map[string]map[string]bool{}, tests: map[string][]string{}}
	names := slices.DeleteFunc(files.Paths(), func(name string) bool { return name == BlackboardFile || commentary(name) })
	s.pages = make([]*page, len(names))
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		parsing.Go(func() error {
			s.pages[i] = parse(name, files[name])
			return nil
		})
	}
	_ = parsing.Wait()                           // none fails
	for _, atHome := range []bool{true, false} { // a story is where user-stories.md has it, not where the map lists it
		for _, p := range s.pages {
			s.define(p, func(k Kind) bool { return k.definedIn(p.path) && (k.Home() == p.path) == atHome })
		}
	}
	for _, p := range s.pages {
		if p.path != Traceability {
			s.trace(p)
		} else {
			s.collect(p, func(int) []string { return nil })
		}
	}
	var err error
	if content, ok := files[BlackboardFile]; ok {
		s.Board, err = parseBlackboard(shown+"/"+BlackboardFile, content)
	}
	if s.Board.Project.Type == "" && slices.ContainsFunc(s.pages, func(p *page) bool { return aboutScreens(p.path) }) {
		s.Board.Project.Type = WebApp
	}
	return s, err
}

func (s *Set) page(name string) *page {
	if i, ok := slices.BinarySearchFunc(s.pages, name, func(p *page, name string) int { return strings.Compare(p.path, name) }); ok {
		return s.pages[i]
	}
	return nil
}

// define takes a page's definitions of some kinds. An ID may have one heading,
// with others inside its section, and one row in tables like the one that
// introduces it. Later tables, of relations or errors, may have many.
func (s *Set) define(p *page, takes func(Kind) bool) {
	if !slices.ContainsFunc(kinds, takes) {
		return
	}
	at := func(id, title string, line int) *Definition {
		d := s.definitions[id]
		if d == nil {
			d = &Definition{ID: id, File: p.path, Line: line + 1}
			s.definitions[id] = d
		}
		if d.File == p.path {
			d.Line = min(d.Line, line+1)
		}
		d.Title = cmp.Or(d.Title, text.Line(title, 0))
		d.Withdrawn = d.Withdrawn || withdraws(p.lines[line], id)
		return d
	}
	for _, h := range p.headings {
		id, title := subject(h.text)
		if id == "" || !takes(KindOf(id)) {
			continue
		}
		d := at(id, title, h.line)
		if len(d.sections) == 0 {
			d.sections = []pageSection{{p, h}}
		} else if first := d.sections[0]; first.page != p || h.line >= first.end {
			s.duplicates = append(s.duplicates, mention{id: id, page: p, line: h.line})
		}
	}
	for _, r := range p.rows {
		id, title := subject(r.cells[0])
		if id == "" || !takes(KindOf(id)) {
			continue
		}
		if title == "" && len(r.cells) > 1 {
			title = plain(r.cells[1])
		}
		other, _ := subject(title)
		relation := KindOf(other) == KindOf(id)
		d := at(id, title, r.line)
		if d.File == p.path && d.Line == r.line+1 && !relation {
			d.Title, d.columns = cmp.Or(text.Line(title, 0), d.Title), r.header
		} else if slices.Equal(d.columns, r.header) {
			s.duplicates = append(s.duplicates, mention{id: id, page: p, line: r.line})
		}
		d.rows = append(d.rows, pageRow{p, r})
	}
}

// withdraws reports whether a line that defines id retires it. The mark in
// "replaces FR-004 (withdrawn)" is about the ID that it follows.
func withdraws(line, id string) bool {
	for _, mark := range []string{"(withdrawn)", "(廃止)", "【廃止】"} {
		if !says(line, mark) {
			continue
		}
		for f := range eachID(line) {
			after := strings.TrimLeft(line[f.end:], " *`")
			if f.id != id && KindOf(f.id) == KindOf(id) && strings.EqualFold(after[:min(len(mark), len(after))], mark) {
				return false
			}
		}
		return true
	}
	return strings.Contains(line, "~~"+id)
}

// Lookup returns an ID's definition, or nil.
func (s *Set) Lookup(id string) *Definition { return s.definitions[id] }

// All returns the definitions of those kinds in order, withdrawn ones too.
func (s *Set) All(kinds ...Kind) (all []*Definition) {
	for _, d := range s.definitions {
		if len(kinds) == 0 || slices.Contains(kinds, KindOf(d.ID)) {
			all = append(all, d)
		}
	}
	slices.SortFunc(all, func(a, b *Definition) int { return compareIDs(a.ID, b.ID) })
	return all
}

// Live is All without what has been withdrawn.
func (s *Set) Live(kinds ...Kind) []*Definition {
	return slices.DeleteFunc(s.All(kinds...), func(d *Definition) bool { return d.Withdrawn })
}

// functional returns the kind that says what to build: stories, where there is no FR.
func (s *Set) functional() Kind {
	for id := range s.definitions {
		if KindOf(id) == FR {
			return FR
		}
	}
	return Story
}

// Requirements returns what must be built and tested.
func (s *Set) Requirements() []*Definition { return s.Live(s.functional()) }

// Text returns all that the home file says of the ID, as it is written there.
func (d *Definition) Text() string {
	var parts []string
	for _, r := range d.rows {
		parts = append(parts, strings.Join([]string{r.source[r.headerLine], r.source[r.headerLine+1], r.source[r.line]}, "\n"))
	}
	for _, s := range d.sections {
		parts = append(parts, strings.TrimSpace(strings.Join(s.source[s.line:s.end], "\n")))
	}
	return strings.Join(parts, "\n\n")
}

// lines is Text for the rules: folded, and without headers and frames.
func (d *Definition) lines() (lines []string) {
	for _, r := range d.rows {
		lines = append(lines, strings.Join(r.cells[1:], " | "))
	}
	for _, s := range d.sections {
		_, title := subject(s.text)
		lines = append(append(lines, title), s.content(s.heading)...)
	}
	return lines
}

// Changes is how the definitions of two sets differ.
type Changes struct{ Added, Changed, Removed []string }

// Since returns how s differs from an earlier set, spacing aside.
func (s *Set) Since(earlier *Set) (c Changes) {
	words := func(d *Definition) []string { return strings.Fields(d.Title + " " + strings.Join(d.lines(), " ")) }
	for _, d := range s.All() {
		if old := earlier.definitions[d.ID]; old == nil {
			c.Added = append(c.Added, d.ID)
		} else if !slices.Equal(words(old), words(d)) || old.Withdrawn != d.Withdrawn {
			c.Changed = append(c.Changed, d.ID)
		}
	}
	for _, d := range earlier.All() {
		if s.definitions[d.ID] == nil {
			c.Removed = append(c.Removed, d.ID)
		}
	}
	return c
}

// FilesNaming returns the documents that refer to an ID.
func (s *Set) FilesNaming(id string) []string {
	files := map[string]bool{}
	for _, m := range s.mentions[id] {
		files[m.page.path] = true
	}
	if _, ok := s.Files[DetailOf(id)]; ok {
		files[DetailOf(id)] = true
	}
	return slices.Sorted(maps.Keys(files))
}

// Wanted returns the documents that the set must have, the review aside.
func (s *Set) Wanted() (paths []string) {
	project := s.Board.Project
	for _, d := range catalog {
		if !commentary(d.Path) && project.Has(d) && project.covers(d.Path) {
			paths = append(paths, d.Path)
		}
	}
	if project.HasScreens() && project.covers(ScreenList) {
		for _, screen := range s.Live(Screen) {
			paths = append(paths, DetailOf(screen.ID))
		}
	}
	return paths
}
