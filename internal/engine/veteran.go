package engine

import (
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
)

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
			e := decode[exchange](s, turn.Key, turn.Data)
			if e.Result == nil {
				continue
			}
			i := slices.IndexFunc(all, func(v Veteran) bool { return v.Role == turn.Role })
			if i < 0 {
				i, all = len(all), append(all, Veteran{Role: turn.Role})
			}
			all[i].Conversation = e.Conversation
			all[i].Summaries = append(all[i].Summaries, turn.Key+": "+decode[role.Account](s, turn.Key, e.Result).Summary)
		}
		return all
	})
}
