package engine

import (
	"fmt"

	"github.com/tewake/tewake/internal/journal"
)

// GoOnUnconfined is the option of the question no_sandbox besides Abort.
const GoOnUnconfined = "continue"

// NoSandbox says that processes cannot be confined here, and that the user does not know yet.
type NoSandbox struct {
	Reason error
	// Waive remembers that the user goes without.
	Waive func() error
}

// requireSandbox asks whether to go on without a sandbox, before anything runs.
func (s *Scope) requireSandbox() {
	x := s.x
	own := s.openingQuestion("no-sandbox", x.NoSandbox != nil)
	if own == nil {
		return
	}
	own.Decide(Question{Question: journal.Question{
		Kind:    journal.NoSandbox,
		Options: []string{GoOnUnconfined, Abort},
		Text: fmt.Sprintf("The sandbox does not work on this machine, so agents and checks would have all of your rights: "+
			"they could change your checkout and your home folder, and read your credentials.\nThe cause: %v.\n"+
			"continue goes on without it, and is remembered for every repository on this machine; abort stops.", x.NoSandbox.Reason),
	}}, "the sandbox does not work on this machine")
	s.must(x.NoSandbox.Waive())
}
