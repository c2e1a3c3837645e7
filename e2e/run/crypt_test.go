//go:build e2e

package run_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
)

// The agent fails unless its own git shows its change as plain text. The hook changes an
// encrypted file, and the commits are signed with a key that the hook cannot read.
// git-crypt 0.7 shows no diff of a file under 22 bytes, in any repository.
const cryptProject = `
-- tewake.yaml --
agent: script
agents:
  script: {command: [sh, agent.sh]}
checks: {test: grep -q correct-horse-battery-staple-1 old.secret}
roles: {refactorer: {skip: true}, task-manager: {skip: true}}
-- agent.sh --
set -e
case $(cat) in *'"role":"implementer"'*)
	echo correct-horse-battery-staple-2 >>old.secret; echo correct-horse-battery-staple-3 >new.secret; echo correct-horse-battery-staple-4 >new.team
	git diff | grep -qx +correct-horse-battery-staple-2
	[ "$(git status --short | tr -d '\n')" = ' M old.secret?? new.secret?? new.team' ]
	git add new.team; git diff --cached | grep -qx +correct-horse-battery-staple-4
esac
echo '{"result": {"summary": "scripted", "verdict": "approve"}}'
-- pre-commit --
#!/bin/sh -e
if cat ~/.ssh/key; then exit 1; fi
echo correct-horse-battery-staple-5 >new.secret; git add new.secret
`

func TestGitCryptWithASigningKey(t *testing.T) {
	r := rig.New(t, "claude", model.Start(t, func(*model.Request) model.Reply {
		t.Error("a model was asked")
		return model.Reply{}
	}))
	r.Borrow("git-crypt", "ssh-keygen")
	r.WriteFile("plan.md", "| ID | Task |\n|---|---|\n| 1 | Add secrets |\n")
	r.WriteFile("attributes", "*.secret filter=git-crypt diff=git-crypt\n*.team filter=git-crypt-team diff=git-crypt-team\n")
	p := newProject(t, r, cryptProject)
	p.sh(`git-crypt init; git-crypt init -k team; cp ~/attributes .gitattributes; echo correct-horse-battery-staple-1 >old.secret; git add -A; git commit -qm Secrets
		git init -q --bare ~/remote.git; git remote add origin ~/remote.git; git push -qu origin main
		cp pre-commit .git/hooks; chmod +x .git/hooks/pre-commit
		mkdir ~/.ssh; ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/key; echo "test@example.com $(cat ~/.ssh/key.pub)" >~/signers
		git config gpg.format ssh; git config user.signingKey ~/.ssh/key; git config gpg.ssh.allowedSignersFile ~/signers; git config commit.gpgSign true`)

	s := p.tewake("run", "--plan", filepath.Join(r.Home, "plan.md"), "--then", "ship", "--no-pr")
	if objects := p.sh("git -C ~/remote.git cat-file --batch-all-objects --batch"); strings.Contains(objects, "\ncorrect-horse") || !strings.Contains(objects, "\x00GITCRYPT\x00") {
		t.Errorf("the remote has plain text, or no ciphertext:\n%q", objects)
	}
	shipped := "origin/" + s.Delivery.Branch
	p.sh("git verify-commit " + shipped)
	plain := p.sh("git checkout -q " + shipped + "; cat old.secret new.team new.secret")
	if want := "correct-horse-battery-staple-1\ncorrect-horse-battery-staple-2\ncorrect-horse-battery-staple-4\ncorrect-horse-battery-staple-5"; plain != want {
		t.Errorf("decrypted: %q, want %q", plain, want)
	}
}
