package workspace_test

import (
	"errors"
	"os"
	"testing"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git/gittest"
	"github.com/tewake/tewake/internal/workspace"
)

func TestCopiesNeverEnterASnapshot(t *testing.T) {
	f := newFixture(t)
	f.user.Write(files{".env": "secret", "conf/a*.local": "a", "keys/in/k": "k", "x.log": "ignored", "main.go": "uncommitted"})
	patterns := []string{".env", "**/*.local", "keys/", "x.log", "main.go", "absent", "**/HEAD"}

	digest := must(f.Copy(patterns))
	equal(t, "copied", f.Copied(), []string{".env", "conf/a*.local", "keys/in/k", "x.log"})
	equal(t, "content", f.inside.Sh("cat .env main.go"), "secretmain")
	equal(t, "an idle turn", f.changes(), nil)

	f.agent("echo more >>.env; touch conf/ab.local; git add -Af; git commit -qm all")
	f.restart()
	equal(t, "changes", f.changes(), []string{"A conf/ab.local"})

	repo := f.user.Open()
	equal(t, "digest without a workspace", must(workspace.CopyDigest(repo, patterns)), digest)
	f.user.Write(files{".env": "rotated"})
	if must(workspace.CopyDigest(repo, patterns)) == digest {
		t.Error("a changed file went unnoticed")
	}
}

func TestCheckoutRemovesCopies(t *testing.T) {
	f := newFixture(t)
	f.user.Write(files{".env": "secret", "x.log": "ignored"})
	must(f.Copy([]string{".env", "x.log"}))
	f.checkout(f.base)
	equal(t, "files", f.inside.OnDisk(), project())
}

func TestCopyFollowsNoLink(t *testing.T) {
	f, outside := newFixture(t), gittest.At(t, t.TempDir())
	outside.Write(files{"target": "outside"})
	f.user.Write(files{".env": "secret", "conf/.env": "secret"})
	f.agent("ln -s '" + outside.Dir + "' conf; ln -s conf/target .env")

	must(f.Copy([]string{".env", "conf/.env"}))
	equal(t, "outside", outside.OnDisk(), files{"target": "outside"})
	equal(t, "inside", f.inside.OnDisk()[".env"], "secret")
}

func TestCopyRefusesPathsOutsideTheProject(t *testing.T) {
	f := newFixture(t)
	for _, pattern := range []string{"../x", os.DevNull, "[unclosed"} {
		if _, err := f.Copy([]string{pattern}); !errors.As(err, new(*fault.Input)) {
			t.Errorf("%s: got %v, want a fault", pattern, err)
		}
	}
}

func TestUnmatchedSparesTrackedFiles(t *testing.T) {
	f := newFixture(t)
	f.user.Write(files{".env": "secret"})
	equal(t, "unmatched", must(workspace.Unmatched(f.user.Open(), []string{".env", ".evn", "main.go", "**/*.key"})), []string{".evn", "**/*.key"})
}

func TestCopyAgentFiles(t *testing.T) {
	f := newFixture(t)
	f.user.Write(files{
		"AGENTS.md": "own", ".claude/settings.local.json": "{}", "elsewhere/SKILL.md": "linked", "GEMINI.md": "tracked since",
		"elsewhere/node_modules/x": "", ".claude/worktrees/a/CLAUDE.md": "", ".codex/auth.json": "",
	})
	f.user.Sh("git add GEMINI.md; ln -s AGENTS.md CLAUDE.md; mkdir .claude/skills; ln -s ../../elsewhere .claude/skills/s; ln -s . .claude/skills/loop")

	if err := f.CopyAgentFiles(t.Context()); err != nil {
		t.Fatal(err)
	}

	equal(t, "copied", f.Copied(), []string{".claude/settings.local.json", ".claude/skills/s/SKILL.md", "AGENTS.md", "CLAUDE.md"})
	equal(t, "through a link", f.inside.OnDisk()["CLAUDE.md"], "own")
	equal(t, "an idle turn", f.changes(), nil)
}
