package app

import (
	"slices"

	"github.com/tewake/tewake/internal/journal"
)

// What a landing does to the other stages of its run.

// overtaken returns the stages that change once by moves the branch. What was verified,
// applied or made ready to push is then no longer the whole of it. A stage that is stuck
// on the old head gives way to a new one, for `resume` to carry out.
func overtaken(all []journal.Stage, by journal.Stage) (changed []journal.Stage) {
	seq := len(all)
	for _, s := range all {
		stuck := s.Seq != by.Seq && stuckOnHead(s)
		if s.Command == planCommand || builds(s.Command) || s.State != journal.Done && !stuck {
			continue
		}
		s.Standing = journal.Standing{State: journal.Outdated}
		if changed = append(changed, s); stuck {
			seq++
			s.Seq, s.State = seq, journal.Running
			changed = append(changed, s)
		}
	}
	return changed
}

// stuckOnHead reports whether s, going on, would push or find fault with the head that
// it stopped at. A verify that has not failed notices by itself that the branch has moved.
func stuckOnHead(s journal.Stage) bool {
	return s.Command == shipCommand && !s.Over() || s.Command == verifyCommand && s.State == journal.Failed
}

// heldBack reports whether s is shipping that waits for a later stage, which may yet land a mend.
func heldBack(s journal.Stage, all []journal.Stage) bool {
	return s.Command == shipCommand && slices.ContainsFunc(all[s.Seq:], func(later journal.Stage) bool {
		return !later.Over() && (later.Command == verifyCommand || later.Command == syncCommand)
	})
}

// sayOvertaken tells of the stopped stages that by has outdated.
func (j *Job) sayOvertaken(by journal.Stage, before, now []journal.Stage) {
	for i, s := range before {
		if s.Seq != by.Seq && stuckOnHead(s) && now[i].Over() {
			j.say(journal.Info, "%s had stopped before this landed, and will begin anew", s.Command)
		}
	}
}
