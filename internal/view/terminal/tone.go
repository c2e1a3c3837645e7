package terminal

import "charm.land/lipgloss/v2"

// tone is a style. The colours are the terminal's own, so they suit its theme,
// and no meaning rests on them alone.
type tone int

const (
	normal tone = iota
	strong
	faint
	active
	good
	warn
	bad
	badge
	alert
)

func (t tone) style() lipgloss.Style {
	s := lipgloss.NewStyle()
	switch t {
	case strong:
		return s.Bold(true)
	case faint:
		return s.Faint(true)
	case active:
		return s.Foreground(lipgloss.Cyan)
	case good:
		return s.Foreground(lipgloss.Green)
	case warn:
		return s.Foreground(lipgloss.Yellow)
	case bad:
		return s.Foreground(lipgloss.Red)
	case badge:
		return s.Foreground(lipgloss.Cyan).Reverse(true).Bold(true)
	case alert:
		return s.Foreground(lipgloss.Yellow).Reverse(true).Bold(true)
	}
	return s
}

// mark is how a state looks.
type mark struct {
	glyph string
	tone  tone
}

// markOf takes the state of a run, a task, a step or CI.
func markOf[S ~string](state S) mark {
	switch state {
	case "done", "passed", "standby":
		return mark{"✓", good}
	case "running":
		return mark{"●", active}
	case "failed":
		return mark{"✗", bad}
	case "pending":
		return mark{"○", faint}
	case "sent back":
		return mark{"↺", warn}
	case "skipped", "cancelled":
		return mark{"-", faint}
	}
	return mark{"◆", warn}
}
