package planfile

import "strings"

const (
	// maxNesting bounds the quotes and lists that are open on one line, each of
	// which costs the parser another pass over it.
	maxNesting = 200
	// maxIdleVisits bounds depth times empty lines. An empty line closes no
	// list, so the parser visits every open one for it.
	maxIdleVisits = 2_000_000
)

// nesting returns about how many quotes and lists can be open on a line.
func nesting(line string) int {
	markers := line[:len(line)-len(strings.TrimLeft(line, " \t>-+*.)0123456789"))]
	if !strings.ContainsAny(markers, ">-+*.)") {
		return 0
	}
	return strings.Count(markers, ">") + strings.Count(markers, " ") + 2*strings.Count(markers, "\t")
}

// overNested returns the line that makes content too costly to parse, or 0.
func overNested(content string) int {
	var number, deepest, deepestLine, visits int
	for line := range strings.Lines(content) {
		number++
		if depth := nesting(line); depth > deepest {
			deepest, deepestLine = depth, number
		}
		if strings.Trim(line, " \t>\n") == "" {
			visits += deepest
		}
		if deepest > maxNesting || visits > maxIdleVisits {
			return deepestLine
		}
	}
	return 0
}
