package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/git/gittest"
)

func TestCheckoutUndoesAnything(t *testing.T) {
	for name, script := range map[string]string{
		"edits":                 "echo x >main.go; rm src/a; echo x >new; mkdir empty",
		"same size and second":  "printf niam >main.go",
		"commit and stash":      "echo x >main.go; git commit -qam x; echo y >main.go; git stash -q; git remote add origin .",
		"damaged .git":          "cd .git; echo x >config; rm -r objects HEAD; ln -s ../src objects; mkdir HEAD; touch index.lock",
		"no .git":               "rm -rf .git",
		"nested repositories":   "git init -q new; git init -q src",
		"its own ignore rules":  "mkdir new; echo hidden >new/.gitignore; touch new/hidden; echo x >.gitignore; touch x",
		"folder behind a link":  "mv src moved; ln -s moved src",
		"file for folder":       "rm -r src main.go; touch src; mkdir main.go; touch main.go/x",
		"read-only folders":     "mkdir -p ro/in; touch ro/in/x; echo x >src/a; chmod -R a-w ro src .git .",
		"stale lock":            "touch ../index.lock; echo x >main.go",
		"invalid private index": "echo junk >../index; echo x >main.go; touch new",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.agent("echo kept >build.log; " + script)
			f.checkout(f.base)
			want := project()
			want["build.log"] = "kept\n"
			equal(t, "files", f.inside.OnDisk(), want)
			equal(t, "the agent's git", f.inside.Sh("git rev-parse HEAD; git status --porcelain; git show-ref; git remote"),
				f.base+"\n"+f.base+" refs/heads/main")
		})
	}
}

func TestCheckoutRebuildsADeletedWorkspace(t *testing.T) {
	for _, script := range []string{`rm -rf "$PWD"`, `rm -rf "$(dirname "$PWD")"`, `cd ..; rm -rf work; touch work`} {
		f := newFixture(t)
		ok(t, f.SetSetupStamp("done"))
		f.inside.Sh(script)
		equal(t, "holds", f.Holds(f.base), false)
		f.checkout(f.base)
		equal(t, "files", f.inside.OnDisk(), project())
		equal(t, "stamp", f.SetupStamp(), "")
	}
}

func TestCheckoutOfAnUnknownCommitKeepsTheWorkspace(t *testing.T) {
	f := newFixture(t)
	if f.Checkout(t.Context(), strings.Repeat("1", 40)) == nil {
		t.Fatal("no error")
	}
	equal(t, "holds", f.Holds(f.base), true)
}

func TestCheckoutKeepsUnchangedFiles(t *testing.T) {
	f := newFixture(t)
	stat := func() os.FileInfo { return must(os.Stat(filepath.Join(f.Dir, "src/a"))) }
	before := stat()
	f.checkout(f.user.Commit("next", files{"main.go": "next"}))
	equal(t, "time", stat().ModTime(), before.ModTime())
	equal(t, "main.go", f.inside.OnDisk()["main.go"], "next")
	equal(t, "holds the old commit", f.Holds(f.base), false)
}

func TestCheckoutAfterTheUserCollectedItsCommit(t *testing.T) {
	f := newFixture(t)
	f.agent("echo unpinned >src/a")
	f.snapshot()
	f.user.Git("gc", "--quiet", "--prune=now")
	f.checkout(f.base)
	equal(t, "files", f.inside.OnDisk(), project())
}

func TestLinksNeverLeadOutOfTheWorkspace(t *testing.T) {
	f := newFixture(t)
	f.user.Write(files{"deep/.git/HEAD": "nested"})
	before := f.user.OnDisk()
	f.agent("rm -rf src .git; ln -s '" + f.user.Dir + "' src; ln -s src/.git .git")
	equal(t, "changes", f.changes(), []string{"A src", "D src/a", "D src/deep/b"})
	f.checkout(f.base)
	equal(t, "workspace", f.inside.OnDisk(), project())
	equal(t, "the user's files", f.user.OnDisk(), before)
	equal(t, "the user's HEAD", f.user.Git("symbolic-ref", "HEAD"), "refs/heads/main")
}

func TestKindsOfRepository(t *testing.T) {
	configured := func(script string) func(*testing.T) *gittest.Folder {
		return func(t *testing.T) *gittest.Folder {
			user := gittest.New(t)
			user.Commit("first", nil)
			user.Commit("base", project())
			return gittest.At(t, filepath.Join(user.Dir, user.Sh(script)))
		}
	}
	for name, open := range map[string]func(*testing.T) *gittest.Folder{
		"shallow": configured(`git clone -q --depth 1 "file://$PWD" clone; echo clone`),
		"partial": configured(`git config uploadpack.allowFilter true
			git clone -q --no-checkout --filter=blob:none "file://$PWD" clone; echo clone`),
		"linked to bare":    configured(`git clone -q --bare . bare; git -C bare worktree add -q ../linked; echo linked`),
		"sparse":            configured("git sparse-checkout set --sparse-index nothing"),
		"sparse, old style": configured("mkdir .git/info; echo /main.go >.git/info/sparse-checkout; git config core.sparseCheckout true"),
		"tuned":             configured("git config core.ignoreStat true; git config core.splitIndex true; git config feature.manyFiles true"),
		"no identity":       configured("git config --remove-section user"),
		"autocrlf":          configured("git config core.autocrlf true; git config core.safecrlf true"),
		"filter": configured(`git config filter.x.smudge 'tr a-z A-Z'; git config filter.x.clean 'tr A-Z a-z'
			mkdir .git/info; echo 'main.go filter=x' >.git/info/attributes`),
		"hooks": configured(`mkdir .git/hooks; cd .git/hooks
			for h in post-index-change pre-commit; do printf '#!/bin/sh\ntouch ran; exit 1\n' >$h; chmod +x $h; done`),
		"sha256": func(t *testing.T) *gittest.Folder {
			user := gittest.New(t, "--object-format=sha256")
			user.Commit("base", project())
			return user
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := fixtureOf(t, open(t))
			equal(t, "files", len(f.inside.OnDisk()), len(project()))
			equal(t, "status", f.inside.Git("status", "--porcelain"), "")
			equal(t, "untouched", f.changes(), nil)
			f.agent("git log -p; echo x >src/a; git diff; git commit -qam mine")
			equal(t, "changes", f.changes(), []string{"M src/a"})
			f.user.Git("fsck", "--no-progress")
		})
	}
}

func TestEnvHidesARepositoryAbove(t *testing.T) {
	f := newFixture(t)
	gittest.At(t, f.poolDir).Git("init", "--quiet")
	f.agent("rm -rf .git")
	equal(t, "found", f.inside.Sh("env '"+strings.Join(f.Env(), "' '")+"' git rev-parse --git-dir || echo none"), "none")
}

func TestProcessCounts(t *testing.T) {
	f := newFixture(t)
	count := func(what string, want []string, do func()) {
		t.Helper()
		equal(t, what, gittest.Processes(t, do), want)
	}
	idleTurn := func() { f.Touch(); f.checkout(f.snapshot().Commit) }
	count("a checkout of the same commit", nil, func() { f.checkout(f.base) })
	count("an idle turn", []string{"ls-files"}, idleTurn)

	f.agent("echo x >new; git add new; git commit -qm mine")
	var commit string
	count("a turn that writes", []string{"ls-files", "add", "write-tree", "commit-tree", "diff-tree"}, func() { commit = f.snapshot().Commit })
	count("a checkout of its commit", nil, func() { f.checkout(commit) })
	equal(t, "the agent's git", f.inside.Sh("git rev-parse HEAD; git status --porcelain"), commit)
}
