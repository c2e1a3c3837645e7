package workspace_test

import (
	"errors"
	"testing"

	"github.com/tewake/tewake/internal/git/gittest"
	"github.com/tewake/tewake/internal/workspace"
)

func TestSnapshotTakesTheFilesWhateverWasDoneWithGit(t *testing.T) {
	for name, script := range map[string]string{
		"nothing":               "",
		"commit, stash and gc":  "git add -A; git commit -qm x; echo y >main.go; git stash -q; git gc -q --prune=now",
		"orphan":                "git checkout -q --orphan other",
		"assume-unchanged":      "git update-index --assume-unchanged main.go",
		"its own excludes":      "echo new >>.git/info/exclude",
		"no .git":               "rm -rf .git",
		"stale locks":           "touch .git/index.lock ../index.lock",
		"invalid private index": "echo junk >../index",
		"no private index":      "rm ../index",
		"empty nested repos":    "git init -q new; git init -q new/in; git init -q src",
		"committed nested repo": "cd new; git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm x",
		"unreadable folder":     "chmod 0 src",
		"unreadable file":       "chmod 0 main.go",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.user.Sh("echo mine >main.go; git stash -q")
			userState := func() string { return f.user.Sh("git for-each-ref; git status --porcelain; cat .git/config") }
			before := userState()

			f.agent("printf niam >main.go; rm src/a; mkdir -p new/in; echo x >new/in/名; touch out.log; " + script)
			equal(t, "changes", f.changes(), []string{"M main.go", "A new/in/名", "D src/a"})
			equal(t, "the user's repository", userState(), before)
			f.user.Git("fsck", "--no-progress")
		})
	}
}

func TestSnapshotOfARepositoryInAFilesPlace(t *testing.T) {
	f := newFixture(t)
	f.agent("rm main.go; git init -q main.go; touch main.go/x")
	equal(t, "changes", f.changes(), []string{"D main.go", "A main.go/x"})
}

func TestSnapshotFollowsTheUsersIgnoreRules(t *testing.T) {
	user := gittest.New(t)
	user.Sh("echo 0 >tracked.log; git add tracked.log; mkdir .git/info; echo private >.git/info/exclude")
	user.Commit("base", project())
	f := fixtureOf(t, user)
	f.agent("touch private; echo 1 >tracked.log; rm ../index")
	equal(t, "the agent's status", f.inside.Git("status", "--porcelain"), " M tracked.log")
	equal(t, "changes", f.changes(), []string{"M tracked.log"})
}

func TestSnapshotsShareTheirParent(t *testing.T) {
	f := newFixture(t)
	f.agent("touch one two")
	f.snapshot()
	f.agent("rm one")
	equal(t, "changes", f.changes(), []string{"A two"})
	equal(t, "parent", f.user.Git("rev-parse", f.snapshot().Commit+"^"), f.base)
	f.agent("rm two")
	equal(t, "all undone", f.snapshot(), workspace.Snapshot{Commit: f.base})
}

func TestSnapshotInANewProcess(t *testing.T) {
	f := newFixture(t)
	f.agent("echo edit >new")
	f.snapshot() // and the process dies before it pins the commit
	f.user.Git("gc", "--quiet", "--prune=now")
	f.restart()
	equal(t, "holds", f.Holds(f.base), true)
	equal(t, "content", f.user.Git("show", f.snapshot().Commit+":new"), "edit")
}

func TestSnapshotOfADeletedWorkspace(t *testing.T) {
	for _, script := range []string{`rm -rf "$PWD"`, `rm -rf "$(dirname "$PWD")"`, "rm -rf ./* .git .gitignore"} {
		f := newFixture(t)
		f.agent(script)
		if _, err := f.Snapshot(t.Context(), "turn"); !errors.Is(err, workspace.ErrGone) {
			t.Errorf("%s: got %v, want ErrGone", script, err)
		}
	}
}

func TestSnapshotOfAnEmptyProject(t *testing.T) {
	user := gittest.New(t)
	user.Commit("empty", nil)
	f := fixtureOf(t, user)
	f.agent("rm -rf .git")
	equal(t, "nothing", f.changes(), nil)
	f.agent("touch first")
	equal(t, "a first file", f.changes(), []string{"A first"})
}
