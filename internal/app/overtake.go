package app

import "github.com/tewake/tewake/internal/journal"

// What a landing does to the other stages of its run.

// overtaken returns the stages that change once by moves the branch. What was verified,
// applied or made ready to push is then no longer the whole of it. A stage that is stuck
// on the old head gives way to a new one, for `resume` to carry out.
func overtaken(all []journal.Stage, by journal.Stage) (changed []journal.Stage) {
	seq := len(all)
	for _, s := range all {
		stuck := stuckBeside(s, by)
		if !perishes(s) || s.State != journal.Done && !stuck {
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

// stuckBeside reports whether s, a stage other than by, would go on to push or find fault with
// the head that it stopped at. A verify that has not failed notices by itself that the branch has moved.
func stuckBeside(s, by journal.Stage) bool {
	return s.Seq != by.Seq && (s.Command == shipCommand && !s.Over() || s.Command == verifyCommand && s.State == journal.Failed)
}

// sayOvertaken tells of the stopped stages that by has outdated.
func (j *Job) sayOvertaken(by journal.Stage, before, now []journal.Stage) {
	for i, s := range before {
		if stuckBeside(s, by) && now[i].Over() {
			j.say(journal.Info, "%s had stopped before this landed, and will begin anew", s.Command)
		}
	}
}
