package designdoc

import (
	"bytes"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/width"
)

// page is a document's Markdown, as far as the rules need it. Lines count from 0.
type page struct {
	path     string
	source   []string // as written
	lines    []string // folded, without comments and generated parts
	code     []bool
	headings []heading
	rows     []row
}

type heading struct {
	text             string
	level, line, end int // end is the line after its section
	body             int // the line after the heading
	parent           int // the index of the heading that it is under, or -1
}

type row struct {
	line, headerLine int
	cells, header    []string
}

var spellings = strings.NewReplacer("‐", "-", "‑", "-", "−", "-", `\-`, "-", `\_`, "_", `\~`, "~")

// fold makes full-width letters, digits and punctuation plain, and drops the
// escapes that editors put into IDs and ranges. It keeps the lines.
func fold(s string) string { return spellings.Replace(width.Fold.String(s)) }

var blocks = sync.OnceValue(func() parser.Parser {
	parsers := parser.DefaultBlockParsers()[:7] // not quotes or HTML, which only hide text
	parsers[2].Value = shallowLists{parser.NewListParser()}
	return parser.NewParser(
		parser.WithBlockParsers(parsers...),
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithParagraphTransformers(util.Prioritized(narrowTables{extension.NewTableParagraphTransformer()}, 200)),
	)
})

// Deeper lists and wider tables are read as text, since goldmark's cost grows with their square.
const maxListDepth, maxColumns = 16, 500

type shallowLists struct{ parser.BlockParser }

func (l shallowLists) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	for n, depth := parent, 0; n != nil; n, depth = n.Parent(), depth+1 {
		if depth == 2*maxListDepth { // a list and its item
			return nil, parser.NoChildren
		}
	}
	return l.BlockParser.Open(parent, reader, pc)
}

type narrowTables struct{ parser.ParagraphTransformer }

func (t narrowTables) Transform(n *ast.Paragraph, reader text.Reader, pc parser.Context) {
	for _, line := range n.Lines().Sliced(0, n.Lines().Len()) {
		if bytes.Count(line.Value(reader.Source()), []byte("|")) > maxColumns+1 {
			return
		}
	}
	t.ParagraphTransformer.Transform(n, reader, pc)
}

