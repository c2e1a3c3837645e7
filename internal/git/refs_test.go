package git_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/git/gittest"
)

func TestARepositoryWithNoCommit(t *testing.T) {
	user, ctx := gittest.New(t), t.Context()
	repo := user.Open()
	equal(t, "head", must(repo.Head(ctx)), "")
	root := must(repo.EmptyRoot(ctx))
	equal(t, "a second root", must(user.Open().EmptyRoot(ctx)), root)
	ok(t, repo.Pin(ctx, "run", root))
	equal(t, "its files", user.Git("ls-tree", root), "")
	equal(t, "fsck", user.Git("fsck", "--no-progress"), "")
}

func TestCommitIdentity(t *testing.T) {
	user, ctx := gittest.New(t), t.Context()
	head := user.Commit("first", nil)
	user.Git("config", "commit.gpgSign", "true")
	commit := func() string {
		repo := user.Open()
		made := must(repo.Commit(ctx, must(repo.Tree(ctx, head)), "-m 日本語\x00", head))
		return user.Git("log", "-1", "--format=%an <%ae> %cn %s", made)
	}
	equal(t, "configured", commit(), "Test User <user@example.com> Test User -m 日本語")
	user.Git("config", "--remove-section", "user")
	equal(t, "none", commit(), "tewake <tewake@localhost> tewake -m 日本語")
	t.Setenv("GIT_AUTHOR_NAME", "Env")
	equal(t, "from the environment", commit(), "Env <tewake@localhost> tewake -m 日本語")
}

func TestMoveBranch(t *testing.T) {
	user, ctx := gittest.New(t), t.Context()
	first, second := user.Commit("first", nil), user.Commit("second", nil)
	user.Git("config", "core.logAllRefUpdates", "false")
	user.Git("branch", "tewake-not")
	user.Sh(`mkdir .git/hooks; printf '#!/bin/sh\nexit 1\n' >.git/hooks/reference-transaction; chmod +x .git/hooks/*`)
	repo := user.Open()

	ok(t, repo.MoveBranch(ctx, "tewake/1", "", first, "create"))
	for _, stale := range []string{"", second} {
		if err := repo.MoveBranch(ctx, "tewake/1", stale, second, "lose"); !errors.Is(err, git.ErrMoved) {
			t.Errorf("from %q: got %v, want ErrMoved", stale, err)
		}
	}
	ok(t, repo.MoveBranch(ctx, "tewake/1", first, second, "--land"))
	equal(t, "reflog", user.Git("reflog", "--format=%H %gs", "tewake/1"), second+" --land\n"+first+" create")
	equal(t, "branches", must(repo.Branches(ctx, "tewake/")), []string{"tewake/1"})
	equal(t, "part of a name", must(repo.Branches(ctx, "tewake-")), []string{"tewake-not"})
}

func TestCheckedOut(t *testing.T) {
	user := gittest.New(t)
	for _, name := range []string{"a", "b", "c", "d"} {
		user.Commit(name, files{name: name})
	}
	user.Git("branch", "run")
	repo, linked := user.Open(), gittest.At(t, filepath.Join(gittest.TempDir(t), "linked"))
	want := func(when, path string) {
		t.Helper()
		equal(t, when, must(repo.CheckedOut(t.Context(), "run")), path)
	}
	want("nowhere", "")
	user.Sh("git switch -q run; git bisect start HEAD HEAD~3")
	want("bisecting", user.Dir)
	user.Sh("git bisect reset; git switch -q main")
	user.Git("worktree", "add", "--quiet", linked.Dir, "run")
	want("in a linked worktree", linked.Dir)
	linked.Sh("git rebase --exec false HEAD~2 || true")
	want("rebasing", linked.Dir)
	user.Sh("rm -rf '" + linked.Dir + "'")
	want("worktree deleted", "")
}

func TestPins(t *testing.T) {
	user, ctx := gittest.New(t), t.Context()
	head := user.Commit("first", nil)
	repo := user.Open()
	commit := must(repo.Commit(ctx, must(repo.Tree(ctx, head)), "loose", head))
	ok(t, repo.Pin(ctx, "run", commit))
	ok(t, repo.Pin(ctx, "run", commit))
	ok(t, repo.Pin(ctx, "run-2", head))
	user.Git("gc", "--quiet", "--prune=now")
	equal(t, "after gc", user.Git("cat-file", "-t", commit), "commit")
	equal(t, "pins", must(repo.Pins(ctx, "run")), []string{commit})

	ok(t, repo.Unpin(ctx, "run"))
	ok(t, repo.Unpin(ctx, "run"))
	equal(t, "unpinned", must(repo.Pins(ctx, "run")), nil)
	equal(t, "another run's", must(repo.Pins(ctx, "run-2")), []string{head})
}

func TestClearLocksSparesOthers(t *testing.T) {
	user := gittest.New(t)
	head := user.Commit("first", nil)
	user.Write(files{
		".git/refs/tewake/1/" + head + ".lock": "", ".git/refs/heads/tewake/1.lock": "",
		".git/refs/tewake/2/x.lock": "", ".git/index.lock": "",
	})
	repo := user.Open()
	ok(t, repo.ClearLocks("1", "tewake/1"))
	ok(t, repo.Pin(t.Context(), "1", head))
	ok(t, repo.MoveBranch(t.Context(), "tewake/1", "", head, "create"))
	equal(t, "left", user.Sh("find .git -name '*.lock' | sort"), ".git/index.lock\n.git/refs/tewake/2/x.lock")
	if repo.ClearLocks("../..", "") == nil {
		t.Error("a run's name left its folder")
	}
}

func TestReachableDespiteAWrongClock(t *testing.T) {
	user, ctx := gittest.New(t), t.Context()
	base, landed := user.Commit("base", nil), user.Commit("landed", nil)
	head := user.Sh(`for i in 1 2 3 4 5 6 7 8 9; do
		GIT_COMMITTER_DATE="2001-01-0$i 00:00" git commit -q --allow-empty -m old
	done; git rev-parse HEAD`)
	repo := user.Open()
	aside := must(repo.Commit(ctx, must(repo.Tree(ctx, base)), "aside", base))
	got := must(repo.Reachable(ctx, head, []string{landed, aside, strings.Repeat("1", 40), head}))
	equal(t, "reachable", got, map[string]bool{landed: true, head: true})
	equal(t, "ancestor", must(repo.IsAncestor(ctx, base, aside)), true)
	equal(t, "descendant", must(repo.IsAncestor(ctx, aside, base)), false)
}
