package text

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Shown returns Markdown from a forge without what its page does not show, so that a
// model is told no more than a person has read. That is HTML comments, tags and hidden
// elements; link definitions and titles; the alternative text of images; footnotes that
// nothing refers to; surplus cells of tables; what follows the language of a code block;
// and invisible characters. All else stays as it was written.
func Shown(markdown string) string {
	markdown = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(markdown, "\ufffd"))
	p := &page{source: markdown, links: map[ast.Node]span{}}
	document := p.parser().Parse(mdtext.NewReader([]byte(markdown)))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		if entering {
			p.visit(node)
		}
		return ast.WalkContinue, nil
	})
	p.editHTML()
	p.editEntities()
	p.editFootnotes()
	return strings.Trim(Printable(WithoutInvisible(p.edited())), "\n")
}

// span is a part of the source, by its offsets.
type span struct{ start, end int }

// An edit replaces a span. Where edits overlap, all that any of them covers is left out.
type edit struct {
	span
	with string
}

// page is one call of Shown.
type page struct {
	source    string
	links     map[ast.Node]span // from the bracket after the text of each link or image, to its end
	html      []rawHTML
	code      []span
	footnotes []*extended.Footnote
	edits     []edit
}

func (p *page) parser() parser.Parser {
	inline := parser.DefaultInlineParsers()
	for i, entry := range inline {
		if entry.Value == parser.NewLinkParser() {
			inline[i].Value = linkLocator{parser.NewLinkParser(), p.links}
		}
	}
	return parser.NewParser(
		parser.WithBlockParsers(append(parser.DefaultBlockParsers(), util.Prioritized(footnotesInPlace{extension.NewFootnoteBlockParser()}, 999))...),
		parser.WithInlineParsers(inline...),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(), util.Prioritized(extension.NewTableParagraphTransformer(), 200))...),
	)
}

// footnotesInPlace leaves each footnote where it was written. goldmark would gather
// them, and loses them all if one is inside another.
type footnotesInPlace struct{ parser.BlockParser }

func (footnotesInPlace) Close(ast.Node, mdtext.Reader, parser.Context) {}

// linkLocator notes where links end, which goldmark's tree does not say.
type linkLocator struct {
	parser.InlineParser
	links map[ast.Node]span
}

func (l linkLocator) Parse(parent ast.Node, block mdtext.Reader, pc parser.Context) ast.Node {
	_, before := block.Position()
	node := l.InlineParser.Parse(parent, block, pc)
	if node != nil {
		_, after := block.Position()
		l.links[node] = span{before.Start, after.Start}
	}
	return node
}

