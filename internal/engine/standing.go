package engine

import (
	"errors"
	"fmt"
	"slices"
	"syscall"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
)

// Where a suspension or an error leaves a run.

// urgency puts a failure last: a run has failed only when nothing else is left
// to finish.
func urgency(s suspension) int {
	order := []journal.Reason{journal.ForAuth, journal.ForBudget, journal.ForLimit, journal.ForNetwork, journal.ForCheckout, journal.ForQuestion, standby}
	if s.fails() {
		return len(order)
	}
	return slices.Index(order, s.reason)
}

func (s suspension) fails() bool {
	return s.reason == refused || s.question != nil && s.question.Kind.Fails()
}

func standingAt(s suspension) journal.Standing {
	if s.fails() {
		return journal.Standing{State: journal.Failed, Message: s.message}
	}
	if s.reason == standby {
		return journal.Standing{State: journal.Standby, Message: s.message}
	}
	return journal.Standing{State: journal.Waiting, Reason: s.reason, Until: s.until, Message: s.message}
}

func (x *execution) standingOf(err error) journal.Standing {
	if errors.Is(err, syscall.ENOSPC) {
		return journal.Standing{State: journal.Waiting, Reason: journal.ForDisk,
			Message: fmt.Sprintf("the disk is full (%v); free some space", err)}
	}
	return journal.Standing{State: journal.Failed, Message: fault.Explain(err)}
}
