// Package plain draws runs as lines of text, for a terminal or a log.
package plain

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

// Printer writes lines in which no text from outside can steer the terminal.
// It ignores write errors: a reader that has gone must not stop a run.
type Printer struct {
	W     io.Writer
	Color bool
}

// style is the parameter of an SGR escape sequence.
type style string

const (
	normal style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// span is text in one style. It is the only way to the writer.
type span struct {
	style style
	text  string
}

func plain(format string, args ...any) span { return span{normal, fmt.Sprintf(format, args...)} }

func (p Printer) line(spans ...span) {
	var b strings.Builder
	for _, s := range spans {
		if t := text.Printable(s.text); p.Color && s.style != normal && t != "" {
			b.WriteString("\x1b[" + string(s.style) + "m" + t + "\x1b[0m")
		} else {
			b.WriteString(t)
		}
	}
	_, _ = io.WriteString(p.W, strings.TrimRight(b.String(), " ")+"\n")
}

// Line prints text as it is, less any control characters.
func (p Printer) Line(format string, args ...any) { p.line(plain(format, args...)) }

// Heading prints a line that stands out.
func (p Printer) Heading(s string) { p.line(span{bold, s}) }

// table prints rows with their columns aligned, whatever the script.
func (p Printer) table(indent string, rows [][]span) {
	var widths []int
	for _, row := range rows {
		for i := range row {
			row[i].text = text.Line(row[i].text, 0)
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if i < len(row)-1 {
				widths[i] = max(widths[i], ansi.StringWidth(row[i].text))
			}
		}
	}
	for _, row := range rows {
		spans := []span{{normal, indent}}
		for i, cell := range row {
			spans = append(spans, cell, span{normal, padding(cell.text, widths[i]) + "  "})
		}
		p.line(spans...)
	}
}

func padding(s string, width int) string {
	return strings.Repeat(" ", max(0, width-ansi.StringWidth(s)))
}

var levelStyles = map[journal.Level]style{journal.Good: green, journal.Warn: yellow, journal.Remark: yellow, journal.Bad: red}

// Event prints a line of progress.
func (p Printer) Event(e journal.Event) {
	const subjectWidth, textWidth = 24, 400
	subject := text.Line(e.Subject, 0)
	if subject == "" {
		subject = "tewake"
	}
	p.line(
		span{faint, e.At.Local().Format("15:04:05") + "  "},
		plain("%s%s  ", subject, padding(subject, subjectWidth)),
		span{levelStyles[e.Level], text.Line(e.Text, textWidth)},
	)
}

// Error prints a cause and, if there is one, its remedy.
func (p Printer) Error(message, hint string) {
	p.line(span{red, "tewake: "}, plain("%s", message))
	if hint != "" {
		p.line(span{faint, "  hint: "}, plain("%s", hint))
	}
}

// Diff prints a line of a patch.
func (p Printer) Diff(line string) {
	s := normal
	switch {
	case strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "):
		s = bold
	case strings.HasPrefix(line, "@@"):
		s = faint
	case strings.HasPrefix(line, "+"):
		s = green
	case strings.HasPrefix(line, "-"):
		s = red
	}
	p.line(span{s, line})
}
