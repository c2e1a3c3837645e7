package engine

import (
	"errors"
	"fmt"
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/land"
)

// Stack returns where work starts: the run's branch as it is now, plus the
// changes below that have not landed, plus own if work is starting again.
func (s *Scope) Stack(below []land.Change, own *land.Change) land.Stack {
	id := journal.Step{Key: s.stepKey("stack"), Kind: journal.GitStep}
	if own != nil {
		id.Input = own.Commit
	}
	return step(s, id, func(*pending) land.Stack {
		stack, err := s.x.queue.Stack(s.x.ctx, below, own)
		s.must(err)
		return stack
	})
}

// Land puts changes on the run's branch, all or none, if the checks pass on the
// result. It suspends s while the user has that branch checked out. While Edits
// has something new the changes come back untried, since they lack it.
func (s *Scope) Land(changes []land.Change) land.Landing {
	id := journal.Step{Key: s.stepKey("land"), Input: changes[len(changes)-1].Commit, Kind: journal.LandStep}
	return step(s, id, func(p *pending) land.Landing {
		if len(s.newEdits()) > 0 {
			return land.Landing{}
		}
		s.announce(p)
		for {
			landing, err := s.x.queue.Land(s.ctx, changes)
			if out, ok := errors.AsType[*land.CheckedOutError](err); ok {
				s.awaitBranch(out.Path)
				continue
			}
			s.must(err)
			if landing.Done {
				p.with = append(p.with, journal.BranchChecks{Report: landing.Report, Partial: true})
			}
			return landing
		}
	})
}

// Landed returns those of the changes with these IDs that the branch has.
func (s *Scope) Landed(ids []string) []string {
	return step(s, journal.Step{Key: s.stepKey("landed"), Kind: journal.GitStep}, func(*pending) []string {
		landed, err := s.x.queue.Landed(s.x.ctx, ids)
		s.must(err)
		return landed
	})
}

func (s *Scope) awaitBranch(worktree string) {
	const lookEvery = time.Second
	x := s.x
	why := suspension{
		reason:  journal.ForCheckout,
		message: fmt.Sprintf("%s is checked out in %s, and moving it would upset that checkout; switch to another branch there", x.Run.Branch, worktree),
		passes:  x.Prompt != nil,
	}
	x.show(s.key, journal.Warn, "waiting to land: "+why.message)
	// Looking is not work: s stays blocked meanwhile, and the run idle.
	free := false
	x.scopes.Go(func() {
		for worktree != "" {
			select {
			case <-s.ctx.Done():
				return
			case <-time.After(lookEvery):
			}
			var err error
			if worktree, err = x.Repo.CheckedOut(x.ctx, x.Run.Branch); err != nil {
				x.fault(err)
			}
		}
		x.change(func() { free = true })
	})
	s.standAside(func() { s.await(func() (bool, suspension) { return free, why }) })
}

// ledger keeps the merge queue's intents in the journal.
type ledger struct {
	run  *journal.Run
	with []journal.Entry
}

func (l ledger) Intend(intents []land.Intent) error {
	entries := make([]journal.Entry, len(intents))
	for i, intent := range intents {
		entries[i] = journal.Intent(intent)
	}
	return l.run.Write(append(entries, l.with...)...)
}

func (l ledger) Intents() ([]land.Intent, error) {
	stored, err := l.run.Intents()
	intents := make([]land.Intent, len(stored))
	for i, intent := range stored {
		intents[i] = land.Intent(intent)
	}
	return intents, err
}

// Head returns the commit that the run's branch is at.
func (s *Scope) Head() string { return s.Stack(nil, nil).Head }
