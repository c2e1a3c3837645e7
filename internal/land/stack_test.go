package land_test

import (
	"testing"

	"github.com/tewake/tewake/internal/land"
)

func (f *fixture) stack(own *land.Change, below ...land.Change) land.Stack {
	return must(f.Stack(f.t.Context(), below, own))
}

// finish returns what a task lands after it has changed files on a stack.
func (f *fixture) finish(id string, s land.Stack, changed files) []land.Change {
	own := f.change(id, s.Tip, changed)
	own.Base, own.Carries = s.Base, s.Carries
	return append(s.Below, own)
}

func TestStackWithNothingToStack(t *testing.T) {
	f := newFixture(t)
	landed := f.adds("landed")
	head := f.land(landed).Head
	equal(t, "stack", f.stack(nil, landed), land.Stack{Head: head, Base: head, Tip: head})
}

func TestStackRebasesHeldChanges(t *testing.T) {
	f := newFixture(t)
	left, right, own := f.adds("left"), f.adds("right"), f.adds("own")
	head := f.land(f.adds("other")).Head

	s := f.stack(&own, left, right, left)
	equal(t, "chain", []string{s.Below[0].Base, s.Below[1].Base, s.Base}, []string{head, s.Below[0].Commit, s.Below[1].Commit})
	f.user.Git("gc", "--quiet", "--prune=now")
	equal(t, "own work", f.user.Git("diff", "--name-only", s.Base, s.Tip), "own")
	equal(t, "done", f.land(f.finish("own", s, nil)...).Done, true)
	equal(t, "log", f.log(), "other left right own")
}

func TestStackAfterAConflict(t *testing.T) {
	f := newFixture(t)
	own := f.change("own", f.base, files{"shared": "own\n"})
	own.Carries = []string{"earlier"}
	f.land(f.change("other", f.base, files{"shared": "other\n"}))
	equal(t, "refused", f.land(own).Conflicts, []string{"shared"})

	s := f.stack(&own)
	equal(t, "markers", must(f.repo.WithMarkers(t.Context(), s.Tip, s.Conflicts)), []string{"shared"})
	equal(t, "carries", s.Carries, []string{"earlier"})
	equal(t, "done", f.land(f.finish("own", s, files{"shared": "both\n"})...).Done, true)
	equal(t, "log", f.log(), "other own")
}

func TestStackFoldsInFromTheFirstConflictOn(t *testing.T) {
	f := newFixture(t)
	first, clash := f.change("first", f.base, files{"shared": "1\n"}), f.change("clash", f.base, files{"shared": "2\n"})
	after := f.adds("after")

	s := f.stack(nil, first, clash, after)
	equal(t, "below", s.Below, []land.Change{first})
	equal(t, "carries", s.Carries, []string{"clash", "after"})
	equal(t, "conflicts", s.Conflicts, []string{"shared"})
	changes := f.finish("join", s, files{"shared": "3\n"})
	join := changes[1]

	equal(t, "when the task starts again", f.stack(&join, first, clash, after).Conflicts, nil)
	equal(t, "for a dependent while it is held", f.stack(nil, first, clash, after, join).Below, changes)

	equal(t, "done", f.land(changes...).Done, true)
	f.restart()
	equal(t, "a carried change has landed", f.land(clash).Done, true)
	equal(t, "log", f.log(), "first join")
	equal(t, "files", f.user.Git("ls-tree", "--name-only", branch), "after\nshared")
}
