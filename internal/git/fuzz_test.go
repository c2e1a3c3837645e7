package git_test

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/git/gittest"
)

// What the real git is given must be read back from its output unchanged.
func FuzzOutput(f *testing.F) {
	f.Add(" a\t\"b\"\n日本 -> :c", "one\ntwo\t= \"3\" #")
	f.Fuzz(func(t *testing.T, name, value string) {
		name = "f" + name
		if len(name) > 200 || strings.ContainsAny(name, "/\\") || strings.Contains(name+value, "\x00") || !utf8.ValidString(name+value) {
			t.Skip()
		}
		folder := gittest.New(t)
		subject := "s" + strings.Join(strings.Fields(value), " ")
		base := folder.Commit("base", gittest.Files{"base": ""})
		head := folder.Commit(subject, gittest.Files{name: value})
		folder.Git("config", "--", "remote.origin.url", value)
		repo, ctx := folder.Open(), t.Context()

		if got, err := repo.Changes(ctx, base, head); err != nil || !slices.Equal(got, []git.Change{{Path: name, Status: git.Added}}) {
			t.Errorf("adding %q changes %v: %v", name, got, err)
		}
		if layout, err := repo.Layout(ctx, head); err != nil || !layout.Has(name) {
			t.Errorf("the tree lacks %q: %v", name, err)
		}
		if got, err := repo.Log(ctx, git.Span{Tip: head, Not: []string{base}}, 9); err != nil || !slices.Equal(got, []git.Entry{{Commit: head, Subject: subject}}) {
			t.Errorf("the log of %q is %q: %v", subject, got, err)
		}
		if got, err := repo.Address(ctx, "origin"); err != nil || got != value {
			t.Errorf("the setting %q is read as %q: %v", value, got, err)
		}
	})
}

// So must the names of a remote's branches.
func FuzzRemoteListing(f *testing.F) {
	f.Add("機能/refs/heads/HEAD\u00a0")
	f.Fuzz(func(t *testing.T, branch string) {
		branch = "b" + branch
		if len(branch) > 200 || exec.Command("git", "check-ref-format", "refs/heads/"+branch).Run() != nil {
			t.Skip()
		}
		remote := gittest.New(t, "--initial-branch", branch)
		head := remote.Commit("first", gittest.Files{"a": ""})
		got, err := gittest.New(t).Open().ListRemote(t.Context(), remote.Dir)
		if err != nil || got.Default != branch || !maps.Equal(got.Branches, map[string]string{branch: head}) {
			t.Errorf("the branch %q is listed as %q: %v", branch, got, err)
		}
	})
}

// A submodule's clone is found whatever its name, and wherever it lies.
func FuzzSubmoduleName(f *testing.F) {
	f.Add(".path = \"日本\" #", " a.path\t")
	f.Fuzz(func(t *testing.T, name, folder string) {
		name, folder = "n"+name, "f"+folder
		if all := name + folder; len(all) > 200 || strings.ContainsAny(all, "/\\\x00") || strings.Contains(name, "\n") || !utf8.ValidString(all) {
			t.Skip()
		}
		inner, outer := gittest.New(t), gittest.New(t)
		commit := inner.Commit("inner", gittest.Files{"a": ""})
		outer.Git("clone", "--quiet", "--bare", inner.Dir, ".git/modules/"+name)
		outer.Git("config", "--", "submodule."+name+".url", inner.Dir)
		outer.Git("config", "--file", ".gitmodules", "--", "submodule."+name+".path", folder)
		outer.Git("update-index", "--add", "--cacheinfo", "160000,"+commit+","+folder, ".gitmodules")
		outer.Git("commit", "--quiet", "--message", "outer")
		got, err := outer.Open().Submodules(t.Context(), outer.Git("rev-parse", "HEAD"))
		if err != nil || len(got) != 1 || got[0].Path != folder || got[0].Repo == nil {
			t.Errorf("%q in %q is read as %+v: %v", name, folder, got, err)
		}
	})
}
