//go:build e2e

package run_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
)

// The dependency is a folder of the project, so that npm needs no registry. The
// tests reach it only through node_modules.
const nodeProject = `
-- package.json --
{"name": "app", "version": "1.0.0", "workspaces": ["shout"], "scripts": {"test": "node --test"}}
-- shout/package.json --
{"name": "shout", "version": "1.0.0"}
-- shout/index.js --
module.exports = (s) => s.toUpperCase();
-- .gitignore --
node_modules
`

func TestNodeProjectIsSetUpOnceAWorkspace(t *testing.T) {
	server := model.Start(t, func(r *model.Request) model.Reply {
		if roleOf(r) != "implementer" {
			return r.Steps(model.Submit(approval))
		}
		if len(r.Results) == 2 && !strings.Contains(r.Results[1].Text, "fail 0") {
			t.Errorf("the implementer could not run the tests:\n%s", r.Results[1].Text)
		}
		source := `require("node:test")("shouts", () => require("node:assert").equal(require("shout")("a"), "A"));` + "\n"
		return r.Steps(model.Write(taskOf(r)+".test.js", source), model.Shell("npm test"), model.Submit(approval))
	})
	r := rig.New(t, "claude", server)
	r.AddNode()
	r.WriteFile("plan.md", "| ID | Task |\n|---|---|\n| one | Test it |\n| two | Test it again |\n")
	p := newProject(t, r, nodeProject)
	p.sh("npm install --package-lock-only --ignore-scripts; git add -A; git commit -qm Lock")
	noteInstalls(t, r, "npm")
	r.WriteFile(".config/tewake/tewake.yaml", logAllowed)

	for range 2 {
		s := p.tewake("run", "--plan", filepath.Join(r.Home, "plan.md"))
		if len(s.Checks) != 2 || s.Checks[0].State != "passed" || s.Checks[1].State != "unconfigured" {
			t.Errorf("checks: %v", s.Checks)
		}
		if files := p.sh("git diff --name-only main " + *s.Branch); files != "one.test.js\ntwo.test.js" {
			t.Errorf("landed:\n%s", files)
		}
	}
	var workspaces []string
	for dir := range strings.Lines(p.sh(`cat "$HOME/log"`)) {
		workspaces = append(workspaces, filepath.Base(filepath.Dir(dir)))
	}
	if slices.Sort(workspaces); !slices.Equal(workspaces, []string{"agent-1", "check-1", "check-2"}) {
		t.Errorf("npm ci ran in %q, want once in the agent's workspace and in each check's", workspaces)
	}
}

// logAllowed is the line of the user's file that lets installs and suites write $HOME/log.
const logAllowed = "sandbox: {write: [~/log]}\n"

// noteInstalls puts a script in the place of a package manager, which adds the folder of
// each install to $HOME/log. A postinstall script would make tewake install every time.
func noteInstalls(t *testing.T, r *rig.Rig, program string) {
	t.Helper()
	r.WriteFile("log", "")
	link := filepath.Join(r.Bin, program)
	target, err := os.Readlink(link)
	if err != nil {
		t.Fatal(err)
	}
	script := "#!/bin/sh\ncase $1 in ci | install) echo \"install $PWD\" >>\"$HOME/log\" ;; esac\nexec '" + target + "' \"$@\"\n"
	if err := errors.Join(os.Remove(link), os.WriteFile(link, []byte(script), 0o755)); err != nil {
		t.Fatal(err)
	}
}
