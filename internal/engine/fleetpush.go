package engine

import (
	"github.com/tewake/tewake/internal/journal"
)

// FleetPush says that a fleet's refs would carry work of the user's own to the remote.
type FleetPush struct {
	Text  string // the question
	About string // a digest of what it lists
	// Allow remembers the user's consent for the run's later stages.
	Allow func() error
}

// requireFleetPush asks before the stage sends anything to a worker.
func (s *Scope) requireFleetPush() {
	x := s.x
	own := s.openingQuestion("fleet-push", x.FleetPush != nil)
	if own == nil {
		return
	}
	q := journal.Question{Kind: journal.Push, Options: []string{Abort, Approve}, Text: x.FleetPush.Text}
	own.Decide(Question{Question: q, About: x.FleetPush.About}, "your own work may not go to the fleet's remote")
	s.must(x.FleetPush.Allow())
}
