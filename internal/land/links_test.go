package land_test

import (
	"testing"

	"github.com/tewake/tewake/internal/land"
)

// links returns a change that adds one symbolic link to the run's base.
func (f *fixture) links(name, target string) land.Change {
	f.user.Sh("git checkout -q --detach " + f.base + "; ln -s " + target + " " + name)
	return land.Change{ID: name, Message: name, Base: f.base, Commit: f.user.Commit(name, nil)}
}

func TestLinkThatTwoChangesTurnOutwardIsAConflict(t *testing.T) {
	f := newFixture(t)
	first, second := f.links("here", "."), f.links("up", "here/..")
	equal(t, "the first lands", f.land(first).Done, true)
	equal(t, "the conflicts of the second", f.land(second).Conflicts, []string{"up"})

	stack := must(f.Stack(t.Context(), nil, &second))
	equal(t, "the conflicts to resolve", stack.Conflicts, []string{"up"})
	equal(t, "the files to resolve them in", f.user.Git("ls-tree", "--name-only", stack.Tip), "here\nshared")
}

func TestLinkOutLandsOnlyAsOtherPeoplesWork(t *testing.T) {
	f := newFixture(t)
	change := f.links("kit", "../kit")
	equal(t, "the conflicts of a task", f.land(change).Conflicts, []string{"kit"})
	equal(t, "the conflicts of its stack", must(f.Stack(t.Context(), nil, &change)).Conflicts, []string{"kit"})
	change.Merges = change.Commit
	equal(t, "a merge lands", f.land(change).Done, true)
}
