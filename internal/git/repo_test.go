package git_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/git/gittest"
)

type files = gittest.Files

// must returns value, and panics on err: a call that returns two values cannot
// be given t as well.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func wantFault(t *testing.T, err error, cause string) {
	t.Helper()
	input, isFault := errors.AsType[*fault.Input](err)
	if !isFault || !strings.Contains(input.Message, cause) || input.Hint == "" {
		t.Errorf("got %#v, want a fault about %q with a remedy", err, cause)
	}
}

// fakeGit makes script the only git on PATH.
func fakeGit(t *testing.T, script string) {
	t.Helper()
	dir := t.TempDir()
	ok(t, os.WriteFile(filepath.Join(dir, "git"), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	t.Setenv("PATH", dir)
}

func TestOpenFromASubfolderOfALinkedWorktree(t *testing.T) {
	user := gittest.New(t)
	user.Commit("first", files{"sub/a": "a"})
	linked := gittest.At(t, filepath.Join(gittest.TempDir(t), "作業 tree"))
	user.Git("worktree", "add", "--quiet", "--detach", linked.Dir)
	head := linked.Commit("second", files{"b": "b"})
	t.Setenv("GIT_DIR", "/nowhere")
	t.Setenv("GIT_WORK_TREE", "/nowhere")

	var repo *git.Repo
	started := gittest.Processes(t, func() { repo = must(git.Open(t.Context(), filepath.Join(linked.Dir, "sub"))) })
	equal(t, "processes", started, []string{"rev-parse"})
	equal(t, "root", repo.Root, linked.Dir)
	equal(t, "common dir", repo.CommonDir, filepath.Join(user.Dir, ".git"))
	equal(t, "head", must(repo.Head(t.Context())), head)
	ok(t, repo.RequireVersion(t.Context()))
}

func TestOpenRefusals(t *testing.T) {
	open := func(t *testing.T, dir string) error {
		_, err := git.Open(t.Context(), dir)
		return err
	}
	t.Run("no repository", func(t *testing.T) {
		gittest.Isolate(t)
		dir := gittest.TempDir(t)
		t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
		wantFault(t, open(t, dir), "not in a git repository")
		wantFault(t, open(t, filepath.Join(dir, "absent")), "not a folder")
	})
	t.Run("bare", func(t *testing.T) {
		wantFault(t, open(t, gittest.New(t, "--bare").Dir), "bare repository")
	})
	t.Run("another user's", func(t *testing.T) {
		dir := gittest.New(t).Dir
		t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
		wantFault(t, open(t, dir), "belongs to another user")
	})
	t.Run("no git", func(t *testing.T) {
		t.Setenv("PATH", t.TempDir())
		wantFault(t, open(t, "."), "not installed")
	})
	t.Run("old git", func(t *testing.T) {
		fakeGit(t, `echo "git version 2.37.1 (Apple Git-137.1)"`)
		wantFault(t, open(t, "."), "2.37.1")
	})
}

func TestAFullDiskIsENOSPC(t *testing.T) {
	fakeGit(t, `case "$*" in
		*rev-parse*) printf '/\n/\n/\nsha1\n' ;;
		*update-ref*) echo "fatal: unable to write loose object file: No space left on device" >&2; exit 128 ;;
		*) echo "fatal: bad object" >&2; exit 128 ;;
	esac`)
	repo := must(git.Open(t.Context(), "."))
	if err := repo.Pin(t.Context(), "run", strings.Repeat("a", 40)); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v, want ENOSPC", err)
	}
	if _, err := repo.Head(t.Context()); err == nil || errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v, want another failure", err)
	}
}

func TestAnEndedContextStartsNothing(t *testing.T) {
	user := gittest.New(t)
	head := user.Commit("first", nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := user.Open().MoveBranch(ctx, "b", "", head, "create"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
	equal(t, "branch", user.Git("branch", "--list", "b"), "")
}

func TestTextIsNeverAnOption(t *testing.T) {
	user := gittest.New(t)
	head := user.Commit("first", nil)
	repo, option := user.Open(), "--output="+filepath.Join(user.Dir, "written")
	equal(t, "resolved", must(repo.Resolve(t.Context(), option)), "")
	if err := repo.Diff(t.Context(), &strings.Builder{}, option, head, git.DiffOptions{}); err == nil {
		t.Error("Diff took an option for a commit")
	}
	equal(t, "files", user.OnDisk(), files{})
}
