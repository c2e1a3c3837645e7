package app

import (
	"slices"

	"github.com/tewake/tewake/internal/journal"
)

// What a landing does to the other stages of its run.

// overtaken returns the stages that change once by moves the branch. What was verified,
// applied or made ready to push is then no longer the whole of it. Stopped shipping that
// the job was going to come to begins anew, unless by leads there anyway.
func overtaken(all []journal.Stage, by journal.Stage) (changed []journal.Stage) {
	seq := len(all)
	for _, s := range all {
		stopped := s.Seq != by.Seq && stoppedShipping(s)
		if s.Command == planCommand || builds(s.Command) || s.State != journal.Done && !stopped {
			continue
		}
		s.Standing = journal.Standing{State: journal.Outdated}
		if changed = append(changed, s); stopped && s.Seq > by.Seq && !slices.Contains(by.Next, shipCommand) {
			seq++
			changed = append(changed, journal.Stage{Seq: seq, Command: shipCommand, Next: s.Next, Standing: journal.Standing{State: journal.Running}})
		}
	}
	return changed
}

// stoppedShipping reports whether s would go on to push the head that it began with.
// A stopped verify needs no such care: it notices by itself that the branch has moved.
func stoppedShipping(s journal.Stage) bool { return s.Command == shipCommand && !s.Over() }

// sayOvertaken tells of the stopped shipping that by has outdated.
func (j *Job) sayOvertaken(by journal.Stage, before, now []journal.Stage) {
	for i, s := range before {
		switch {
		case s.Seq == by.Seq || !stoppedShipping(s) || !now[i].Over():
		case s.Seq > by.Seq || slices.Contains(by.Next, shipCommand):
			j.say(journal.Info, "shipping had stopped before this landed, and so begins anew")
		default:
			j.say(journal.Warn, "shipping had stopped before this landed; begin it anew with `tewake ship %d`", j.run.Number)
		}
	}
}