var frontMatter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^---\n[\w-]+:.*\n(?:.+\n)*?---\n`) })

func parse(path, content string) *page {
	folded := withoutComments(withoutGenerated(fold(content)))
	p := &page{path: path, source: strings.Split(content, "\n"), lines: strings.Split(folded, "\n")}
	p.code = make([]bool, len(p.lines))
	starts := make([]int, len(p.lines))
	for i := 1; i < len(starts); i++ {
		starts[i] = starts[i-1] + len(p.lines[i-1]) + 1
	}
	lineAt := func(segment text.Segment) int { return sort.SearchInts(starts, segment.Start+1) - 1 }

	source := []byte(folded)
	if strings.HasPrefix(folded, "---\n") { // front matter is no underlined heading
		for i, b := range source[:len(frontMatter().FindString(folded))] {
			if b != '\n' {
				source[i] = ' '
			}
		}
	}
	var header row
	_ = ast.Walk(blocks().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) { // never fails
		if !entering || n.Type() != ast.TypeBlock {
			return ast.WalkContinue, nil
		}
		switch lines := n.Lines(); n := n.(type) {
		case *ast.Heading:
			if lines.Len() > 0 {
				p.addHeading(string(lines.Value(source)), n.Level, lineAt(lines.At(0)), lineAt(lines.At(lines.Len()-1)))
			}
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			for i := range lines.Len() {
				p.code[lineAt(lines.At(i))] = true
			}
		case *table.TableHeader, *table.TableRow:
			r := row{headerLine: header.line, header: header.cells}
			for cell := n.FirstChild(); cell != nil; cell = cell.NextSibling() {
				if cell.Lines().Len() > 0 {
					r.line = lineAt(cell.Lines().At(0))
				}
				r.cells = append(r.cells, string(cell.Lines().Value(source)))
			}
			if n.Kind() == table.KindTableHeader {
				header = r
			} else if r.line > 0 {
				p.rows = append(p.rows, r)
			}
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	p.closeSections()
	return p
}

func (p *page) addHeading(words string, level, first, last int) {
	h := heading{text: words, level: level, line: first, body: last + 1, end: len(p.lines)}
	if !strings.Contains(p.lines[first], "# ") { // underlined
		h.body = min(h.body+1, h.end)
	}
	p.headings = append(p.headings, h)
}

func (p *page) closeSections() {
	var open []int
	for i, h := range p.headings {
		for ; len(open) > 0 && p.headings[open[len(open)-1]].level >= h.level; open = open[:len(open)-1] {
			p.headings[open[len(open)-1]].end = h.line
		}
		if p.headings[i].parent = -1; len(open) > 0 {
			p.headings[i].parent = open[len(open)-1]
		}
		open = append(open, i)
	}
}

// under returns the headings whose sections hold a line, innermost first.
func (p *page) under(line int) (headings []heading) {
	for i := sort.Search(len(p.headings), func(i int) bool { return p.headings[i].line > line }) - 1; i >= 0; i = p.headings[i].parent {
		headings = append(headings, p.headings[i])
	}
	return headings
}

// isTitle reports whether h names the whole document, rather than a section.
func (p *page) isTitle(h heading) bool { return h.level == 1 && h.line == p.headings[0].line }

// content returns the lines of a section that say something: no heading, and no
// table's frame.
func (p *page) content(h heading) (lines []string) {
	for i := h.body; i < h.end; i++ {
		line := p.lines[i]
		framing := !p.code[i] && (strings.HasPrefix(line, "#") || i+1 < h.end && isTableRule(p.lines[i+1]))
		if !framing && strings.ContainsFunc(line, isWordRune) {
			lines = append(lines, line)
		}
	}
	return lines
}

func isTableRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: \t") == ""
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// says reports whether s holds one of words, which are in lower case.
func says(s string, words ...string) bool {
	s = strings.ToLower(s)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s, word) })
}

// A comment of several lines counts only where it begins one, as in Markdown.
var comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ *<!--(?s:.*?)-->|<!--.*?-->`) })

func withoutComments(s string) string {
	if !strings.Contains(s, "<!--") {
		return s
	}
	return comment().ReplaceAllStringFunc(s, lineEnds)
}

func lineEnds(s string) string { return strings.Repeat("\n", strings.Count(s, "\n")) }

var codeSpan = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("``.+?``|`[^`]+`") })

// prose returns a line without its code.
func (p *page) prose(line int) string {
	if p.code[line] {
		return ""
	} else if !strings.Contains(p.lines[line], "`") {
		return p.lines[line]
	}
	return codeSpan().ReplaceAllString(p.lines[line], " ")
}

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\\]\\([^)]*\\)|</?(a|b|br|span|strong)\\b[^>]*>|[*`\\[\\]]|~~")
})

// plain returns a heading or a cell without emphasis, links and anchors.
func plain(s string) string {
	if strings.ContainsAny(s, "*`[]<~") {
		s = markup().ReplaceAllString(s, "")
	}
	return strings.TrimSpace(s)
}

// subject returns the ID that a heading or a cell begins with, and the words after
// it. Numbering and punctuation may come first. A range or a list of one kind has none.
func subject(s string) (id, rest string) {
	if !strings.Contains(s, "-") {
		return "", ""
	}
	s = plain(s)
	var ids []found
	for f := range eachID(s) {
		if ids = append(ids, f); len(ids) == 2 {
			break
		}
	}
	if len(ids) == 0 || strings.ContainsFunc(s[:ids[0].start], unicode.IsLetter) ||
		len(ids) > 1 && KindOf(ids[0].id) == KindOf(ids[1].id) && (ids[1].start < ids[0].end || !strings.ContainsFunc(s[ids[0].end:ids[1].start], unicode.IsLetter)) {
		return "", ""
	}
	if rest = s[ids[0].end:]; len(rest) > 1 && (rest[0] == '-' || rest[0] == '.') && isAlphanumeric(rest[1]) {
		return "", "" // a part of it: FR-001-2, ENT-User.email
	}
	return ids[0].id, strings.TrimLeft(rest, " _:.-–—)】」")
}
