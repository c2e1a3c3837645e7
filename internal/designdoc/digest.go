package designdoc

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tewake/tewake/internal/text"
)

// Reader is a kind of role that gets a digest.
type Reader int

// The readers.
const (
	WaveA Reader = iota // the brief, the stack and the requirements
	WaveB               // the requirements, and signatures
	Later               // a line for each decision, entity, API and screen
)

// Budget returns the most tokens that the reader's digest takes.
func (r Reader) Budget() int {
	if r == WaveB {
		return 15_000
	}
	return 10_000
}

// Tokens estimates what s costs a model, on the high side: a token for three
// characters of ASCII, and one and a half for any other, such as Japanese.
func Tokens(s string) int {
	sixths := 0
	for _, r := range s {
		if sixths += 2; r >= utf8.RuneSelf {
			sixths += 7
		}
	}
	return (sixths + 5) / 6
}

// part is a digest's list of one kind of thing.
type part struct {
	heading, home string
	items         []item
}

type item struct{ id, title, detail string }

// Digest returns what a reader needs of the set, within its budget. Detail is
// shed first, and then titles. If even the IDs do not fit, it says where the rest
// are. folder is the set's, and brief the requirements role's own summary.
func (s *Set) Digest(r Reader, folder, brief string) string {
	parts := s.parts(r, folder)
	head := s.digestHead(folder)
	if r == WaveA && brief != "" {
		head += "\n## Brief\n\nWhere this and the requirements differ, the requirements hold.\n\n" + clip(brief, r.Budget()/3) + "\n"
	}
	most := 0
	for _, p := range parts {
		most = max(most, len(p.items))
	}
	// The widths of an item's detail and its title.
	for _, level := range [][2]int{{400, 100}, {120, 60}, {40, 60}, {0, 60}, {0, 20}} {
		if digest := head + render(parts, level[0], level[1], most); Tokens(digest) <= r.Budget() {
			return digest
		}
	}
	for ; ; most = most * 9 / 10 {
		if digest := head + render(parts, 0, 0, most); Tokens(digest) <= r.Budget() || most == 0 {
			return digest
		}
	}
}

func clip(s string, tokens int) string {
	runes := []rune(s)
	for Tokens(string(runes)) > tokens {
		runes = append(runes[:len(runes)*9/10-1], '…')
	}
	return string(runes)
}

func (s *Set) digestHead(folder string) string {
	p := s.Board.Project
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n- %s\n", p.Name, p.Summary())
	for _, c := range p.Constraints.Stack.Named() {
		fmt.Fprintf(&b, "- %s: %s (the user's choice, which binds)\n", c.Layer, c.Name)
	}
	return clip(b.String(), 1000) + fmt.Sprintf("- Every ID, link and term is in %s.\n", path.Join(folder, BlackboardFile))
}

func (s *Set) parts(r Reader, folder string) (parts []part) {
	settled := s.Board.Blackboard.Decisions
	signatures := map[string]string{}
	for _, e := range settled.Entities {
		signatures[e.ID] = strings.Join(e.Attributes, ", ")
	}
	for _, a := range settled.Resources {
		signatures[a.ID] = a.Method + " " + a.Path
	}
	for _, sc := range settled.Screens {
		signatures[sc.ID] = sc.URL
	}
	for _, m := range settled.Measures {
		signatures[m.ID] = m.Threshold
	}
	add := func(heading string, kind Kind) {
		p := part{heading: heading, home: path.Join(folder, kind.Home())}
		for _, d := range s.Live(kind) {
			it := item{d.ID, d.Title, signatures[d.ID]}
			if kind.isRequirement() && r != Later {
				it.detail = strings.TrimLeft(strings.TrimPrefix(strings.Join(d.lines(), " "), d.Title), " |")
			}
			if p.items = append(p.items, it); d.File != kind.Home() {
				p.home = path.Join(folder, requirementsFolder) + "/"
			}
		}
		parts = append(parts, p)
	}
	add("Requirements", s.functional())
	add("Quality targets", NFR)
	if r != WaveA {
		decisions := part{heading: "Decisions", home: path.Join(folder, BlackboardFile)}
		for _, d := range settled.Architecture {
			decisions.items = append(decisions.items, item{text.Line(d.Key, 40), d.Value, d.ADR})
		}
		parts = append(parts, decisions)
		add("Decision records", ADR)
		add("Entities", Entity)
		add("APIs", API)
		add("Screens", Screen)
	}
	return slices.DeleteFunc(parts, func(p part) bool { return len(p.items) == 0 })
}

func render(parts []part, detail, title, most int) string {
	var b strings.Builder
	for _, p := range parts {
		fmt.Fprintf(&b, "\n## %s, in full in %s\n\n", p.heading, p.home)
		shown := p.items[:min(most, len(p.items))]
		for _, it := range shown {
			if title == 0 {
				b.WriteString(it.id + " ")
				continue
			}
			line := strings.TrimSpace("- " + it.id + " " + text.Line(it.title, title))
			if words := text.Line(it.detail, detail); detail > 0 && words != "" {
				line += ": " + words
			}
			b.WriteString(line + "\n")
		}
		if rest := p.items[len(shown):]; len(rest) > 0 {
			fmt.Fprintf(&b, "\n%d more, from %s to %s, are only in %s.", len(rest), rest[0].id, rest[len(rest)-1].id, p.home)
		}
		if title == 0 {
			b.WriteString("\n")
		}
	}
	return b.String()
}
