package land_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/git/gittest"
	"github.com/tewake/tewake/internal/land"
)

var errCrash = errors.New("crash")

// A crash is an error at the point in question, and then a new queue.
var crashes = map[string]func(f *fixture){
	"in the check":      func(f *fixture) { f.duringCheck = func(context.Context) error { return errCrash } },
	"before the intent": func(f *fixture) { f.ledger.intend = func(func()) error { return errCrash } },
	"before the move":   func(f *fixture) { f.ledger.intend = func(store func()) error { store(); return errCrash } },
	"after the move":    func(*fixture) {},
}

func TestLandingAgainAfterACrash(t *testing.T) {
	for name, crash := range crashes {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			change := f.change("task", f.base, files{"shared": "task\n"})
			crash(f)
			if _, err := f.Land(t.Context(), []land.Change{change}); err != nil && !errors.Is(err, errCrash) {
				t.Fatal(err)
			}
			f.ledger.intend = nil
			f.restart()
			equal(t, "done", f.land(change).Done, true)

			// Merging the change once more would now conflict.
			f.land(f.change("next", must(f.Head(t.Context())), files{"shared": "next\n"}))
			f.restart()
			again := f.land(change)
			equal(t, "done again", again.Done && again.Report.Green() && len(again.Report) == 1, true)
			equal(t, "log", f.log(), "task next")
		})
	}
}

func TestAMoveThatOutlivedItsProcess(t *testing.T) {
	f := newFixture(t)
	change := f.adds("task")
	crashes["before the move"](f)
	_, err := f.Land(t.Context(), []land.Change{change})
	equal(t, "crashed", errors.Is(err, errCrash), true)

	f.ledger.intend = nil
	f.restart()
	change.Message = "a different commit"
	f.duringCheck = func(context.Context) error {
		f.user.Git("update-ref", "refs/heads/"+branch, f.ledger.intents[0].Commit)
		return nil
	}
	equal(t, "done", f.land(change).Done, true)
	equal(t, "log", f.log(), "task")
}

func TestTheUsersCommitsAreKept(t *testing.T) {
	f := newFixture(t)
	f.userCommits("before")
	f.duringCheck = func(context.Context) error { f.userCommits("during"); return nil }
	equal(t, "done", f.land(f.adds("task")).Done, true)
	equal(t, "log", f.log(), "work on before work on during task")
	equal(t, "checks", len(f.retries), 2)
	equal(t, "reflog", f.user.Git("reflog", "-1", "--format=%gs", branch), "tewake: land task")
}

func TestAChangeThatTheUserTookOffLandsAgain(t *testing.T) {
	f := newFixture(t)
	change := f.adds("task")
	f.land(change)
	f.user.Git("branch", "--force", branch, f.base)
	f.land(change)
	equal(t, "log", f.log(), "task")
}

func TestWhatIsCheckedSurvivesGC(t *testing.T) {
	f := newFixture(t)
	f.duringCheck = func(context.Context) error { f.user.Git("gc", "--quiet", "--prune=now"); return nil }
	f.land(f.adds("task"))
	equal(t, "log", f.log(), "task")
}

func TestLandingWaitsWhileTheBranchIsCheckedOut(t *testing.T) {
	f := newFixture(t)
	change := f.adds("task")
	f.duringCheck = func(context.Context) error { f.user.Git("switch", "--quiet", branch); return nil }
	for range 3 {
		_, err := f.Land(t.Context(), []land.Change{change})
		got, _ := errors.AsType[*land.CheckedOutError](err)
		equal(t, "error", got, &land.CheckedOutError{Path: f.user.Dir})
	}
	equal(t, "checks while waiting", len(f.retries), 1)
	equal(t, "log while waiting", f.log(), "")
	f.user.Git("switch", "--quiet", "main")
	f.land(change)
	equal(t, "log", f.log(), "task")
}

func TestADeletedBranch(t *testing.T) {
	f := newFixture(t)
	head := f.land(f.adds("task")).Head
	f.user.Git("branch", "-D", branch)
	f.restart()
	if _, err := f.Head(t.Context()); err == nil || !strings.Contains(err.Error(), "git branch "+branch+" "+head) {
		t.Errorf("got %v, want the command that brings it back", err)
	}
}

func TestProcessCounts(t *testing.T) {
	f := newFixture(t)
	f.land(f.adds("first"))
	change := f.adds("second")
	equal(t, "a landing", gittest.Processes(t, func() { f.land(change) }), []string{
		"rev-list", "commit-tree", "merge-tree", "diff-tree", /* which a turn's snapshot has run before */
		"commit-tree", "update-ref", "ls-tree" /* the check's */, "worktree", "update-ref",
	})
	equal(t, "an empty stack", gittest.Processes(t, func() { f.stack(nil, change) }), []string{"rev-list"})
}
