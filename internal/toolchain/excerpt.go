package toolchain

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/text"
)

const (
	excerptBytes = 6000
	failureBytes = 4200 // of excerptBytes; the end of the output has the rest
	clipBytes    = 400  // of one line of a long output
	gapBytes     = 32   // set aside for each mark of an omission
	linesBefore  = 5
	linesAfter   = 15
)

// Excerpt returns the part of a check's output that shows why it failed, as
// printable text of at most 6,000 bytes. Short output is returned whole. Of
// longer output it keeps the lines around the first failures and the end, and
// marks what it leaves out. Its memory does not grow with the output.
func Excerpt(output io.Reader) (string, error) {
	var (
		whole            strings.Builder
		recent           window
		failures, doubts passages
		number           int
	)
	err := eachLine(output, func(raw string) {
		number++
		// A progress bar redraws its line after each carriage return.
		shown := text.Printable(withoutTime(raw[strings.LastIndexByte(raw, '\r')+1:]))
		if whole.Len() <= excerptBytes {
			whole.WriteString(shown + "\n")
		}
		l := line{number, clip(shown)}
		failures.see(l, recent, showsFailure)
		if len(failures.lines) == 0 {
			doubts.see(l, recent, mentionsFailure)
		}
		recent.push(l)
	})
	switch {
	case err != nil:
		return "", fmt.Errorf("read a check's output: %w", err)
	case whole.Len() <= excerptBytes:
		return strings.TrimRight(whole.String(), "\n"), nil
	case len(failures.lines) == 0:
		failures = doubts
	}
	recent.shrink(excerptBytes - failures.size - gapBytes)
	return render(append(failures.lines, recent.lines...)), nil
}

// withoutTime cuts off the time with which a CI service begins each line.
func withoutTime(line string) string {
	if stamp, rest, _ := strings.Cut(line, " "); strings.HasSuffix(stamp, "Z") {
		if _, err := time.Parse(time.RFC3339, stamp); err == nil {
			return rest
		}
	}
	return line
}

type line struct {
	number int
	text   string
}

func (l line) size() int { return len(l.text) + 1 }

func clip(s string) string {
	if len(s) <= clipBytes {
		return s
	}
	return strings.ToValidUTF8(s[:clipBytes], "") + " [... line cut]"
}

// A window holds the latest lines, as many as fit in an excerpt.
type window struct {
	lines []line
	size  int
}

func (w *window) push(l line) {
	w.lines, w.size = append(w.lines, l), w.size+l.size()
	w.shrink(excerptBytes)
}

func (w *window) shrink(size int) {
	for w.size > size {
		w.lines, w.size = w.lines[1:], w.size-w.lines[0].size()
	}
}

// passages collects the first lines of interest with those around them.
type passages struct {
	lines []line
	size  int
	last  int // the number of the last line kept
	until int // the number of the last line wanted
	full  bool
}

func (p *passages) see(l line, before window, interesting func(string) bool) {
	if p.full {
		return
	}
	if interesting(l.text) {
		p.until = l.number + linesAfter
		for _, earlier := range before.lines[max(0, len(before.lines)-linesBefore):] {
			p.keep(earlier)
		}
	}
	if l.number <= p.until {
		p.keep(l)
	}
}

func (p *passages) keep(l line) {
	if l.number <= p.last {
		return
	}
	size := p.size + l.size()
	if l.number > p.last+1 {
		size += gapBytes
	}
	if p.full = p.full || size > failureBytes; !p.full {
		p.lines, p.size, p.last = append(p.lines, l), size, l.number
	}
}

// render joins lines, each once, and marks the gaps between them.
func render(lines []line) string {
	var b strings.Builder
	last := 0
	for _, l := range lines {
		if l.number <= last {
			continue
		}
		if gap := l.number - last - 1; gap > 0 {
			fmt.Fprintf(&b, "[... %d lines omitted]\n", gap)
		}
		b.WriteString(l.text + "\n")
		last = l.number
	}
	return strings.TrimRight(b.String(), "\n")
}
