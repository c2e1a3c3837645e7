//go:build e2e

package run_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
)

// The agent needs real content, gets a file back with its own git, and prunes.
const lfsProject = `
-- tewake.yaml --
agent: script
agents:
  script: {command: [sh, agent.sh]}
checks: {test: '! grep git-lfs *.bin'}
roles: {refactorer: {skip: true}, task-manager: {skip: true}}
-- agent.sh --
set -e
case $(cat) in *'"role":"implementer"'*)
	rm kept.bin; git checkout -q kept.bin; git lfs prune --force >&2
	cat kept.bin >>changed.bin; echo new >new.bin
esac
echo '{"result": {"summary": "scripted", "verdict": "approve"}}'
-- kept.bin --
kept
-- changed.bin --
changed
`

func TestLFS(t *testing.T) {
	for name, hook := range map[string]string{
		"no hook": "rm .git/hooks/pre-push",
		// Hooks have no credentials, so LFS's own must not try the server.
		"its own hook, which cannot upload": `printf '#!/bin/sh\ngit -c lfs.url=file:///nowhere lfs pre-push "$@"\n' >.git/hooks/pre-push`,
	} {
		t.Run(name, func(t *testing.T) {
			r, p := newLFSProject(t)
			p.sh(`git lfs install; git lfs track '*.bin'; git add --renormalize .; git add -A; git commit -qm LFS
				git init -q --bare ~/remote.git; git remote add origin "file://$HOME/remote.git"; git push -qu origin main
				echo unpushed | git lfs clean; ` + hook)
			const state, objects = "git fsck --no-dangling; git lfs fsck; cat .git/config .git/hooks/*; git ls-files -s", "cat .git/lfs/objects/*/*/* | sort"
			before := p.sh(state)

			p.tewake("run", "--plan", filepath.Join(r.Home, "plan.md"), "--then", "apply")
			s := p.tewake("ship", "last", "--no-pr")
			for _, c := range []struct{ what, script, want string }{
				{"pointers", "git grep -l git-lfs.github.com " + *s.Branch + " | cut -d: -f2", "changed.bin kept.bin new.bin"},
				{"the user's objects", objects, "changed changed kept kept new unpushed"},
				{"the applied files", "cat changed.bin new.bin", "changed kept new"},
				{"a clone", "git clone -qb " + s.Delivery.Branch + ` "file://$HOME/remote.git" ~/clone; cat ~/clone/*.bin`, "changed kept kept new"},
			} {
				if got := strings.Join(strings.Fields(p.sh(c.script)), " "); got != c.want {
					t.Errorf("%s: %q, want %q", c.what, got, c.want)
				}
			}
			if after := p.sh(state); after != before {
				t.Errorf("the user's repository was\n%s\nand is\n%s", before, after)
			}
		})
	}
}

// What a hook or a person adds with a workspace's own git has its content only in that .git at first.
func TestLFSContentFromAWorkspacesOwnGit(t *testing.T) {
	if testing.Short() {
		t.Skip("runs with scripts/e2e -all")
	}
	r, p := newLFSProject(t)
	p.sh(`git lfs install; git lfs track '*.bin'; git add --renormalize .; git add -A; git commit -qm LFS
		git init -q --bare ~/remote.git; git remote add origin "file://$HOME/remote.git"; git push -qu origin main
		echo 'echo shrunk >new.bin; git add new.bin' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)

	s := p.tewake("run", "--plan", filepath.Join(r.Home, "plan.md"), "--then", "ship", "--no-pr")
	if got := p.sh("git clone -qb " + s.Delivery.Branch + ` "file://$HOME/remote.git" ~/clone; cat ~/clone/new.bin`); got != "shrunk" {
		t.Errorf("the hook's file in a clone: %q", got)
	}
	p.sh(`cd "$('` + binary + `' open last --path)"; echo stashed >kept.bin; git stash -q`)
	p.exits(0, "clean", "--yes")
	if got := p.sh(`git cat-file --filters "$(git for-each-ref --format='%(refname)' refs/tewake-kept):kept.bin"`); got != "stashed" {
		t.Errorf("the stashed file: %q", got)
	}
}

// newLFSProject returns lfsProject with git-lfs installed, and a plan in the home folder.
func newLFSProject(t *testing.T) (*rig.Rig, project) {
	r := rig.New(t, "claude", model.Start(t, func(*model.Request) model.Reply {
		t.Error("a model was asked")
		return model.Reply{}
	}))
	if err := os.Symlink(r.Installed("bin/git-lfs"), filepath.Join(r.Bin, "git-lfs")); err != nil {
		t.Fatal(err)
	}
	r.WriteFile("plan.md", "| ID | Task |\n|---|---|\n| 1 | Add data |\n")
	p := newProject(t, r, lfsProject)
	return r, p
}
