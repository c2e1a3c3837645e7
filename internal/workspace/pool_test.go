package workspace_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tewake/tewake/internal/git/gittest"
	"github.com/tewake/tewake/internal/workspace"
)

func TestDir(t *testing.T) {
	user, cache := gittest.New(t), gittest.At(t, gittest.TempDir(t))
	user.Commit("base", nil)
	user.Git("worktree", "add", "--quiet", "linked")
	cache.Sh("mkdir real; ln -s real link")
	t.Setenv("XDG_CACHE_HOME", filepath.Join(cache.Dir, "link", "absent"))

	state := t.TempDir()
	dir := must(workspace.Dir(user.Open(), state, "id"))
	equal(t, "parent", filepath.Dir(dir), filepath.Join(cache.Dir, "real/absent/tewake"))
	equal(t, "from a linked worktree", must(workspace.Dir(gittest.At(t, filepath.Join(user.Dir, "linked")).Open(), state, "id")), dir)
	if must(workspace.Dir(user.Open(), t.TempDir(), "other")) == dir {
		t.Error("the id makes no difference")
	}
}

func TestReleaseForgetsThatItWasClean(t *testing.T) {
	f := newFixture(t)
	ok(t, f.pool.Release("run", "task"))
	f.inside.Sh("echo another process >main.go")
	if must(f.pool.Lease("run", "task", workspace.Agent)) != f.Workspace {
		t.Fatal("one name, two values")
	}
	f.checkout(f.base)
	equal(t, "files", f.inside.OnDisk(), project())
}

func TestListAndRemove(t *testing.T) {
	f := newFixture(t)
	must(f.pool.Lease("run", "not yet on disk", workspace.Check))
	f.agent("mkdir -p ro/in; chmod -R a-w ro")
	equal(t, "listed", must(f.pool.List()), []string{"agent-1"})
	for _, name := range []string{"", ".", "..", "agent-1/work"} {
		if f.pool.Remove(name) == nil {
			t.Errorf("removed %q", name)
		}
	}
	ok(t, f.pool.Remove("agent-1"))
	equal(t, "left", must(f.pool.List()), nil)
}

func TestSetupStamp(t *testing.T) {
	f := newFixture(t)
	f.agent("mkdir node_modules; touch node_modules/x")
	ok(t, f.SetSetupStamp("a\x00b"))
	f.restart()
	f.checkout(f.base)
	equal(t, "in a new process", f.SetupStamp(), "a\x00b")
	f.agent("git clean -qfdx")
	equal(t, "once its work is gone", f.SetupStamp(), "")
}

func TestResetFolders(t *testing.T) {
	f := newFixture(t)
	ok(t, f.ResetFolders())
	f.agent("touch ../inputs/old; rmdir ../scratch; ln -s work ../scratch")
	ok(t, f.ResetFolders())
	equal(t, "entries", len(must(os.ReadDir(f.Inputs)))+len(must(os.ReadDir(f.Scratch))), 0)
	equal(t, "files", f.inside.OnDisk(), project())
}
