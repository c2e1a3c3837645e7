package fleet

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/git/gittest"
)

func TestAResultThatWasNotReportedIsFound(t *testing.T) {
	r := newRig(t)
	r.worker("one")
	r.silent = true
	first := r.turn(r.coordinator())
	if first.Commit == r.commit || r.turns.Load() != 1 {
		t.Fatalf("a result that its worker could not report took %d turns: %+v", r.turns.Load(), first)
	}
}

func TestAResultThatWasNotStoredIsTakenAgain(t *testing.T) {
	r := newRig(t)
	s := r.worker("one")
	var commits [2]string
	for i := range commits {
		c := r.coordinator()
		commits[i] = r.turn(c).Commit
		r.must(c.Close())
	}
	if commits[0] != commits[1] || r.turns.Load() != 1 {
		t.Fatalf("%d turns gave %v", r.turns.Load(), commits)
	}

	// Once it is nowhere, the turn is taken anew.
	r.user.Git("prune", "--expire=now")
	r.must(s.release(t.Context(), release{Scope: r.options.Scope}))
	c := r.coordinator()
	r.turn(c)
	r.stored = true
	r.must(c.Close())
	if notes, _ := os.ReadDir(c.CallDir); len(notes) > 0 || r.turns.Load() != 2 {
		t.Errorf("%d turns, and %d notes are left", r.turns.Load(), len(notes))
	}
}

func TestABrokenWorkerDoesNotGetTheSameWorkAgain(t *testing.T) {
	r := newRig(t)
	broken := r.worker("broken")
	r.worker("sound")
	gittest.At(t, broken.repo.Root).Git("config", "remote.origin.pushurl", filepath.Join(t.TempDir(), "none"))
	if res := r.turn(r.coordinator()); res.Conversation.Worker != "sound" || r.turns.Load() != 2 {
		t.Errorf("%s finished it after %d turns", res.Conversation.Worker, r.turns.Load())
	}
}

func TestAWorkerThatCannotPushDoesNotStart(t *testing.T) {
	r := newRig(t)
	r.remote.Write(gittest.Files{"hooks/pre-receive": "#!/bin/sh\necho read-only for a-password; exit 1\n"})
	hooks := filepath.Join(r.remote.Dir, "hooks")
	r.must(os.Chmod(filepath.Join(hooks, "pre-receive"), 0o700))
	const url = "https://user:a-password@example.invalid/app"
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "url."+r.remote.Dir+".insteadOf")
	t.Setenv("GIT_CONFIG_VALUE_0", url)
	_, err := r.newWorker("one").openShop(t.Context(), url)
	if err == nil || !strings.Contains(err.Error(), "read-only for [redacted]") || strings.Contains(err.Error(), "a-password") {
		t.Errorf("got %v", err)
	}
}

func TestAPassHoldsOnlyForTheCopyFilesThatItHad(t *testing.T) {
	r := newRig(t)
	clone := gittest.At(t, r.worker("one").repo.Root)
	c := r.coordinator()
	for _, step := range []struct {
		env  string
		want check.State
	}{{"good", check.Passed}, {"bad", check.Failed}} {
		clone.Write(gittest.Files{".env": step.env})
		if got, _ := r.check(c, "grep good .env", ".env"); got != step.want {
			t.Errorf("with a %s file: %s", step.env, got)
		}
	}

	r.check(c, "true")
	c.roster.update(nil)
	if got, _ := r.check(c, "true"); got != check.Passed { // with no worker to ask
		t.Errorf("a pass without copy files is %q", got)
	}
}

func TestWorkersFetchSubmodules(t *testing.T) {
	r := newRig(t)
	library := gittest.New(t)
	t.Setenv("GIT_ALLOW_PROTOCOL", "file")
	library.Commit("First", gittest.Files{"version": "1"})
	r.user.Git("submodule", "add", "--quiet", library.Dir, "lib")
	r.commit = r.user.Commit("Add a library", nil)
	r.worker("one")
	c := r.coordinator()
	if got, warnings := r.check(c, "grep 1 lib/version"); got != check.Passed || len(warnings) > 0 {
		t.Fatalf("%s: %v", got, warnings)
	}

	library.Commit("Second", gittest.Files{"version": "2"})
	r.user.Git("submodule", "update", "--quiet", "--remote")
	r.commit = r.user.Commit("Update the library", nil)
	r.must(os.Rename(library.Dir, library.Dir+".away"))
	const script = "! grep -s 2 lib/version"
	if got, warnings := r.check(c, script); got != check.Passed || len(warnings) != 1 || !strings.Contains(warnings[0], "stay empty on the worker one") {
		t.Errorf("with the library out of reach: %s, %v", got, warnings)
	}
	r.must(os.Rename(library.Dir+".away", library.Dir))
	r.options.Scope = "fleet-test-2"
	if got, _ := r.check(r.coordinator(), script); got != check.Failed {
		t.Errorf("in the next run, with the library: %s", got)
	}
}

func TestNoRefOutlastsARun(t *testing.T) {
	r := newRig(t)
	s := r.worker("one")
	r.turn(r.coordinator())
	late, _ := readCall(filepath.Join(r.options.CallDir, r.user.Sh("ls "+r.options.CallDir)))
	refs := func() string { return r.remote.Git("for-each-ref", "--format=%(refname:lstrip=3)") }
	if s.withdraw(late.Order); !strings.Contains(refs(), late.Order.out()) {
		t.Fatal("a reply was withdrawn while its request stood")
	}

	// The scripted server takes no cancellation.
	if _ = r.coordinator().Recall(t.Context()); len(s.leases.holders(r.options.Scope)) == 0 || refs() == "" {
		t.Error("a run that may go on has lost its workspace or its result")
	}
	if err := r.coordinator().Dismiss(t.Context()); err == nil || refs() != "" {
		t.Errorf("without the server: %v, and the remote has %q", err, refs())
	}
	_, err := s.answer(t.Context(), late.Order, packing[reply]{})
	r.must(err)
	if s.withdraw(late.Order); refs() != "" {
		t.Errorf("a late reply left %s", refs())
	}
}

func TestATurnThatEndedUnheardIsKept(t *testing.T) {
	r := newRig(t)
	r.worker("one")
	commit := r.turn(r.coordinator()).Commit
	r.must(r.options.Repo.Unpin(t.Context(), r.options.Run)) // as if the process had been killed before it heard

	// While the edits cannot be kept, the reply that has them stays on the remote.
	r.user.Git("update-ref", "refs/tewake/"+r.options.Run, r.commit)
	if err := r.coordinator().Dismiss(t.Context()); !errors.Is(err, errNotKept) || r.remote.Git("for-each-ref") == "" {
		t.Fatalf("with a ref in the way of the pin: %v", err)
	}
	r.user.Git("update-ref", "-d", "refs/tewake/"+r.options.Run)
	_ = r.coordinator().Dismiss(t.Context()) // the scripted server takes no cancellation
	if pins, err := r.options.Repo.Pins(t.Context(), r.options.Run); err != nil || !slices.Contains(pins, commit) {
		t.Errorf("the run has pinned %v (%v), want %s", pins, err, commit)
	}
}

func TestAnOutageHindersOnlyWorkForWorkers(t *testing.T) {
	c := newCoordinator(Options{}, nil)
	c.outage.Store(new("away"))
	idle := c.Obstacle()
	if c.roster.resume("one", need{}); idle != "" || c.Obstacle() != "away" {
		t.Errorf("with no work: %q; with some: %q", idle, c.Obstacle())
	}
}