func (l linkLocator) CloseBlock(parent ast.Node, block mdtext.Reader, pc parser.Context) {
	if closer, ok := l.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

func (p *page) replace(start, end int, with string) {
	p.edits = append(p.edits, edit{span{start, max(start, end)}, with})
}

func (p *page) visit(node ast.Node) {
	switch node := node.(type) {
	case *ast.HTMLBlock:
		lines := slices.Clone(node.Lines().Sliced(0, node.Lines().Len()))
		if node.HasClosure() {
			lines = append(lines, node.ClosureLine)
		}
		p.html = append(p.html, rawHTML{lines: lines, isBlock: true})
	case *ast.RawHTML:
		p.html = append(p.html, rawHTML{lines: node.Segments.Sliced(0, node.Segments.Len())})
	case *ast.LinkReferenceDefinition: // a link that uses it gets its address
		p.replace(node.Pos(), p.endOfLine(endOf(node)), "")
	case *ast.Link:
		if node.HasChildren() {
			p.replace(p.links[node].start, p.links[node].end, "]("+address(string(node.Destination))+")")
		} else {
			p.replace(node.Pos(), p.links[node].end, "")
		}
	case *ast.Image:
		p.replace(node.Pos(), p.links[node].end, "![]("+address(string(node.Destination))+")")
	case *extended.Footnote:
		p.footnotes = append(p.footnotes, node)
	case *extended.TableRow:
		if last := node.LastChild(); last != nil && last.Lines().Len() > 0 {
			p.keepOnly(endOf(last), p.endOfLine(endOf(last)), shownPatterns().rowEnd)
		}
	case *ast.FencedCodeBlock:
		if node.Info != nil {
			p.keepOnly(node.Info.Segment.Start, node.Info.Segment.Stop, shownPatterns().language)
		}
		p.code = append(p.code, span{node.Pos(), endOf(node)})
	case *ast.CodeBlock, *ast.CodeSpan:
		p.code = append(p.code, span{node.Pos(), endOf(node)})
	}
}

// keepOnly cuts a span down to what pattern matches in it.
func (p *page) keepOnly(start, end int, pattern *regexp.Regexp) {
	p.replace(start, end, pattern.FindString(p.source[start:end]))
}

func (p *page) endOfLine(offset int) int {
	if offset > 0 && p.source[offset-1] == '\n' {
		return offset - 1
	}
	line, _, _ := strings.Cut(p.source[offset:], "\n")
	return offset + len(line)
}

// endOf returns where the last text within node ends.
func endOf(node ast.Node) int {
	end := max(0, node.Pos())
	if leaf, ok := node.(*ast.Text); ok {
		end = leaf.Segment.Stop
	} else if node.Type() == ast.TypeBlock && node.Lines().Len() > 0 {
		end = node.Lines().At(node.Lines().Len() - 1).Stop
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		end = max(end, endOf(child))
	}
	return end
}

// address returns where a link leads, unless that is a sentence.
func address(destination string) string {
	if strings.ContainsAny(destination, " \t\n") {
		return ""
	}
	return destination
}

// editEntities removes the invisible characters that are written as &#8203; is.
func (p *page) editEntities() {
	for _, at := range shownPatterns().entity.FindAllStringIndex(p.source, -1) {
		isInCode := func(code span) bool { return code.start <= at[0] && at[0] < code.end }
		if WithoutInvisible(html.UnescapeString(p.source[at[0]:at[1]])) == "" && !slices.ContainsFunc(p.code, isInCode) {
			p.replace(at[0], at[1], "")
		}
	}
}

// editFootnotes removes those that the shown text does not refer to.
func (p *page) editFootnotes() {
	if len(p.footnotes) == 0 {
		return
	}
	whole := func(note *extended.Footnote) span { return span{note.Pos(), p.endOfLine(endOf(note))} }
	prose := page{source: p.source}
	for _, e := range p.edits {
		prose.replace(e.start, e.end, " ")
	}
	for _, code := range p.code {
		prose.replace(code.start, code.end, " ")
	}
	for _, note := range p.footnotes {
		prose.edits = append(prose.edits, edit{whole(note), " "})
	}
	referring := strings.ReplaceAll(prose.edited(), `\[`, " ")
	var kept []string
	for _, note := range p.footnotes {
		mark := "[^" + string(note.Ref) + "]"
		if strings.Contains(referring, mark) && !slices.Contains(kept, mark) {
			kept = append(kept, mark)
		} else {
			p.edits = append(p.edits, edit{span: whole(note)})
		}
	}
}

func (p *page) edited() string {
	slices.SortStableFunc(p.edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	var out strings.Builder
	done := 0
	for _, e := range p.edits {
		if e.start >= done {
			out.WriteString(p.source[done:e.start] + e.with)
		}
		done = max(done, e.end)
	}
	return out.String() + p.source[done:]
}

type pagePatterns struct{ rowEnd, language, entity, hidingStyle *regexp.Regexp }

var shownPatterns = sync.OnceValue(func() pagePatterns {
	return pagePatterns{
		rowEnd:      regexp.MustCompile(`^[ \t]*\|?`),
		language:    regexp.MustCompile(`^[\w+#.-]{1,20}`),
		entity:      regexp.MustCompile(`&#?\w+;?`),
		hidingStyle: regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden|(font-size|opacity)\s*:\s*0([^.\d]|$)`),
	}
})
