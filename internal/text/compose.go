package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// FirstLine returns the first line of s that is not blank.
func FirstLine(s string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	return line
}

// Some lists the first few items for a message, and counts the rest.
func Some(items []string) string {
	const most = 5
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// Count returns n with the noun, which takes an s unless n is 1.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Bullets returns a Markdown list, cut short where nobody would read on.
func Bullets(items []string) string {
	const most = 200
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	return "- " + strings.Join(items, "\n- ")
}

// Fence returns s as a Markdown code block that nothing in s can close.
func Fence(s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += fence
	}
	return fence + "\n" + strings.TrimRight(s, "\n") + "\n" + fence
}

// Code returns s, on one line, as a Markdown code span that nothing in s can close.
func Code(s string) string {
	s = Line(s, 0)
	if !strings.Contains(s, "`") {
		return "`" + s + "`"
	}
	ticks := "``"
	for strings.Contains(s, ticks) {
		ticks += ticks
	}
	return ticks + " " + s + " " + ticks
}

// Wrap breaks s at spaces, so that its lines fit width where they can.
func Wrap(s string, width int) string {
	var lines []string
	for word := range strings.FieldsSeq(s) {
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

// Union returns each item of the lists once, in the order of first appearance.
func Union(lists ...[]string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(item string) (again bool) {
		again, seen[item] = seen[item], true
		return again
	})
}

// Rounded returns a large number briefly, such as 12k or 3.4M.
func Rounded(n int64) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%dk", n/1000)
	}
	return fmt.Sprint(n)
}
