package planfile

import (
	"slices"
	"strings"
)

// A body is what the lines below a task's heading or item say.
type body struct {
	Task
	blockers line // number 0 if no line names any
	// The values of labels that may repeat, joined once all are read.
	blockerValues, doneWhenValues []string
	scope                         scope
}

// A field is a labelled line, with the items or wrapped lines below it.
type field struct {
	label  label
	values []string
	end    int // the line after it
}

func (o *outline) readBody(e entry, own bool) (body, error) {
	b := body{scope: scope{exact: own}}
	parts := e.end
	if !own {
		parts = o.firstPart(e)
	}
	var description, prose []string
	for n := e.line + 1; n < e.end; {
		f := o.fieldAt(n, e.end)
		// The labels of a part are its own, but a scope has to hold its files.
		if n > parts && (!f.label.namesFiles() || len(b.scope.files) == 0) {
			f = field{end: n + 1}
		}
		if own && f.label == blockersLabel && b.blockers.number > 0 {
			return b, o.unreadable(o.fault(n, "this step already names its blockers, on line %d", b.blockers.number),
				"Put them on one line. If you deleted a step's heading, delete the rest of that step.")
		}
		taken := b.take(f, n)
		if own && b.scope.unsure {
			return b, o.unreadable(o.fault(n, "it is unclear which files this line names"),
				"Put each path in backticks, with commas between them, and any remark in parentheses.")
		}
		for ; n < f.end; n++ {
			if !own || !taken {
				description = append(description, o.raw[n])
			}
			if o.live[n] {
				prose = append(prose, o.raw[n])
			}
		}
	}
	b.blockers.text = strings.Join(b.blockerValues, ", ")
	b.DoneWhen = strings.TrimSpace(strings.Join(b.doneWhenValues, "\n"))
	b.Files, b.New = b.scope.result()
	for i, l := range b.Landmarks {
		if l.File == "" && len(b.Files) == 1 {
			b.Landmarks[i].File = b.Files[0]
		}
	}
	if own {
		b.Description = strings.TrimSpace(strings.Join(description, "\n"))
		return b, nil
	}
	b.Description = dedent(description)
	b.Hints = hints(append([]string{e.title}, prose...), b.Files)
	return b, nil
}

// firstPart returns the line of the first subtask of e, or its end. A numbered
// item is one if it has labelled lines of its own.
func (o *outline) firstPart(e entry) int {
	var item *mark
	for _, m := range o.within(e.mark, e.end) {
		if number, _ := cutOutlineNumber(m.text); m.step.id != "" || number != "" && (m.level > 0 || m.box != noBox) {
			return m.line
		}
		if item != nil && m.indent > item.indent {
			if l, _, _ := cutLabel(m.text); l != noLabel {
				return item.line
			}
		} else if item = nil; m.number != "" {
			item = m
		}
	}
	return e.end
}

// fieldAt reads the field on line n. Any other line is a field with no label.
func (o *outline) fieldAt(n, end int) field {
	f := field{end: n + 1}
	markers, rest := cutMarkers(o.raw[n])
	l, value, _ := cutLabel(rest)
	if l == noLabel || !o.live[n] || strings.HasPrefix(rest, "#") || strings.Contains(markers, ">") {
		return f
	}
	if f.label = l; value != "" {
		f.values = []string{value}
	}
	indent, isItem := indentOf(o.raw[n]), strings.TrimSpace(markers) != ""
	for next := n + 1; next < end; next++ {
		s := o.raw[next]
		if strings.TrimSpace(s) == "" && len(f.values) == 0 {
			continue
		}
		markers, rest := cutMarkers(s)
		listed := strings.TrimSpace(markers) != ""
		below := indentOf(s) > indent || listed && !isItem && value == ""
		if inner, _, _ := cutLabel(rest); !o.live[next] || !below || inner != noLabel && (!inner.namesFiles() || !l.namesFiles()) {
			break
		}
		f.values, f.end = append(f.values, strings.TrimSpace(rest)), next+1
	}
	return f
}

// take records a field that starts on line n, and reports whether it was one.
func (b *body) take(f field, n int) bool {
	switch f.label {
	case noLabel:
		return false
	case filesLabel, createLabel, changeLabel, testLabel:
		return b.scope.add(f)
	case landmarkLabel:
		for _, value := range f.values {
			if l := readLandmark(value); l.Text != "" {
				b.Landmarks = append(b.Landmarks, l)
			}
		}
	case blockersLabel:
		b.blockers.number, b.blockerValues = n, append(b.blockerValues, f.values...)
	case doneWhenLabel:
		if value := readOptional(strings.Join(f.values, "\n")); value != "" {
			b.doneWhenValues = append(b.doneWhenValues, value)
		}
	case statusLabel:
		b.Done = b.Done || slices.ContainsFunc(f.values, readDone)
		return b.Done
	}
	return true
}

// readLandmark reads a file and then a line of code, or only the code.
func readLandmark(value string) Landmark {
	before, first, after, found := cutCode(value)
	if !found {
		return Landmark{Text: readOptional(value)}
	}
	if _, second, _, found := cutCode(after); found {
		if strings.HasPrefix(after, " in `") {
			first, second = second, first
		}
		return Landmark{normalPath(first), second}
	}
	if file := strings.Trim(before, " :：→"); isFileName(file) && !strings.Contains(file, " ") {
		return Landmark{normalPath(file), first}
	}
	return Landmark{Text: first}
}

// dedent joins lines without their common indentation or a closing rule.
func dedent(lines []string) string {
	for len(lines) > 0 && strings.Trim(lines[len(lines)-1], "- \t") == "" {
		lines = lines[:len(lines)-1]
	}
	common := MaxBytes
	for _, s := range lines {
		if bare := strings.TrimLeft(s, " \t"); bare != "" {
			common = min(common, len(s)-len(bare))
		}
	}
	for i, s := range lines {
		lines[i] = s[min(common, len(s)):]
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
