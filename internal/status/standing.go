package status

import (
	"cmp"
	"slices"

	"github.com/tewake/tewake/internal/journal"
)

// TakesFeedback reports whether a view should offer to take some.
func (r Run) TakesFeedback() bool {
	return r.Branch != nil && r.State != journal.Cancelled && !slices.Contains(r.Finished, "disband")
}

var waitsFor = map[journal.Reason]string{
	journal.ForAuth: "a login", journal.ForLimit: "a usage limit to reset", journal.ForBudget: "a larger budget",
	journal.ForCheckout: "its branch", journal.ForNetwork: "the network", journal.ForWorker: "a worker", journal.ForDisk: "room on the disk",
}

// For returns the words that follow "waiting for".
func (w Waiting) For() string { return cmp.Or(waitsFor[w.Reason], string(w.Reason)) }

// StateOf returns a task's state for people: one that has begun is Awaiting or
// Stopped while nothing works on it.
func (d *Detail) StateOf(w Work) string {
	switch {
	case w.State != journal.TaskRunning || len(w.Steps) == 0:
	case slices.ContainsFunc(w.Steps, func(i int) bool { return d.Steps[i].Outcome == Awaiting }):
		return string(Awaiting)
	case !d.Live:
		return string(Stopped)
	case d.Waiting != nil:
		return string(Awaiting)
	}
	return string(w.State)
}
