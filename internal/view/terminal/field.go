package terminal

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tewake/tewake/internal/text"
)

// field is text that is being typed, split at the cursor. That of bubbles would
// search PATH for clipboard programs at the start of every command.
type field struct{ before, after string }

func (f *field) String() string { return f.before + f.after }

func (f *field) insert(s string) {
	f.before += text.Printable(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s))
}

func (f *field) press(key tea.KeyPressMsg) {
	last := lastCluster(f.before)
	next, _ := ansi.FirstGraphemeCluster(f.after, ansi.GraphemeWidth)
	switch key.String() {
	case "left", "ctrl+b":
		f.before, f.after = strings.TrimSuffix(f.before, last), last+f.after
	case "right", "ctrl+f":
		f.before, f.after = f.before+next, f.after[len(next):]
	case "home", "ctrl+a":
		f.before, f.after = "", f.String()
	case "end", "ctrl+e":
		f.before, f.after = f.String(), ""
	case "backspace", "ctrl+h":
		f.before = strings.TrimSuffix(f.before, last)
	case "delete", "ctrl+d":
		f.after = f.after[len(next):]
	case "ctrl+w", "alt+backspace":
		f.before = strings.TrimRightFunc(strings.TrimRightFunc(f.before, unicode.IsSpace), func(r rune) bool { return !unicode.IsSpace(r) })
	case "ctrl+u":
		f.before = ""
	case "ctrl+k":
		f.after = ""
	case "ctrl+j", "alt+enter", "shift+enter":
		f.insert("\n")
	default:
		f.insert(key.Text)
	}
}

// lastCluster returns what a reader sees as the last character of s.
func lastCluster(s string) (last string) {
	for ; s != ""; s = s[len(last):] {
		last, _ = ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	}
	return last
}

// draw returns the text on lines of less than width cells, and the cursor's place among them.
func (f *field) draw(width int) (rows []string, x, y int) {
	rows = []string{""}
	used, all := 0, f.String()
	for at := 0; ; {
		cluster, _ := ansi.FirstGraphemeCluster(all[at:], ansi.GraphemeWidth)
		shown := printable(cluster)
		cells := ansi.StringWidth(shown)
		if used > 0 && used+cells >= width {
			rows, used = append(rows, ""), 0
		}
		if at <= len(f.before) {
			x, y = used, len(rows)-1
		}
		switch cluster {
		case "":
			return rows, x, y
		case "\n":
			rows, used = append(rows, ""), 0
		default:
			rows[len(rows)-1] += shown
			used += cells
		}
		at += len(cluster)
	}
}
