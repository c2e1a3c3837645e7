package app

import (
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

// Feedback leaves the user's words for a run's planner or its team, and returns
// the run's status.
func (a *App) Feedback(ref, words string, channel journal.Channel) (status.Run, error) {
	if err := outsideTurn("feedback"); err != nil {
		return status.Run{}, err
	}
	r, stages, err := a.continuable(ref, Options{})
	if err != nil {
		return status.Run{}, err
	}
	if _, ok := standingTeam(stages); !ok && hadTeam(stages) {
		return status.Run{}, fault.New("the team of %s has been disbanded", r.ID).
			Remedy("Check its branch out, and start a new run there.")
	} else if r.Branch == "" {
		return status.Run{}, fault.New("%s builds nothing, so it takes no feedback", r.ID).
			Remedy("While it waits for approval, answer `revise` with your comment; later, start a new one.")
	}
	if words = strings.TrimSpace(words); words == "" {
		return status.Run{}, fault.New("the feedback is empty").Remedy("Say what should change, as in `tewake feedback %d \"rename the flag\"`.", r.Number)
	}
	masker, err := a.maskerOf(r)
	if err != nil {
		return status.Run{}, err
	}
	if err := r.Post(journal.Message{Kind: journal.Feedback, Text: masker.String(words), Channel: channel}); err != nil {
		return status.Run{}, err
	}
	return status.Of(r)
}

// reopened returns stages with the one that built the run under way again, if
// there is feedback that nothing else would hear. It reports whether there is.
func reopened(r *journal.Run, stages []journal.Stage) ([]journal.Stage, bool, error) {
	unheard, err := r.Unheard()
	i := slices.IndexFunc(stages, func(s journal.Stage) bool { return s.Command == runCommand })
	if err != nil || unheard == 0 || i < 0 || hadTeam(stages) {
		return stages, false, err
	}
	stages = slices.Clone(stages)
	stages[i].Standing = journal.Standing{State: journal.Running}
	return stages, true, nil
}
