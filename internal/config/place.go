package config

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
)

// A source is a file being read.
type source struct {
	name  string
	lines []string
}

// A place is a line of a source, counted from 1.
type place struct {
	*source
	line int
}

// content returns the text of the line, or "" if there is no such line.
func (p place) content() string {
	if p.line < 1 || p.line > len(p.lines) {
		return ""
	}
	return p.lines[p.line-1]
}

// fault returns an error that names the place and quotes its line.
func (p place) fault(format string, args ...any) *fault.Input {
	cause := text.Line(fmt.Sprintf(format, args...), 300)
	return fault.New("%s:%d: %s\n  %d | %s", p.name, p.line, cause, p.line, text.Line(p.content(), 100))
}

// refuseLookalikes returns an error if s, which is text at p that has failed
// to read as YAML's punctuation, holds something that only looks like it.
func (p place) refuseLookalikes(s string) error {
	switch {
	case strings.Contains(s, "："):
		return p.fault("a full-width colon (：) does not end a key").Remedy(`Type an ASCII colon and a space: ": ".`)
	case strings.Contains(s, "\u3000"):
		return p.fault("a full-width space (U+3000) is not a space in YAML").Remedy("Replace it with ASCII spaces.")
	case strings.Contains(s, "\u00a0"):
		return p.fault("a no-break space (U+00A0) is not a space in YAML").Remedy("Replace it with an ASCII space.")
	}
	return nil
}

// refuseTabs returns an error if the line is indented with a tab.
func (p place) refuseTabs() error {
	line := p.content()
	rest := strings.TrimLeft(line, " \t")
	if rest != "" && strings.Contains(line[:len(line)-len(rest)], "\t") {
		return p.fault("the line is indented with a tab").Remedy("Indent with spaces.")
	}
	return nil
}

// Suggest returns the remedy for a wrong name: the nearest right one if it is
// near enough to have been meant, or else all of them.
func Suggest(wrong string, right []string) string {
	wrong = strings.ToLower(wrong)
	nearest, least := "", max(2, len(wrong)/3)+1
	for _, name := range right {
		distance := levenshtein.ComputeDistance(wrong, strings.ToLower(name))
		if len(wrong) > 3 && (strings.Contains(name, wrong) || strings.HasPrefix(wrong, name)) {
			distance = min(distance, 2)
		}
		if distance < least {
			nearest, least = name, distance
		}
	}
	if nearest != "" {
		return fmt.Sprintf("Did you mean %q?", nearest)
	}
	return fmt.Sprintf("Use one of: %s.", text.Line(strings.Join(right, ", "), 0))
}
