package plain

import (
	"fmt"
	"slices"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
)

// Overview prints the runs by what they need of the user, newest first, each with
// why it has stopped and its next command. others counts the ended runs that are left out.
func (p Printer) Overview(runs []status.Run, others int) {
	const mostEnded = 5
	groups := []struct {
		heading string
		states  []journal.State
	}{
		{"Waiting", []journal.State{journal.Waiting, journal.Interrupted}},
		{"Failed", []journal.State{journal.Failed}},
		{"Running", []journal.State{journal.Running}},
		{"Standing by", []journal.State{journal.Standby}},
		{"Finished", []journal.State{journal.Done, journal.Cancelled}},
	}
	for i, group := range groups {
		own := slices.DeleteFunc(slices.Clone(runs), func(r status.Run) bool { return !slices.Contains(group.states, need(r)) })
		if len(own) == 0 {
			continue
		}
		slices.Reverse(own)
		more := 0
		if i == len(groups)-1 {
			more = max(0, len(own)-mostEnded)
		}
		p.Heading(group.heading)
		for _, r := range own[:len(own)-more] {
			p.brief(r)
		}
		if i == len(groups)-1 {
			p.others("  ", more+others)
		}
		p.line()
	}
}

func (p Printer) others(indent string, n int) {
	if n > 0 {
		p.line(span{faint, fmt.Sprintf("%sand %d more, which `tewake status --all` lists", indent, n)})
	}
}

// need is a run's state, but Waiting for one that has ended and been given feedback.
func need(r status.Run) journal.State {
	if r.State == journal.Done && r.Unheard > 0 && !slices.Contains(r.Finished, "disband") {
		return journal.Waiting
	}
	return r.State
}

func (p Printer) brief(r status.Run) {
	p.line(plain("  %s  ", r.ID), runState(r), span{faint, fmt.Sprintf("  %d/%d tasks; %s", landed(r), len(r.Tasks), text.Count(r.Usage.Turns, "turn")+"; "+r.Usage.Cost())})
	if r.Message != "" {
		p.line(span{yellow, "    " + text.Line(r.Message, 100)})
	}
	if r.Delivery != nil && r.Delivery.PullRequest != nil {
		p.line(plain("    %s", text.Line(r.Delivery.PullRequest.URL, 0)))
	}
	for _, q := range r.Questions {
		p.line(span{yellow, "    " + q.ID + ": " + text.Line(text.FirstLine(q.Text), 100)})
	}
	if len(r.Questions) > 0 {
		p.line(plain("    → tewake status %d", r.Number), span{faint, "  read it in full, and answer"})
	} else if next := nextCommands(r); len(next) > 0 {
		p.line(plain("    → %s", next[0].command), span{faint, "  " + next[0].purpose})
	}
}
