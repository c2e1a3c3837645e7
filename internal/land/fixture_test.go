package land_test

import (
	"context"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/git/gittest"
	"github.com/tewake/tewake/internal/land"
)

type files = gittest.Files

const branch = "tewake/run"

// must returns value, and panics on err: a call that returns two values cannot
// be given t as well.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// reporter is what testing.T and rapid.T have in common.
type reporter interface {
	Helper()
	Errorf(format string, args ...any)
}

func equal[T any](t reporter, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// ledger outlives the queues of a test, as a journal outlives processes.
type ledger struct {
	mu      sync.Mutex
	intents []land.Intent
	// intend, if set, takes the place of Intend. It may call store.
	intend func(store func()) error
}

func (l *ledger) Intend(landed []land.Intent) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	store := func() { l.intents = append(l.intents, landed...) }
	if l.intend != nil {
		return l.intend(store)
	}
	store()
	return nil
}

func (l *ledger) Intents() ([]land.Intent, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.intents), nil
}

// fixture is a run's queue. Its check fails on a file named bad*, and on more
// than one file named rival*.
type fixture struct {
	*land.Queue
	t      *testing.T
	user   *gittest.Folder
	repo   *git.Repo
	ledger *ledger
	base   string

	retries []bool // one for each check that ran
	// duringCheck, if set, runs in the next check, which fails with its error.
	duringCheck func(ctx context.Context) error
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, user: gittest.New(t)}
	f.base = f.user.Commit("base", files{"shared": "0\n"})
	f.newRun()
	return f
}

// newRun starts the branch and the ledger afresh.
func (f *fixture) newRun() {
	f.user.Sh("git update-ref -d refs/heads/" + branch + "; git branch " + branch + " " + f.base)
	f.ledger, f.retries, f.duringCheck = &ledger{}, nil, nil
	f.restart()
}

// restart forgets all that a new process would not know.
func (f *fixture) restart() {
	f.repo = f.user.Open()
	f.Queue = land.NewQueue(f.repo, "run", branch, f.ledger, f.check)
}

func (f *fixture) check(ctx context.Context, commit string, retry bool) (check.Report, error) {
	f.retries = append(f.retries, retry)
	if during := f.duringCheck; during != nil {
		f.duringCheck = nil
		if err := during(ctx); err != nil {
			return nil, err
		}
	}
	if f.red(commit) {
		return check.Report{{Name: "test", State: check.Failed}}, nil
	}
	return check.Report{{Name: "test", State: check.Passed}}, nil
}

func (f *fixture) red(commit string) bool {
	view := must(f.repo.Files(f.t.Context(), commit))
	return len(must(fs.Glob(view, "bad*"))) > 0 || len(must(fs.Glob(view, "rival*"))) > 1
}

// change returns a change of files on top of base, with id as its message.
func (f *fixture) change(id, base string, changed files) land.Change {
	ctx, dir := f.t.Context(), f.t.TempDir()
	index := f.repo.Index(dir, filepath.Join(f.t.TempDir(), "index"))
	if err := index.Checkout(ctx, base); err != nil {
		f.t.Fatal(err)
	}
	gittest.At(f.t, dir).Write(changed)
	return land.Change{ID: id, Message: id, Base: base, Commit: must(f.repo.Extend(ctx, base, must(index.Stage(ctx, nil)), "work on "+id))}
}

// adds returns a change that adds a file named id to the run's base.
func (f *fixture) adds(id string) land.Change { return f.change(id, f.base, files{id: id}) }

func (f *fixture) land(changes ...land.Change) land.Landing {
	return must(f.Land(f.t.Context(), changes))
}

type outcome struct {
	land.Landing
	err error
}

// start calls Land in the background, and returns once that call is waiting.
// The queue must be busy.
func (f *fixture) start(ctx context.Context, changes ...land.Change) <-chan outcome {
	before, done := f.Waiting(), make(chan outcome, 1)
	go func() {
		landing, err := f.Land(ctx, changes)
		done <- outcome{landing, err}
	}()
	for f.Waiting() == before {
		time.Sleep(50 * time.Microsecond)
	}
	return done
}

// together makes one batch of requests, in order.
func (f *fixture) together(requests ...[]land.Change) []outcome {
	var pending []<-chan outcome
	f.Together(func() {
		for _, changes := range requests {
			pending = append(pending, f.start(f.t.Context(), changes...))
		}
	})
	var outcomes []outcome
	for _, done := range pending {
		outcomes = append(outcomes, <-done)
	}
	return outcomes
}

// each makes a request of every change.
func each(changes ...land.Change) [][]land.Change { return slices.Collect(slices.Chunk(changes, 1)) }

func done(outcomes []outcome) []bool {
	var landed []bool
	for _, o := range outcomes {
		landed = append(landed, must(o.Done, o.err))
	}
	return landed
}

// log returns the messages of the commits that have landed, oldest first.
func (f *fixture) log() string {
	return strings.ReplaceAll(f.user.Git("log", "--reverse", "--format=%s", f.base+".."+branch), "\n", " ")
}

// reflog returns every commit that the branch has pointed to, newest first.
func (f *fixture) reflog() []string {
	return strings.Fields(f.user.Git("reflog", "--format=%H", branch))
}

// userCommits adds a commit to the branch behind the queue's back.
func (f *fixture) userCommits(name string) {
	commit := f.change(name, f.user.Git("rev-parse", branch), files{name: name}).Commit
	f.user.Git("update-ref", "refs/heads/"+branch, commit)
}
