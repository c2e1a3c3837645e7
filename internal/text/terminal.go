package text

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Printable returns s as valid UTF-8 that cannot steer a terminal: without
// escape sequences, control characters other than newline and tab, or controls
// that reorder text.
func Printable(s string) string {
	s = strings.ToValidUTF8(s, "\ufffd")
	if strings.Contains(s, "\x1b") {
		// Line by line, so that a sequence with no end hides one line at most.
		lines := strings.Split(s, "\n")
		for i, line := range lines {
			lines[i] = ansi.Strip(line)
		}
		s = strings.Join(lines, "\n")
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, s)
}

// Line returns Printable(s) as one line with single spaces. If that is wider
// than width terminal cells, it is cut and ends in an ellipsis. A width of
// zero means no cut.
func Line(s string, width int) string {
	s = Printable(strings.ReplaceAll(s, "\r", " "))
	s = strings.Join(strings.Fields(s), " ")
	if width <= 0 {
		return s
	}
	return ansi.Truncate(s, width, "…")
}
