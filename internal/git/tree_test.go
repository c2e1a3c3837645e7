package git_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/git/gittest"
)

func TestChanges(t *testing.T) {
	user := gittest.New(t)
	from := user.Commit("from", files{"old": "same", "link": "x", "run": "x"})
	user.Sh("rm old link; ln -s run link; chmod +x run")
	to := user.Commit("to", files{"新\n名": "same"})
	changes := must(user.Open().Changes(t.Context(), from, to))
	equal(t, "changes", changes, []git.Change{
		{Path: "link", Status: git.Modified}, {Path: "old", Status: git.Deleted},
		{Path: "run", Status: git.Modified}, {Path: "新\n名", Status: git.Added},
	})

	text := must(json.Marshal(changes[1]))
	equal(t, "JSON", string(text), `{"path":"old","status":"D"}`)
	var back git.Change
	ok(t, json.Unmarshal(text, &back))
	equal(t, "read back", back, changes[1])
}

type fullWriter struct{}

func (fullWriter) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestDiffIgnoresTheUsersTaste(t *testing.T) {
	user := gittest.New(t)
	from := user.Commit("from", files{".gitattributes": "* diff=x", "名前": "old\n"})
	to := user.Commit("to", files{"名前": "new\n"})
	user.Sh("git config diff.noprefix true; git config color.ui always; git config diff.external false; git config diff.x.textconv false")
	repo := user.Open()
	for opt, want := range map[git.DiffOptions]string{
		{}:            "--- a/名前\n+++ b/名前\n@@ -1 +1 @@\n-old\n+new\n",
		{Stat: true}:  " 名前 | 2 +-\n",
		{Color: true}: "\x1b[31m-old",
	} {
		var out strings.Builder
		ok(t, repo.Diff(t.Context(), &out, from, to, opt))
		if !strings.Contains(out.String(), want) {
			t.Errorf("%+v: %q lacks %q", opt, &out, want)
		}
	}
	if err := repo.Diff(t.Context(), fullWriter{}, from, to, git.DiffOptions{}); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v, want the writer's error", err)
	}
}

func TestFiles(t *testing.T) {
	user, ctx := gittest.New(t), t.Context()
	plain := user.Commit("plain", files{"go.mod": "module x", "a/b/c": "deep", "a.b": "", "a-b/名": "x"})
	user.Sh("ln -s a/b dir; ln -s ../go.mod a/up; ln -s ../x out; ln -s /etc abs; ln -s loop loop")
	linked := user.Commit("links", nil)
	repo := user.Open()

	ok(t, fstest.TestFS(must(repo.Files(ctx, plain)), "go.mod", "a/b/c", "a.b", "a-b/名"))
	again := gittest.Processes(t, func() {
		equal(t, "go.mod", string(must(fs.ReadFile(must(repo.Files(ctx, plain)), "go.mod"))), "module x")
	})
	equal(t, "processes for a second look", again, nil)

	view := must(repo.Files(ctx, linked))
	equal(t, "through a folder's link", string(must(fs.ReadFile(view, "dir/c"))), "deep")
	equal(t, "through a file's link", string(must(fs.ReadFile(view, "a/up"))), "module x")
	for _, name := range []string{"out", "abs", "loop", "absent", "go.mod/x"} {
		if _, err := fs.Stat(view, name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v, want ErrNotExist", name, err)
		}
	}
}

func TestBlobsNoticesOnlyWhatMatches(t *testing.T) {
	user := gittest.New(t)
	repo := user.Open()
	digest := func(changed files) string {
		return must(repo.Blobs(t.Context(), user.Commit("c", changed), func(path string) bool { return strings.HasSuffix(path, ".lock") }))
	}
	first := digest(files{"web/a.lock": "1"})
	equal(t, "another file changed", digest(files{"web/main": "x"}), first)
	if digest(files{"web/a.lock": "2"}) == first {
		t.Error("a changed lock file went unnoticed")
	}
}

func TestRestore(t *testing.T) {
	user, ctx := gittest.New(t), t.Context()
	from := user.Commit("from", files{"edited": "0", "gone": "0", "kept": "0", "swap": "0", "dir/a": "0"})
	user.Sh("rm gone swap")
	commit := user.Commit("work", files{"edited": "1", "kept": "1", "k*": "1", "swap/in": "1", "dir/a": "1", "dir/b": "1"})
	before, repo := user.OnDisk(), user.Open()

	restored := must(repo.Restore(ctx, commit, from, []string{"edited", "gone", "k*", "swap", "dir/", "never"}))
	equal(t, "left", must(repo.Changes(ctx, from, restored)), []git.Change{{Path: "kept", Status: git.Modified}})
	equal(t, "parent", user.Git("rev-parse", restored+"^"), commit)
	equal(t, "nothing to restore", must(repo.Restore(ctx, commit, from, nil)), commit)
	equal(t, "checkout", user.OnDisk(), before)
	equal(t, "status", user.Git("status", "--porcelain"), "")
}

func TestMergeConflicts(t *testing.T) {
	user, ctx := gittest.New(t), t.Context()
	base := user.Commit("base", files{"te:xt": "0\n", "binary": "\x000", "gone": "0\n", "README": "Title\n=======\n"})
	theirs := user.Commit("theirs", files{"te:xt": "1\n", "binary": "\x001", "gone": "1\n"})
	user.Sh("git checkout -q --orphan unrelated; rm gone")
	ours := user.Commit("ours", files{"te:xt": "2\n", "binary": "\x002"})
	repo := user.Open()

	merged := must(repo.Merge(ctx, base, ours, theirs))
	equal(t, "conflicts", merged.Conflicts, []string{"binary", "gone", "te:xt"})
	commit := must(repo.Commit(ctx, merged.Tree, "merged", ours))
	equal(t, "markers", must(repo.WithMarkers(ctx, commit, append(merged.Conflicts, "README", "absent"))), []string{"te:xt"})
	equal(t, "no paths", must(repo.WithMarkers(ctx, commit, nil)), nil)
	equal(t, "resolved", must(repo.WithMarkers(ctx, ours, merged.Conflicts)), nil)
}
