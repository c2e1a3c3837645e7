package git_test

import (
	"maps"
	"testing"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/git/gittest"
)

// poem is long enough for edits at its two ends to merge.
func poem(first, last string) string { return first + "\n2\n3\n4\n5\n6\n7\n" + last + "\n" }

// finishedRun returns a checkout on main, at base, and a run's branch at tip.
func finishedRun(t *testing.T) (user *gittest.Folder, base, tip string) {
	user = gittest.New(t)
	base = user.Commit("base", files{".gitignore": "*.log", "src/poem": poem("1", "8"), "gone": "0", "other": "0", "swap/a": "a"})
	user.Sh("git switch -qc run; rm -r gone swap; mkdir new; echo run >new/out.log; git add -f new/out.log")
	tip = user.Commit("work", files{"src/poem": poem("run", "8"), "added": "run", "swap": "file"})
	user.Git("switch", "-q", "main")
	return user, base, tip
}

// applyTwice applies a run, and shows that once more changes nothing.
func applyTwice(t *testing.T, user *gittest.Folder, base, tip string, want files) git.Applied {
	t.Helper()
	before, repo := gitState(user), user.Open()
	applied := must(repo.Apply(t.Context(), base, tip))
	equal(t, "conflicts", applied.Conflicts, nil)
	equal(t, "files", user.OnDisk(), want)
	equal(t, "the second time", must(repo.Apply(t.Context(), base, tip)), git.Applied{})
	equal(t, "files after it", user.OnDisk(), want)
	equal(t, "git directory", gitState(user), before)
	return applied
}

func TestApply(t *testing.T) {
	const editLast = "printf '1\\n2\\n3\\n4\\n5\\n6\\n7\\nuser\\n' >src/poem; "
	both := files{"src/poem": poem("run", "user")}
	for name, tc := range map[string]struct {
		script string
		differ files // from the run's files; "" for a file that is absent
	}{
		"clean":                  {},
		"uncommitted edit":       {editLast, both},
		"staged edit and stash":  {"echo 1 >other; git stash -q; " + editLast + "git add src", both},
		"head moved on":          {editLast + "git commit -qam user", both},
		"assume-unchanged edit":  {"git update-index --assume-unchanged src/poem; " + editLast, both},
		"skip-worktree edit":     {"git update-index --skip-worktree src/poem; " + editLast, both},
		"renamed by the user":    {"git mv src/poem src/ode; git commit -qm mv", files{"src/poem": "", "src/ode": poem("run", "8")}},
		"the same file is there": {"printf run >added; printf mine >mine", files{"mine": "mine"}},
		"outside a sparse cone":  {"git sparse-checkout set swap", nil},
		"index is locked":        {"touch .git/index.lock", nil},
	} {
		t.Run(name, func(t *testing.T) {
			user, base, tip := finishedRun(t)
			user.Sh(tc.script)
			want := files{".gitignore": "*.log", "src/poem": poem("run", "8"), "other": "0", "added": "run", "swap": "file", "new/out.log": "run\n"}
			maps.Copy(want, tc.differ)
			maps.DeleteFunc(want, func(_, content string) bool { return content == "" })
			applied := applyTwice(t, user, base, tip, want)
			if tc.script == "" {
				equal(t, "changed", applied.Changed, must(user.Open().Changes(t.Context(), base, tip)))
			}
		})
	}
}

func TestApplyChangesNothingOnAConflict(t *testing.T) {
	for name, tc := range map[string]struct{ script, path string }{
		"same lines":                  {"echo user >src/poem", "src/poem"},
		"edited what the run deleted": {"echo user >gone", "gone"},
		"untracked file":              {"echo user >added", "added"},
		"ignored file":                {"mkdir new; echo user >new/out.log", "new/out.log"},
		"ignored file in a folder":    {"echo user >swap/keep.log", "swap/keep.log"},
		"file in a folder's place":    {"echo user >new", "new"},
		"tracked file in its place":   {"echo user >new; git add new", "new"},
		"link in a folder's place":    {"ln -s src new", "new"},
	} {
		t.Run(name, func(t *testing.T) {
			user, base, tip := finishedRun(t)
			user.Sh(tc.script)
			before := user.OnDisk()
			equal(t, "outcome", must(user.Open().Apply(t.Context(), base, tip)), git.Applied{Conflicts: []string{tc.path}})
			equal(t, "files", user.OnDisk(), before)
		})
	}
}

func TestApplyFromASyntheticRoot(t *testing.T) {
	for name, script := range map[string]string{"unborn": "", "unrelated": "git add mine; git commit -qm first"} {
		t.Run(name, func(t *testing.T) {
			user := gittest.New(t)
			repo := user.Open()
			base := must(repo.EmptyRoot(t.Context()))
			user.Write(files{"a": "run"})
			tip := must(repo.SnapshotCheckout(t.Context(), base))
			user.Sh("rm a; printf 0 >mine; " + script)
			applyTwice(t, user, base, tip, files{"a": "run", "mine": "0"})
		})
	}
}

func TestApplyAfterTheUserMergedIntoTheRun(t *testing.T) {
	user := gittest.New(t)
	head := user.Commit("first", files{"shared": "0", "draft": "0"})
	user.Write(files{"draft": "dirty"})
	base := must(user.Open().SnapshotCheckout(t.Context(), head))
	user.Git("stash", "-q")
	user.Commit("user", files{"shared": "1"})
	user.Sh("git switch -qc run " + base + "; git merge -q --no-edit main")
	tip := user.Commit("work", files{"added": "run"})
	user.Git("switch", "-q", "main")
	user.Commit("user again", files{"shared": "2"})
	user.Write(files{"draft": "dirtier"})

	applyTwice(t, user, base, tip, files{"shared": "2", "draft": "dirtier", "added": "run"})
}
