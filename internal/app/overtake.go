package app

import (
	"slices"

	"github.com/tewake/tewake/internal/journal"
)

// What a landing does to the other stages of its run.

// overtaken returns the stages that change once by moves the branch. What was verified,
// applied or made ready to push is then no longer the whole of it. A stopped stage that
// the job was going to come to begins anew, unless by leads there anyway.
func overtaken(all []journal.Stage, by journal.Stage) (changed []journal.Stage) {
	seq := len(all)
	for _, s := range all {
		stopped := s.Seq != by.Seq && stoppedAtHead(s)
		if s.Command == planCommand || builds(s.Command) || s.State != journal.Done && !stopped {
			continue
		}
		s.Standing = journal.Standing{State: journal.Outdated}
		if changed = append(changed, s); stopped && s.Seq > by.Seq && !slices.Contains(by.Next, s.Command) {
			seq++
			changed = append(changed, journal.Stage{Seq: seq, Command: s.Command, Next: s.Next, Standing: journal.Standing{State: journal.Running}})
		}
	}
	return changed
}

// stoppedAtHead reports whether s would go on with the head that it began with.
func stoppedAtHead(s journal.Stage) bool {
	return !s.Over() && (s.Command == verifyCommand || s.Command == shipCommand)
}

// sayOvertaken names the stopped stages that by has outdated.
func (j *Job) sayOvertaken(by journal.Stage, before, now []journal.Stage) {
	for i, s := range before {
		switch {
		case s.Seq == by.Seq || !stoppedAtHead(s) || !now[i].Over():
		case s.Seq > by.Seq || slices.Contains(by.Next, s.Command):
			j.say(journal.Info, "%s had stopped before this landed, and so begins anew", s.Command)
		default:
			j.say(journal.Warn, "%[1]s had stopped before this landed; begin it anew with `tewake %[1]s %[2]d`", s.Command, j.run.Number)
		}
	}
}
