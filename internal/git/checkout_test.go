package git_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/git/gittest"
)

// gitState is what of the user's git directory must never change.
func gitState(user *gittest.Folder) string {
	index, _ := os.ReadFile(filepath.Join(user.Dir, ".git/index"))
	return string(index) + user.Sh("cat .git/HEAD .git/config; git for-each-ref")
}

func TestUncommittedRunsNothingOfTheRepositorys(t *testing.T) {
	user := gittest.New(t)
	user.Commit("first", files{".gitignore": "ignored", ".gitattributes": "* filter=a=b", "edited": "0", "gone": "0", "same": "0"})
	user.Write(files{"edited": "1", "new/名 前": "", "ignored": ""})
	user.Sh(`rm gone; touch -t 200101010000 same
		git config core.fsmonitor 'touch .git/ran; false'
		git config filter.a=b.clean 'touch .git/ran; cat'
		git config filter.a=b.required true`)
	before := gitState(user)

	equal(t, "paths", must(user.Open().Uncommitted(t.Context())), []string{"edited", "gone", "new/名 前"})
	equal(t, "what ran", user.Sh("find .git -name ran"), "")
	equal(t, "git directory", gitState(user), before)
}

func TestSnapshotCheckout(t *testing.T) {
	user, ctx := gittest.New(t), t.Context()
	head := user.Commit("first", files{".gitignore": "ignored", "edited": "0", "gone": "0", "in/a": "0", "out/a": "0"})
	user.Git("sparse-checkout", "set", "in")
	repo := user.Open()
	equal(t, "when clean", must(repo.SnapshotCheckout(ctx, head)), head)

	user.Write(files{"edited": "1", "new/a": "", "ignored": ""})
	user.Sh("rm gone; git init -q nested; touch nested/a")
	before := gitState(user)
	commit := must(repo.SnapshotCheckout(ctx, head))
	equal(t, "changes", must(repo.Changes(ctx, head, commit)), []git.Change{
		{Path: "edited", Status: git.Modified}, {Path: "gone", Status: git.Deleted}, {Path: "new/a", Status: git.Added},
	})
	equal(t, "git directory", gitState(user), before)
}

func TestSnapshotCheckoutBeforeTheFirstCommit(t *testing.T) {
	user, ctx := gittest.New(t), t.Context()
	user.Write(files{"a": "0"})
	repo := user.Open()
	commit := must(repo.SnapshotCheckout(ctx, must(repo.EmptyRoot(ctx))))
	equal(t, "files", user.Git("ls-tree", "--name-only", commit), "a")
}
