package terminal

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"

	"github.com/tewake/tewake/internal/text"
)

// span is text in one tone. Only tone.of makes one, so none can steer the terminal.
type span struct {
	tone tone
	text string
}

func (t tone) of(s string) span { return span{t, strings.ReplaceAll(printable(s), "\n", " ")} }

func printable(s string) string { return strings.ReplaceAll(text.Printable(s), "\t", "    ") }

// cell returns s on exactly width cells.
func (t tone) cell(s string, width int) span {
	if width <= 0 {
		return span{}
	}
	s = text.Line(s, width)
	return t.of(s + spaces(width-ansi.StringWidth(s)))
}

// flush is cell, aligned to the right.
func (t tone) flush(s string, width int) span { return t.of(spaces(width-ansi.StringWidth(s)) + s) }

// wrap returns s as lines of at most width cells, broken where Unicode allows it:
// between words, and within Japanese too.
func (t tone) wrap(s string, width int) (lines []line) {
	for rest := range strings.SplitSeq(printable(s), "\n") {
		row, used := "", 0
		for state := -1; rest != ""; {
			var word string
			word, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
			if used > 0 && used+ansi.StringWidth(strings.TrimRight(word, " ")) > width {
				lines, row, used = append(lines, t.chop(strings.TrimRight(row, " "), width)...), "", 0
			}
			row, used = row+word, used+ansi.StringWidth(word)
		}
		lines = append(lines, t.chop(strings.TrimRight(row, " "), width)...)
	}
	return lines
}

// chop is wrap for text whose spaces matter: it breaks only at the edge.
func (t tone) chop(s string, width int) (lines []line) {
	for piece := range strings.SplitSeq(ansi.Hardwrap(printable(s), max(width, 2), true), "\n") {
		lines = append(lines, line{t.of(piece)})
	}
	return lines
}

func spaces(n int) string { return strings.Repeat(" ", max(0, n)) }

func gap(n int) span { return normal.of(spaces(n)) }

// line is one row of the screen.
type line []span

func (l line) width() (n int) {
	for _, s := range l {
		n += ansi.StringWidth(s.text)
	}
	return n
}

// cut returns as much of l as fits.
func (l line) cut(width int) line {
	if l.width() <= width {
		return l
	}
	var kept line
	for _, s := range l {
		w := ansi.StringWidth(s.text)
		if w >= width {
			return append(kept, s.tone.of(ansi.Truncate(s.text+" ", max(0, width), "…")))
		}
		kept, width = append(kept, s), width-w
	}
	return kept
}

func (l line) String() string {
	var b strings.Builder
	for _, s := range l {
		if s.tone == normal || s.text == "" {
			b.WriteString(s.text)
		} else {
			b.WriteString(s.tone.style().Render(s.text))
		}
	}
	return b.String()
}

// spread puts right at the edge, and cuts left to make room for it.
func spread(left, right line, width int) line {
	if len(right) == 0 {
		return left
	}
	left = left.cut(width - right.width() - 2)
	return append(append(left, gap(width-left.width()-right.width())), right...)
}

// rule is a line across the screen, with a label in it if there is one.
func rule(width int, label ...span) line {
	var l line
	if len(label) > 0 {
		l = append(line(label).cut(width-1), gap(1))
	}
	return append(l, faint.of(strings.Repeat("─", max(0, width-l.width()))))
}

// meter shows a share between 0 and 1. Only a whole fills it.
func meter(t tone, share float64, width int) line {
	full := int(min(share, 1) * float64(width))
	if share > 0 {
		full = max(full, 1)
	}
	return line{t.of(strings.Repeat("━", full)), faint.of(strings.Repeat("─", width-full))}
}

// window returns exactly height lines, from top on.
func window(lines []line, top, height int) []line {
	shown := make([]line, max(0, height))
	copy(shown, lines[min(top, len(lines)):])
	return shown
}
