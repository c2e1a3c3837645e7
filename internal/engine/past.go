package engine

import (
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
)

// What the journal tells of a run's earlier turns.

// Veteran is a role that has taken turns.
type Veteran struct {
	Role         string       `json:"role"`
	Conversation Conversation `json:"conversation,omitzero"` // after the last
	Summaries    []string     `json:"summaries"`             // of each
}

// Veterans returns the roles that finished a turn inside the scope with that
// key, which may be another stage's, in the order in which they began.
func (s *Scope) Veterans(scope string) []Veteran {
	return step(s, journal.Step{Key: s.stepKey("veterans"), Kind: journal.GroupStep}, func(*pending) (all []Veteran) {
		turns, err := s.x.Run.Steps(journal.TurnStep)
		s.must(err)
		for _, turn := range turns {
			if turn.Finished.IsZero() || !strings.HasPrefix(turn.Key, scope+"/") {
				continue
			}
			resp := decode[response](s, turn.Key, turn.Data)
			if resp.Result == nil {
				continue
			}
			i := slices.IndexFunc(all, func(v Veteran) bool { return v.Role == turn.Role })
			if i < 0 {
				i, all = len(all), append(all, Veteran{Role: turn.Role})
			}
			all[i].Conversation = resp.Conversation
			all[i].Summaries = append(all[i].Summaries, turn.Key+": "+decode[role.Account](s, turn.Key, resp.Result).Summary)
		}
		return all
	})
}

// LastTurn is where a role last worked on a task.
type LastTurn struct {
	Conversation
	// Unfinished says that its turn there will go on, with the files as they are.
	Unfinished bool
	// CutShort says, of those, that the turn did not get to look at the files.
	CutShort bool

	step string
}

// In reports whether the turn was taken inside the scope with that key.
func (t LastTurn) In(scope string) bool { return strings.HasPrefix(t.step, scope+"/") }

// LastTurnOf returns the zero value if the role has not begun the task. An empty role
// stands for any, and an empty task has no turns.
func LastTurnOf(r *journal.Run, role, task string) (LastTurn, error) {
	turns, err := r.Steps(journal.TurnStep)
	for _, turn := range slices.Backward(turns) {
		if turn.Role != role && role != "" || turn.Task != task || task == "" {
			continue
		}
		var resp response // a turn's progress has its conversation under the same name
		if err := decodeStep(turn.Key, turn.Data, &resp); err != nil || resp.Failure != nil {
			return LastTurn{Conversation: resp.Progress.Conversation, Unfinished: true, step: turn.Key}, err
		}
		if !resp.Skipped {
			return LastTurn{resp.Conversation, turn.Finished.IsZero(), turn.Finished.IsZero(), turn.Key}, nil
		}
	}
	return LastTurn{}, err
}
