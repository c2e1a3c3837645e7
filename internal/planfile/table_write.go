package planfile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Table writes tasks as a Markdown table that Read reads back, with each line
// break in a text as a space. It has a Description column if a task needs one.
//
// status gives each task's Status cell, of which "done" reads back as Done.
// Where it is nil or returns "", the cell is "done" or "pending".
func Table(tasks []Task, status func(id string) string) string {
	headers := []string{"ID", "Task", "blockedBy", "Files", "Done when", "Status"}
	if slices.ContainsFunc(tasks, func(t Task) bool { return t.Description != "" }) {
		headers = append(headers, "Description")
	}
	var b strings.Builder
	writeRow(&b, headers)
	b.WriteString(strings.Repeat("|---", len(headers)) + "|\n")
	for _, t := range tasks {
		state := "pending"
		if t.Done {
			state = "done"
		}
		if status != nil {
			state = cmp.Or(status(t.ID), state)
		}
		cells := []string{
			idCell(t.ID), oneLine(t.Title), listCell(t.BlockedBy, idCell), listCell(t.Files, codeSpan),
			optionalCell(t.DoneWhen), oneLine(state), optionalCell(t.Description),
		}
		writeRow(&b, cells[:len(headers)])
	}
	return b.String()
}

func writeRow(b *strings.Builder, cells []string) {
	for _, cell := range cells {
		b.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	b.WriteString("|\n")
}

// oneLine replaces line breaks and other control characters with spaces.
func oneLine(s string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n")))
}

// optionalCell is the inverse of readOptional.
func optionalCell(s string) string {
	switch s = oneLine(s); {
	case s == "":
		return "-"
	case meansNone(strings.TrimLeft(s, `\`)):
		return `\` + s
	}
	return s
}

func listCell(items []string, write func(string) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return cmp.Or(strings.Join(written, ", "), "-")
}

// idCell puts an ID in backticks unless it is plain enough to do without.
func idCell(id string) string {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '.' && r != '_'
	}
	if strings.ContainsFunc(id, odd) || readID(id) != id || meansNone(id) {
		return codeSpan(id)
	}
	return id
}

// codeSpan is the inverse of cutCode.
func codeSpan(s string) string {
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if strings.Trim(s, "` ") != s {
		s = " " + s + " "
	}
	return fence + s + fence
}
