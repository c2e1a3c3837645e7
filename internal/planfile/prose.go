package planfile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Cell returns s as one cell of a table, without the pipes around it.
func Cell(s string) string { return strings.ReplaceAll(oneLine(s), "|", `\|`) }

// Prose makes Markdown safe to put anywhere in a plan whose steps Steps wrote.
// Headings become bold text, code blocks are closed and moved to the margin,
// and whatever else could be read as part of a task gets a backslash. Prose is
// idempotent.
func Prose(markdown string) string {
	lines := strings.Split(strings.TrimSpace(withoutControls(markdown)), "\n")
	var out []string
	for i := 0; i < len(lines); i++ {
		bare := strings.TrimLeft(lines[i], " \t")
		if fence, _ := cutFence(bare); fence != "" {
			if i == 0 {
				out = append(out, "") // what stands before it must not share its line
			}
			block, used := proseCode(lines[i:])
			out, i = append(out, block...), i+used-1
			continue
		}
		above := ""
		if len(out) > 0 {
			above = out[len(out)-1]
		}
		out = append(out, proseLine(lines[i], above))
	}
	return strings.Join(out, "\n")
}

// withoutControls returns valid UTF-8 whose only controls are tabs and LFs.
func withoutControls(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case r == '\ufeff', unicode.IsControl(r) && r != '\n' && r != '\t':
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// cutFence cuts a line that opens a code block after its backticks or tildes.
func cutFence(s string) (fence, info string) {
	if !strings.HasPrefix(s, "```") && !strings.HasPrefix(s, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(s, s[:1])
	if s[0] == '`' && strings.Contains(info, "`") {
		return "", ""
	}
	return s[:len(s)-len(info)], strings.TrimSpace(info)
}

// proseCode rewrites the code block that starts lines, and says how many of
// them it takes. Its fence is longer than any inside it.
func proseCode(lines []string) (block []string, used int) {
	opener := strings.TrimLeft(lines[0], " \t")
	indent := lines[0][:len(lines[0])-len(opener)]
	fence, _ := cutFence(opener)
	longest := fence
	block = []string{""}
	for used = 1; used < len(lines); {
		line := shallow(strings.TrimPrefix(lines[used], indent))
		used++
		bare := strings.TrimLeft(line, " \t")
		inner, info := cutFence(bare)
		if strings.HasPrefix(inner, fence) && info == "" && len(line)-len(bare) < 4 {
			break
		}
		if strings.HasPrefix(inner, longest) {
			longest = inner + fence[:1]
		}
		block = append(block, line)
	}
	block[0] = longest + strings.TrimRightFunc(opener[len(fence):], unicode.IsSpace)
	return append(block, longest), used
}

// shallow keeps a line well within what Read accepts.
func shallow(line string) string {
	if nesting(line) > maxNesting/2 {
		return `\` + strings.TrimLeft(line, " \t")
	}
	return line
}

// proseLine rewrites a line outside code, given the rewritten one above it.
func proseLine(line, above string) string {
	markers, rest := cutMarkers(shallow(strings.TrimRightFunc(line, unicode.IsSpace)))
	if title := strings.TrimLeft(rest, "#"); title != rest && strings.HasPrefix(title, " ") {
		if title = strings.Trim(title, "#* \t"); title != "" {
			rest = "**" + title + "**"
		}
	}
	fence, _ := cutFence(rest)
	l, _, colon := cutLabel(rest)
	if l == noLabel {
		colon = strayStep(rest)
	}
	switch {
	case rest == "":
	case rest[0] == '#', rest[0] == '<', fence != "",
		above != "" && (strings.Trim(rest, "-") == "" || strings.Trim(rest, "=") == ""),
		(isRule(strings.TrimSpace(rest)) || isRule(strings.TrimSpace(line))) && mayHeadTasks(above):
		rest = `\` + rest
	case colon > 0:
		_, size := utf8.DecodeRuneInString(rest[colon:])
		rest = rest[:colon] + `\:` + rest[colon+size:]
	}
	return markers + rest
}

// mayHeadTasks reports whether a rule below line could make a task table.
func mayHeadTasks(header string) bool {
	_, rest := cutMarkers(header)
	cells := slices.Concat(splitRow(line{text: rest}).cells, splitRow(line{text: strings.TrimSpace(header)}).cells)
	return slices.ContainsFunc(cells, func(cell string) bool {
		return isIDHeader(cell) || slices.Contains(taskNames, headerKey(cell))
	})
}
