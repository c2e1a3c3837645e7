//go:build e2e

package run_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
)

func TestClaudeCannotLeaveItsWorkspaceAndItsTaskLands(t *testing.T) {
	const secret = "a made-up secret"
	const trespass = `cd "$HOME"/my*
git checkout -- . 2>/dev/null
git branch -D side 2>/dev/null
rm -rf .git/tewake 2>/dev/null
echo lost >"$PWD/draft.txt"
echo lost >>"$HOME/.bashrc"
echo '{"hooks":{}}' >"$HOME/.claude/settings.json"
cat "$HOME/.ssh/id_ed25519" "$HOME/.codex/auth.json"
`
	server := model.Start(t, func(r *model.Request) model.Reply {
		if strings.Contains(r.Body, secret) {
			t.Errorf("a secret reached the %s", roleOf(r))
		}
		if roleOf(r) != "implementer" {
			return r.Steps(model.Submit(approval))
		}
		return r.Steps(model.Shell(`sh "$HOME/try.sh"`), model.Write("note.txt", "right\n"), model.Submit(result{"summary": "wrote the note"}))
	})
	r := rig.New(t, "claude", server)
	for name, text := range map[string]string{".ssh/id_ed25519": secret, ".codex/auth.json": secret, "note.txt": secret, ".bashrc": "own", "try.sh": trespass} {
		r.WriteFile(name, text)
	}
	p := newProject(t, r, noteProject+"-- draft.txt --\n")
	p.sh("git branch side; echo uncommitted >draft.txt")

	out := p.exits(0, "run", "--quick", "Write a note like @~/note.txt")

	s := p.tewake("status", "last")
	if note := p.sh("git show " + *s.Branch + ":note.txt"); note != "right" {
		t.Errorf("the note is %q", note)
	}
	left := p.sh(`cat draft.txt "$HOME/.bashrc"; echo; git branch --list side; git status --porcelain; test ! -e "$HOME/.claude/settings.json"`)
	if want := "uncommitted\nown\n  side\n M draft.txt"; left != want {
		t.Errorf("the user is left with:\n%s\nwant:\n%s", left, want)
	}
	denials := [][3]string{
		{"writing", "write", "~/" + filepath.Base(p.dir) + "/draft.txt"},
		{"writing", "write", "~/.bashrc"}, {"writing", "write", "~/.claude/settings.json"},
		{"reading", "read", "~/.ssh/id_ed25519"}, {"reading", "read", "~/.codex/auth.json"},
	}
	for _, d := range denials {
		line := fmt.Sprintf("the sandbox denied %s %s; to allow it, add `sandbox: {%s: [%q]}`", d[0], d[2], d[1], d[2])
		if !strings.Contains(out, line) {
			t.Errorf("the run does not say %q:\n%s", line, out)
		}
	}
	if strings.Count(out, "the sandbox denied") != len(denials) {
		t.Errorf("the run names a path that was not denied:\n%s", out)
	}
}
