package planfile

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// checkClosed returns an error for a code fence or comment that was left open
// and may hide tasks. If strict, any that runs to the end is taken to.
func (o *outline) checkClosed(strict bool) error {
	for block := range o.blocks() {
		segments := block.Lines()
		toEnd := segments.At(segments.Len()-1).Stop >= len(o.content)
		switch b := block.(type) {
		case *ast.FencedCodeBlock:
			lines := o.lines(b)
			opening := lines[0].number - 1
			_, opener := cutMarkers(o.raw[opening])
			fence, _ := cutFence(opener)
			hidden := slices.IndexFunc(lines, mayBeTask)
			// The end of a later block closes a fence that was left open.
			borrowed := hidden >= 0 && slices.ContainsFunc(lines[hidden:], func(l line) bool {
				inner, info := cutFence(l.text)
				return info != "" && strings.HasPrefix(inner, fence)
			})
			if borrowed || toEnd && (strict || hidden >= 0) {
				return o.unreadable(o.fault(opening, "the code fence that opens here is never closed, and may hide tasks"),
					"Close the fence; what is inside one is not read.")
			}
		case *ast.HTMLBlock:
			if lines := o.lines(b); toEnd && !mayHoldTable(b) && !b.HasClosure() && slices.ContainsFunc(lines, mayBeTask) {
				return o.unreadable(o.fault(lines[0].number, "the comment or tag that opens here is never closed, and may hide tasks"),
					"Close it; what is inside is not read.")
			}
		}
	}
	return nil
}

func mayBeTask(l line) bool {
	m := readMark(l.text)
	if m == nil {
		return startsRow(l.text) && mayHeadTasks(l.text)
	}
	number, _ := cutOutlineNumber(m.text)
	return m.step.id != "" || m.box != noBox || m.number != "" || m.level > 1 && number != ""
}
