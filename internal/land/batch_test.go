package land_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/tewake/tewake/internal/land"
)

func TestSixteenTogether(t *testing.T) {
	f := newFixture(t)
	var good []land.Change
	for i := range 16 {
		good = append(good, f.adds(fmt.Sprint("good", i)))
	}
	equal(t, "done", done(f.together(each(good...)...)), slices.Repeat([]bool{true}, 16))
	equal(t, "checks", f.retries, []bool{false})
	equal(t, "moves", len(f.reflog()), 2)
	equal(t, "commits", f.user.Git("rev-list", "--count", f.base+".."+branch), "16")

	for position, checks := range map[int]int{0: 9, 6: 7, 15: 6} {
		f.newRun()
		changes, want := slices.Clone(good), slices.Repeat([]bool{true}, 16)
		changes[position], want[position] = f.adds("bad"), false
		outcomes := f.together(each(changes...)...)
		equal(t, "done", done(outcomes), want)
		equal(t, "the report", outcomes[position].Report.Green(), false)
		equal(t, fmt.Sprint("checks with the bad one at ", position), len(f.retries), checks)
		equal(t, "was ever red", slices.ContainsFunc(f.reflog(), f.red), false)
	}
}

func TestTwoThatFailOnlyTogether(t *testing.T) {
	f := newFixture(t)
	outcomes := f.together(each(f.adds("rival1"), f.adds("rival2"))...)
	equal(t, "done", done(outcomes), []bool{true, false})
	equal(t, "failed on", outcomes[1].Head, outcomes[0].Head)
	equal(t, "retry in each check", f.retries, []bool{false, true, true})
}

func TestAConflictWaitsForItsNeighboursFate(t *testing.T) {
	f := newFixture(t)
	second := f.change("second", f.base, files{"shared": "2\n"})

	outcomes := f.together(each(f.change("first", f.base, files{"shared": "1\n"}), second)...)
	equal(t, "after a good neighbour", outcomes[1].Landing, land.Landing{Head: outcomes[0].Head, Conflicts: []string{"shared"}})

	f.newRun()
	outcomes = f.together(each(f.change("first", f.base, files{"shared": "1\n", "bad": ""}), second)...)
	equal(t, "after a bad one", done(outcomes), []bool{false, true})
	equal(t, "log", f.log(), "second")
}

func TestARequestLandsWholeOrNotAtAll(t *testing.T) {
	f := newFixture(t)
	held := f.adds("held")
	equal(t, "red", f.land(held, f.change("own", held.Commit, files{"bad": ""})).Done, false)
	f.land(f.change("other", f.base, files{"shared": "1\n"}))
	equal(t, "in conflict", f.land(held, f.change("own", held.Commit, files{"shared": "2\n"})).Done, false)
	equal(t, "log", f.log(), "other")
}

func TestASharedAncestorLandsOnce(t *testing.T) {
	f := newFixture(t)
	held := f.change("held", f.base, files{"shared": "held\n"})
	left, right := f.change("left", held.Commit, files{"shared": "left\n"}), f.change("right", held.Commit, files{"r": ""})
	equal(t, "done", done(f.together([]land.Change{held, left}, []land.Change{held, right})), []bool{true, true})
	equal(t, "later", f.land(held, f.change("late", held.Commit, files{"l": ""})).Done, true)
	equal(t, "log", f.log(), "held left right late")
}

func TestAnEmptyChangeMakesNoCommit(t *testing.T) {
	f := newFixture(t)
	landing := f.land(f.change("empty", f.base, nil))
	equal(t, "landing", []any{landing.Done, landing.Head, len(landing.Report)}, []any{true, f.base, 1})
	twin := f.change("twin", f.base, files{"a": "a"})
	equal(t, "done", done(f.together(each(f.adds("a"), twin)...)), []bool{true, true})
	equal(t, "log", f.log(), "a")
}

func TestABrokenRequestSparesItsNeighbours(t *testing.T) {
	f := newFixture(t)
	outcomes := f.together(each(land.Change{ID: "broken", Base: f.base, Commit: "nonsense"}, f.adds("a"))...)
	equal(t, "failed", outcomes[0].err != nil, true)
	equal(t, "log", f.log(), "a")
}

func TestOthersGoOnWhenTheWorkingCallerGivesUp(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	second := f.adds("second")
	var other <-chan outcome
	f.duringCheck = func(ctx context.Context) error {
		other = f.start(t.Context(), second)
		cancel()
		return ctx.Err()
	}
	if _, err := f.Land(ctx, []land.Change{f.adds("first")}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want context.Canceled", err)
	}
	equal(t, "the other", done([]outcome{<-other}), []bool{true})
	equal(t, "log", f.log(), "second")
}

func TestARequestGivenUpDuringItsCheckDoesNotLand(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	f.duringCheck = func(context.Context) error { cancel(); return nil }
	var quitter, stayer <-chan outcome
	f.Together(func() { stayer, quitter = f.start(t.Context(), f.adds("stayer")), f.start(ctx, f.adds("quitter")) })
	equal(t, "the quitter's error", (<-quitter).err, context.Canceled)
	equal(t, "the stayer", done([]outcome{<-stayer}), []bool{true})
	equal(t, "log", f.log(), "stayer")
}
