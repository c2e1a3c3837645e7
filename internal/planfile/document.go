package planfile

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
)

// A document is a plan parsed once, for every reader to look at.
//
// Only its blocks are parsed. Text stays as it was typed, since agents read
// Markdown, and since __init__.py and cmd/** are not emphasis.
type document struct {
	name    string
	content string
	root    ast.Node
	starts  []int // the offset of each line
}

func parse(name, content string) (*document, error) {
	d := &document{name: name, content: content}
	offset := 0
	for line := range strings.Lines(content) {
		d.starts = append(d.starts, offset)
		offset += len(line)
	}
	if line := overNested(content); line > 0 {
		return nil, d.fault(line, "lists or quotes are nested too deeply for a plan of this length").Remedy("Flatten them.")
	}
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	d.root = blocks.Parse(mdtext.NewReader([]byte(content)))
	return d, nil
}

// lineAt returns the number, from 1, of the line that holds offset.
func (d *document) lineAt(offset int) int {
	line, _ := slices.BinarySearch(d.starts, offset+1)
	return line
}

func (d *document) fault(line int, format string, args ...any) *fault.Input {
	return fault.New("%s:%d: %s", d.name, line, fmt.Sprintf(format, args...))
}

// blocks yields the blocks that hold no others, in order.
func (d *document) blocks() iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		_ = ast.Walk(d.root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the function returns no error
			if entering && n.Type() == ast.TypeBlock && n.Lines().Len() > 0 && !yield(n) {
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}

// A line is the trimmed text of one line of a block, without the markers of
// the lists and quotes around it.
type line struct {
	number int
	text   string
}

func (d *document) lines(block ast.Node) []line {
	lines := make([]line, block.Lines().Len())
	for i := range lines {
		segment := block.Lines().At(i)
		content := d.content[segment.Start:segment.Stop]
		if strings.Contains(content, "\x1b") { // saved from a terminal, colours and all
			content = text.Printable(content)
		}
		lines[i] = line{d.lineAt(segment.Start), strings.TrimSpace(content)}
	}
	return lines
}
