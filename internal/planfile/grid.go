package planfile

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/tewake/tewake/internal/text"
)

// A grid is a Markdown table of any kind.
//
// Grids are cut from paragraphs here, because a renderer's rules lose tasks
// without a word: they drop the cells that a row has too many, and the rows
// after a blank line.
type grid struct {
	heading string // the nearest one above
	header  row
	rows    []row
}

type row struct {
	line  int
	cells []string
}

// cell returns the text in a column, or "" if the row or the table lacks it.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// grids returns the tables of the document outside code and comments. Rows
// with no header of their own go on the table above.
func (d *document) grids() []grid {
	var grids []grid
	var heading string
	for block := range d.blocks() {
		if !mayHoldTable(block) {
			continue
		}
		lines := d.lines(block)
		if block.Kind() == ast.KindHeading && len(lines) == 1 && !strings.HasPrefix(lines[0].text, "|") {
			heading = text.Line(lines[0].text, 200)
			continue
		}
		// unfenced is set in a table whose rows do not start with a pipe.
		unfenced := false
		for i, l := range lines {
			switch fenced := startsRow(l.text); {
			case isRule(l.text):
			case i+1 < len(lines) && isRule(lines[i+1].text) && hasPipe(l.text) && !continues(grids, l):
				grids = append(grids, grid{heading: heading, header: splitRow(l)})
				unfenced = !fenced
			case len(grids) > 0 && (fenced || hasPipe(l.text) && (unfenced || follows(grids, l))):
				last := &grids[len(grids)-1]
				last.rows = append(last.rows, splitRow(l))
			}
		}
	}
	return grids
}

// follows reports whether l comes directly after a line of the last grid.
func follows(grids []grid, l line) bool {
	if len(grids) == 0 {
		return false
	}
	last := grids[len(grids)-1]
	if len(last.rows) == 0 {
		return l.number == last.header.line+2
	}
	return l.number == last.rows[len(last.rows)-1].line+1
}

// continues reports whether l, which has a rule below it, is a row in the
// middle of the last grid rather than the header of another.
func continues(grids []grid, l line) bool {
	cells := splitRow(l).cells
	return follows(grids, l) && len(cells) == len(grids[len(grids)-1].header.cells) && !slices.ContainsFunc(cells, isIDHeader)
}

func mayHoldTable(block ast.Node) bool {
	if html, ok := block.(*ast.HTMLBlock); ok {
		// A tag such as <details> takes in the lines below it.
		return html.HTMLBlockType == ast.HTMLBlockType6 || html.HTMLBlockType == ast.HTMLBlockType7
	}
	return block.Kind() != ast.KindFencedCodeBlock && block.Kind() != ast.KindCodeBlock
}

func hasPipe(s string) bool   { return strings.ContainsAny(s, "|｜") }
func startsRow(s string) bool { return strings.HasPrefix(s, "|") || strings.HasPrefix(s, "｜") }

// isRule reports whether s is the line between a table's header and its rows.
func isRule(s string) bool {
	return hasPipe(s) && strings.ContainsAny(s, "-—－") && strings.Trim(s, "|｜-—－:：+ \t\u3000\u00a0") == ""
}

// splitRow cuts a line at the pipes that have no backslash before them.
func splitRow(l line) row {
	s := l.text
	if strings.HasPrefix(s, "｜") || !strings.Contains(s, "|") {
		s = strings.ReplaceAll(s, "｜", "|")
	}
	s = strings.TrimPrefix(s, "|")
	r := row{line: l.number}
	for start, i := 0, 0; start < len(s); i++ {
		if i == len(s) || s[i] == '|' && (i == 0 || s[i-1] != '\\') {
			r.cells = append(r.cells, strings.TrimSpace(strings.ReplaceAll(s[start:i], `\|`, "|")))
			start = i + 1
		}
	}
	return r
}
