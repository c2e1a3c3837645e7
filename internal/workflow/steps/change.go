package steps

import (
	"context"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/land"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
)

// Change is work on its way to the run's branch, where it will be one commit.
type Change struct {
	ID, Message string
	Stack       land.Stack // what it is built on
	Commit      string
	Declared    []role.ExtraFile
	Merges      string // the commit of others' that it takes in, if any
	// Evidence is why it last came back, until its author has taken a turn.
	Evidence []Evidence

	judges []*Judge       // that have reviewed it
	locks  []lockConflict // that were in conflict, and are still to be generated
	lost   []engine.Loss  // what its author wrote in vain
}

// Begin starts a change on the head of the branch and the held changes below it.
func Begin(s *engine.Scope, id string, below []land.Change) *Change {
	c := &Change{ID: id}
	c.standOn(s, below, nil)
	return c
}

// Continue takes up a change that was held, given with those below it.
func Continue(s *engine.Scope, held []land.Change, declared []role.ExtraFile) *Change {
	own := held[len(held)-1]
	c := &Change{ID: own.ID, Message: own.Message, Declared: declared}
	c.standOn(s, held[:len(held)-1], &own)
	return c
}

// Merging starts the change that takes in the commit merges. theirs is the
// difference to apply.
func Merging(s *engine.Scope, message, merges string, theirs engine.Range) *Change {
	c := &Change{ID: s.NewID("merge"), Message: message, Merges: merges}
	c.standOn(s, nil, &land.Change{ID: c.ID, Message: message, Base: theirs.From, Commit: theirs.To, Merges: merges})
	return c
}

func (c *Change) conflict(paths []string) Evidence {
	if c.Merges != "" {
		return Evidence{Gist: requests.Render("merge-conflict", paths)}
	}
	return Evidence{Gist: requests.Render("conflict", paths)}
}

// standOn puts the change on the branch and the held changes below it. work is
// what it has so far, if anything.
func (c *Change) standOn(s *engine.Scope, below []land.Change, work *land.Change) {
	stack := s.Stack(below, work)
	merged := slices.DeleteFunc(slices.Clone(below), func(held land.Change) bool { return !slices.Contains(stack.Carries, held.ID) })
	if work != nil {
		merged = append(merged, *work)
	}
	// Markers that an earlier conflict left are still to be resolved.
	stack.Conflicts = text.Union(stack.Conflicts, s.Unresolved(stack.Tip, c.Stack.Conflicts))
	own := c.Commit
	c.Stack, c.Commit = stack, stack.Tip
	for _, j := range c.judges {
		j.Rebased(stack.Tip)
	}
	c.setLocksAside(s, merged, own)
	if len(c.Stack.Conflicts) > 0 {
		s.Say(journal.Warn, "merge conflict in %s", text.Some(c.Stack.Conflicts))
		c.Evidence = append(c.Evidence, c.conflict(c.Stack.Conflicts))
	} else {
		c.relock(s)
	}
}

// Apply makes a difference part of the change, conflicts and all.
func (c *Change) Apply(s *engine.Scope, diff engine.Range) {
	type applied struct {
		Commit    string
		Conflicts []string
	}
	a := engine.Git(s, "apply", c.Commit+diff.To, func(ctx context.Context, repo *git.Repo) (a applied, err error) {
		merged, err := repo.Merge(ctx, diff.From, c.Commit, diff.To)
		if err != nil {
			return a, err
		}
		a.Commit, err = s.Pin(repo.Extend(ctx, c.Commit, merged.Tree, "Edits by hand"))
		return applied{a.Commit, merged.Conflicts}, err
	})
	c.Commit, c.Stack.Conflicts = a.Commit, text.Union(c.Stack.Conflicts, a.Conflicts)
}

// Changes returns what must land for c to: the held changes below it, then c.
func (c *Change) Changes() []land.Change {
	own := land.Change{ID: c.ID, Message: c.Message, Base: c.Stack.Base, Commit: c.Commit, Carries: c.Stack.Carries, Merges: c.Merges}
	return append(slices.Clone(c.Stack.Below), own)
}

// Rebase moves the change onto the branch as it is now.
func (c *Change) Rebase(s *engine.Scope) {
	changes := c.Changes()
	c.standOn(s, c.Stack.Below, &changes[len(changes)-1])
}

// Land sends the change through the merge queue. If it comes back, it is rebased
// and has the conflict or the failure as its evidence.
func (c *Change) Land(s *engine.Scope) land.Landing {
	landing := s.Land(c.Changes())
	if !landing.Done {
		c.Evidence = CheckEvidence(landing.Report, "once the work was merged with what has landed meanwhile, as it now is in the working directory")
		if len(c.Evidence) > 0 {
			s.Say(journal.Bad, "fails together with what has landed: %s", text.Some(landing.Report.Failures().Names()))
		}
		c.Rebase(s)
	}
	return landing
}

// Mender takes one turn at a change's evidence. What it leaves there counts as
// not mended.
type Mender func(*engine.Scope, *Change)

// Settle lands the change, and has it mended whenever it has evidence. After
// three tries in vain it asks the user, whose comment becomes evidence too.
func (c *Change) Settle(s *engine.Scope, mend Mender) land.Landing {
	const most = 3
	for tries := 0; ; tries++ {
		if len(c.Evidence) == 0 && c.Resolved(s) {
			if landing := c.Land(s); landing.Done {
				return landing
			}
		}
		if tries == most {
			answer := AskToRetry(s, c.Commit, requests.Render("cannot-land", c), "a change could not be landed")
			c.Evidence, tries = append(c.Evidence, Advice(answer)...), 0
		}
		if len(c.Evidence) > 0 {
			mend(s, c)
		}
	}
}

// Scope returns what the change's author may write: files, or the whole project
// if there are none, and what the change has come to include besides.
func (c *Change) Scope(files []string) engine.Writes {
	if len(files) == 0 {
		files = []string{engine.Everything}
	}
	return engine.Writes{Files: files, Also: text.Union(pathsOf(c.Declared), c.Stack.Conflicts)}
}

// Take makes an author's turn the change's new state.
func (c *Change) Take(commit string, declared []role.ExtraFile) {
	c.Commit, c.Declared, c.Evidence = commit, append(c.Declared, declared...), nil
}

// Resolved reports whether the last conflict has left no markers, which checks
// would not notice in every kind of file. It then generates the lock files.
func (c *Change) Resolved(s *engine.Scope) bool {
	left := s.Unresolved(c.Commit, c.Stack.Conflicts)
	if len(left) > 0 {
		s.Say(journal.Bad, "conflict markers are still in %s", text.Some(left))
		c.Evidence = append(c.Evidence, c.conflict(left))
	}
	return len(left) == 0 && c.relock(s)
}

// Diff returns the change as an input file.
func (c *Change) Diff() engine.File {
	return ChangeDiff(c.Stack.Base, c.Commit)
}

// Review has j review the change. A review that holds it back becomes its
// evidence.
func (c *Change) Review(s *engine.Scope, j *Judge, sub Submission) Review {
	if !slices.Contains(c.judges, j) {
		c.judges = append(c.judges, j)
	}
	review := j.Read(s, engine.Range{From: c.Stack.Base, To: c.Commit}, c.Declared, sub)
	if review.HoldsBack() {
		c.Evidence = append(c.Evidence, review.Evidence())
	}
	return review
}
